// Package pickle reads a Python pickle as data. Nothing that it names is looked up or called.
//
// gopickle does the decoding, but it trusts its input: it allocates any length that a file
// claims, panics on a set of bytes, and prints whole values into its errors. So the opcodes
// are checked first, and those that would build an object are replaced by inert ones.
package pickle

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	gopickle "github.com/nlpodyssey/gopickle/pickle"
	"github.com/nlpodyssey/gopickle/types"

	"evoscope/model/jsontree"
)

// The limits, which docs/formats-gepa.md states.
const (
	// MaxSize is that of a file, and of all the text taken from it.
	MaxSize       = 256 << 20
	maxOpcodes    = 16_000_000
	maxContainers = 2_000_000
	maxValues     = 4_000_000
	maxDepth      = 200
)

// ErrCut says that a pickle ends before its last opcode.
var ErrCut = errors.New("the pickle is not whole: it was cut, is still being written, or claims a length beyond its end")

var errNotDict = errors.New("the pickle does not hold a dict")

// Begins reports whether data starts as a pickle of protocol 2 to 5 does.
func Begins(data []byte) bool {
	return len(data) >= 2 && data[0] == opProto && data[1] >= 2 && data[1] <= gopickle.HighestProtocol
}

// Entries returns, as an object, some entries of the dict at the top of a pickle. Beside
// an error, it returns those that are whole and within the limits.
func Entries(data []byte, keys ...string) (jsontree.Value, error) {
	object := jsontree.Value{Kind: jsontree.Object}
	if len(data) < 2 {
		return object, ErrCut
	}
	if !Begins(data) {
		return object, errors.New("not a pickle of protocol 2 to 5")
	}
	program, problem := outlineOf(data).program(keys)
	if program == nil {
		return object, problem
	}
	top, err := load(program)
	if err != nil {
		return object, cmp.Or(problem, err)
	}
	dict, isDict := top.(*types.Dict)
	if !isDict {
		return object, cmp.Or(problem, errNotDict)
	}
	left := budget{values: maxValues, text: MaxSize}
	wanted := slices.Clone(keys)
	for _, entry := range *dict {
		key, _ := entry.Key.(string)
		at := slices.Index(wanted, key)
		if at < 0 {
			continue
		}
		wanted = slices.Delete(wanted, at, at+1)
		after := left
		if err := after.spend(entry.Value, 0); err != nil {
			problem = cmp.Or(problem, fmt.Errorf("%s %w, and was not read", key, err))
			continue
		}
		left = after
		object.Items = append(object.Items, convert(entry.Value).Named(key))
	}
	return object, problem
}

func load(program []byte) (top any, err error) {
	defer func() {
		// gopickle indexes past the end for an odd number of dict items, or an integer of no bytes.
		if recover() != nil {
			top, err = nil, errors.New("the pickle is damaged: an opcode lacks its operands")
		}
	}()
	decoder := gopickle.NewUnpickler(bytes.NewReader(program))
	decoder.FindClass = func(module, name string) (any, error) { return &opaque{module: module, name: name}, nil }
	decoder.PersistentLoad = standIn
	top, err = decoder.Load()
	if err != nil {
		return nil, fmt.Errorf("the pickle is damaged: %w", err)
	}
	return top, nil
}
