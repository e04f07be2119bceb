package pickle

import (
	"bytes"
	"encoding/binary"
	"fmt"
)

const (
	opProto = 0x80
	opStop  = '.'
	opList  = 'l'
)

// A call of a class, or the naming of one, becomes a persistent id: a tuple of its two
// operands and a tag, which the decoder hands to standIn.
const (
	asGlobal = "\x88\x87Q" // NEWTRUE, TUPLE3, BINPERSID
	asCall   = "\x89\x87Q" // NEWFALSE, TUPLE3, BINPERSID
)

// opcode describes what follows an opcode, and what the decoder is given for it.
type opcode struct {
	// Its argument is a fixed number of bytes, some lines, or a length of counted bytes and then that many.
	fixed, lines, counted int
	// marks is 1 if it opens a group of values, and -1 if it closes one.
	marks int
	// container is true if it makes a value that holds others.
	container bool
	// If replaced, the decoder gets instead in place of it and its argument.
	replaced bool
	instead  string
}

// opcodes are those of protocols 2 to 5. Sets become lists, which take any member.
var opcodes = [256]*opcode{
	opProto: {fixed: 1},
	opStop:  {},
	0x95:    {fixed: 8, replaced: true}, // FRAME
	'(':     {marks: 1},                 // MARK
	'0':     {},                         // POP
	'1':     {marks: -1},                // POP_MARK
	'2':     {},                         // DUP

	'N':  {},                                         // NONE
	0x88: {},                                         // NEWTRUE
	0x89: {},                                         // NEWFALSE
	'K':  {fixed: 1},                                 // BININT1
	'M':  {fixed: 2},                                 // BININT2
	'J':  {fixed: 4},                                 // BININT
	'G':  {fixed: 8},                                 // BINFLOAT
	0x8a: {counted: 1},                               // LONG1
	0x8b: {counted: 4, replaced: true, instead: "N"}, // LONG4, which takes quadratic time to decode
	0x8c: {counted: 1},                               // SHORT_BINUNICODE
	'X':  {counted: 4},                               // BINUNICODE
	0x8d: {counted: 8},                               // BINUNICODE8
	'U':  {counted: 1},                               // SHORT_BINSTRING
	'T':  {counted: 4},                               // BINSTRING
	'C':  {counted: 1},                               // SHORT_BINBYTES
	'B':  {counted: 4},                               // BINBYTES
	0x8e: {counted: 8},                               // BINBYTES8
	0x96: {counted: 8},                               // BYTEARRAY8

	']':    {container: true},                                          // EMPTY_LIST
	'}':    {container: true},                                          // EMPTY_DICT
	')':    {container: true},                                          // EMPTY_TUPLE
	0x85:   {container: true},                                          // TUPLE1
	0x86:   {container: true},                                          // TUPLE2
	0x87:   {container: true},                                          // TUPLE3
	't':    {container: true, marks: -1},                               // TUPLE
	opList: {container: true, marks: -1},                               // LIST
	0x8f:   {container: true, replaced: true, instead: "]"},            // EMPTY_SET
	0x91:   {container: true, marks: -1, replaced: true, instead: "l"}, // FROZENSET
	0x90:   {marks: -1, replaced: true, instead: "e"},                  // ADDITEMS
	'a':    {},                                                         // APPEND
	'e':    {marks: -1},                                                // APPENDS
	's':    {},                                                         // SETITEM
	'u':    {marks: -1},                                                // SETITEMS

	0x94: {},         // MEMOIZE
	'q':  {fixed: 1}, // BINPUT
	'r':  {fixed: 4}, // LONG_BINPUT
	'h':  {fixed: 1}, // BINGET
	'j':  {fixed: 4}, // LONG_BINGET

	'c':  {container: true, lines: 2},                              // GLOBAL
	0x93: {container: true, replaced: true, instead: asGlobal},     // STACK_GLOBAL
	'R':  {container: true, replaced: true, instead: asCall},       // REDUCE
	0x81: {container: true, replaced: true, instead: asCall},       // NEWOBJ
	0x92: {container: true, replaced: true, instead: "0" + asCall}, // NEWOBJ_EX
	'b':  {replaced: true, instead: "0"},                           // BUILD
	'Q':  {replaced: true, instead: "0N"},                          // BINPERSID
	0x82: {fixed: 1, replaced: true, instead: "N"},                 // EXT1
	0x83: {fixed: 2, replaced: true, instead: "N"},                 // EXT2
	0x84: {fixed: 4, replaced: true, instead: "N"},                 // EXT4
	0x97: {replaced: true, instead: "N"},                           // NEXT_BUFFER
	0x98: {replaced: true},                                         // READONLY_BUFFER
}

// length returns that of the opcode with which data begins, and whether data holds all of it.
func (op *opcode) length(data []byte) (int, bool) {
	length := 1 + op.fixed + op.counted
	if length > len(data) {
		return 0, false
	}
	for range op.lines {
		end := bytes.IndexByte(data[length:], '\n')
		if end < 0 {
			return 0, false
		}
		length += end + 1
	}
	var claimed [8]byte
	copy(claimed[:], data[1:1+op.counted])
	count := binary.LittleEndian.Uint64(claimed[:])
	if count > uint64(len(data)-length) {
		return 0, false
	}
	return length + int(count), true
}

// sanitise returns a pickle that is safe to decode. If the original breaks off, the result
// ends there too, and gives a list of what its outermost open group held.
func sanitise(data []byte) (program []byte, problem error) {
	program = make([]byte, 0, len(data)+len(data)/16)
	var count, containers, depth int
	for at := 0; problem == nil; count++ {
		if at == len(data) {
			problem = ErrCut
			break
		}
		op := opcodes[data[at]]
		if op == nil {
			problem = fmt.Errorf("the pickle is damaged at byte %d: 0x%02x is no opcode", at, data[at])
			break
		}
		if op.container {
			containers++
		}
		length, whole := op.length(data[at:])
		switch {
		case !whole:
			problem = ErrCut
		case count == maxOpcodes:
			problem = fmt.Errorf("the pickle has more than %d opcodes, and the rest were not read", maxOpcodes)
		case containers > maxContainers:
			problem = fmt.Errorf("the pickle has more than %d lists, dicts and objects, and the rest were not read", maxContainers)
		case depth+op.marks > maxDepth:
			problem = fmt.Errorf("the pickle nests more than %d deep at byte %d, and the rest was not read", maxDepth, at)
		case depth+op.marks < 0 || data[at] == opStop && depth > 0:
			problem = fmt.Errorf("the pickle is damaged at byte %d: its groups do not match", at)
		case data[at] == opStop:
			return append(program, opStop), nil
		default:
			program = op.appendTo(program, data[at:at+length])
			depth += op.marks
			at += length
		}
	}
	program = append(program, bytes.Repeat([]byte{opList}, depth)...)
	return append(program, opStop), problem
}

func (op *opcode) appendTo(program, original []byte) []byte {
	if op.replaced {
		return append(program, op.instead...)
	}
	return append(program, original...)
}
