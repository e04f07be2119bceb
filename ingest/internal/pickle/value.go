package pickle

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/nlpodyssey/gopickle/types"

	"evoscope/model/jsontree"
)

// opaque stands for a class, a function, or what calling one would make.
type opaque struct {
	module, name string
	// firstArgument is kept if it is text, since it tells a NumPy dtype.
	firstArgument string
}

// Append and Set swallow the items of a subclass of list or dict.
func (*opaque) Append(any)   {}
func (*opaque) Set(any, any) {}

// standIn is given the tuples that sanitise makes of globals and calls.
func standIn(id any) (any, error) {
	operands, _ := itemsOf(id)
	if operands[2] == true {
		module, _ := operands[0].(string)
		name, _ := operands[1].(string)
		return &opaque{module: module, name: name}, nil
	}
	var made opaque
	if class, ok := operands[0].(*opaque); ok {
		made = *class
	}
	arguments, _ := itemsOf(operands[1])
	switch {
	case made.module == "collections" && (made.name == "OrderedDict" || made.name == "defaultdict"):
		return types.NewDict(), nil
	case strings.HasPrefix(made.module, "numpy") && made.name == "scalar" && len(arguments) == 2:
		if number, ok := numpyScalar(arguments[0], arguments[1]); ok {
			return number, nil
		}
	case len(arguments) > 0:
		made.firstArgument, _ = arguments[0].(string)
	}
	return &made, nil
}

func numpyScalar(dtype, content any) (float64, bool) {
	kind, isObject := dtype.(*opaque)
	data, _ := content.([]byte)
	if !isObject || len(data) == 0 || len(data) > 8 || len(kind.firstArgument) != 2 || int(kind.firstArgument[1]-'0') != len(data) {
		return 0, false
	}
	var padded [8]byte
	copy(padded[:], data)
	bits := binary.LittleEndian.Uint64(padded[:])
	switch code := kind.firstArgument; {
	case code == "f8":
		return math.Float64frombits(bits), true
	case code == "f4":
		return float64(math.Float32frombits(uint32(bits))), true
	case code[0] == 'i':
		unused := 64 - 8*len(data)
		return float64(int64(bits<<unused) >> unused), true
	case code[0] == 'u' || code[0] == 'b':
		return float64(bits), true
	}
	return 0, false
}

func itemsOf(value any) ([]any, bool) {
	switch value := value.(type) {
	case *types.List:
		return *value, true
	case *types.Tuple:
		return *value, true
	}
	return nil, false
}

// budget is what may still be converted. A few bytes of shared references can stand for any amount.
type budget struct{ values, text int }

var (
	errTooDeep  = fmt.Errorf("refers to itself or nests more than %d deep", maxDepth)
	errTooLarge = fmt.Errorf("holds more than %d values or %d MiB of text", maxValues, MaxSize>>20)
)

func (b *budget) spend(value any, depth int) error {
	b.values--
	switch value := value.(type) {
	case string:
		b.text -= len(value)
	case *opaque:
		b.text -= len(value.module) + len(value.name)
	case *big.Int:
		b.text -= value.BitLen()
	}
	if b.values < 0 || b.text < 0 {
		return errTooLarge
	}
	if depth > maxDepth {
		return errTooDeep
	}
	items, _ := itemsOf(value)
	for _, item := range items {
		if err := b.spend(item, depth+1); err != nil {
			return err
		}
	}
	if dict, ok := value.(*types.Dict); ok {
		for _, entry := range *dict {
			if err := b.spend(entry.Key, depth+1); err != nil {
				return err
			}
			if err := b.spend(entry.Value, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// convert must be given a value that fits a budget. What JSON cannot hold becomes its type's name, as "<dspy.Prediction>".
func convert(value any) jsontree.Value {
	if items, ok := itemsOf(value); ok {
		array := jsontree.Value{Kind: jsontree.Array, Items: make([]jsontree.Value, len(items))}
		for i, item := range items {
			array.Items[i] = convert(item)
		}
		return array
	}
	switch value := value.(type) {
	case nil:
		return jsontree.Value{}
	case bool:
		return jsontree.Value{Kind: jsontree.Bool, Text: strconv.FormatBool(value)}
	case int:
		return jsontree.Value{Kind: jsontree.Number, Text: strconv.Itoa(value)}
	case *big.Int:
		return jsontree.Value{Kind: jsontree.Number, Text: value.String()}
	case float64:
		return jsontree.Float(value)
	case string:
		return jsontree.Value{Kind: jsontree.String, Text: value}
	case *opaque:
		return jsontree.Value{Kind: jsontree.String, Text: "<" + value.module + "." + value.name + ">"}
	case *types.Dict:
		object := jsontree.Value{Kind: jsontree.Object, Items: make([]jsontree.Value, len(*value))}
		for i, entry := range *value {
			object.Items[i] = convert(entry.Value).Named(keyOf(entry.Key))
		}
		return object
	}
	return jsontree.Value{Kind: jsontree.String, Text: "<bytes>"}
}

// keyOf spells a key, or the scalars of a tuple.
func keyOf(key any) string {
	parts, isTuple := itemsOf(key)
	if !isTuple {
		parts = []any{key}
	}
	spelt := make([]string, len(parts))
	for i, part := range parts {
		spelt[i] = convert(part).Text
	}
	return strings.Join(spelt, ", ")
}
