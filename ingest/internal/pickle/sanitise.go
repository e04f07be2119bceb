package pickle

import (
	"bytes"
	"encoding/binary"
)

const (
	opProto   = 0x80
	opStop    = '.'
	opList    = 'l'
	opFrame   = 0x95
	opPop     = '0'
	opMemoise = 0x94
	opPut     = 'q'
	opLongPut = 'r'
	opGet     = 'h'
	opLongGet = 'j'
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
	// It takes so many values, besides those of a group that it closes, and then gives one if it pushes.
	pops   int
	pushes bool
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
	opFrame: {fixed: 8, replaced: true}, // FRAME
	'(':     {marks: 1},                 // MARK
	opPop:   {pops: 1},                  // POP
	'1':     {marks: -1},                // POP_MARK
	'2':     {pushes: true},             // DUP

	'N':  {pushes: true},                                           // NONE
	0x88: {pushes: true},                                           // NEWTRUE
	0x89: {pushes: true},                                           // NEWFALSE
	'K':  {fixed: 1, pushes: true},                                 // BININT1
	'M':  {fixed: 2, pushes: true},                                 // BININT2
	'J':  {fixed: 4, pushes: true},                                 // BININT
	'G':  {fixed: 8, pushes: true},                                 // BINFLOAT
	0x8a: {counted: 1, pushes: true},                               // LONG1
	0x8b: {counted: 4, replaced: true, instead: "N", pushes: true}, // LONG4, which takes quadratic time to decode
	0x8c: {counted: 1, pushes: true},                               // SHORT_BINUNICODE
	'X':  {counted: 4, pushes: true},                               // BINUNICODE
	0x8d: {counted: 8, pushes: true},                               // BINUNICODE8
	'U':  {counted: 1, pushes: true},                               // SHORT_BINSTRING
	'T':  {counted: 4, pushes: true},                               // BINSTRING
	'C':  {counted: 1, pushes: true},                               // SHORT_BINBYTES
	'B':  {counted: 4, pushes: true},                               // BINBYTES
	0x8e: {counted: 8, pushes: true},                               // BINBYTES8
	0x96: {counted: 8, pushes: true},                               // BYTEARRAY8

	']':    {container: true, pushes: true},                                          // EMPTY_LIST
	'}':    {container: true, pushes: true},                                          // EMPTY_DICT
	')':    {container: true, pushes: true},                                          // EMPTY_TUPLE
	0x85:   {container: true, pops: 1, pushes: true},                                 // TUPLE1
	0x86:   {container: true, pops: 2, pushes: true},                                 // TUPLE2
	0x87:   {container: true, pops: 3, pushes: true},                                 // TUPLE3
	't':    {container: true, marks: -1, pushes: true},                               // TUPLE
	opList: {container: true, marks: -1, pushes: true},                               // LIST
	0x8f:   {container: true, replaced: true, instead: "]", pushes: true},            // EMPTY_SET
	0x91:   {container: true, marks: -1, replaced: true, instead: "l", pushes: true}, // FROZENSET
	0x90:   {marks: -1, replaced: true, instead: "e"},                                // ADDITEMS
	'a':    {pops: 1},                                                                // APPEND
	'e':    {marks: -1},                                                              // APPENDS
	's':    {pops: 2},                                                                // SETITEM
	'u':    {marks: -1},                                                              // SETITEMS

	opMemoise: {},                       // MEMOIZE
	opPut:     {fixed: 1},               // BINPUT
	opLongPut: {fixed: 4},               // LONG_BINPUT
	opGet:     {fixed: 1, pushes: true}, // BINGET
	opLongGet: {fixed: 4, pushes: true}, // LONG_BINGET

	'c':  {container: true, lines: 2, pushes: true},                                       // GLOBAL
	0x93: {container: true, replaced: true, instead: asGlobal, pops: 2, pushes: true},     // STACK_GLOBAL
	'R':  {container: true, replaced: true, instead: asCall, pops: 2, pushes: true},       // REDUCE
	0x81: {container: true, replaced: true, instead: asCall, pops: 2, pushes: true},       // NEWOBJ
	0x92: {container: true, replaced: true, instead: "0" + asCall, pops: 3, pushes: true}, // NEWOBJ_EX
	'b':  {replaced: true, instead: "0", pops: 1},                                         // BUILD
	'Q':  {replaced: true, instead: "0N", pops: 1, pushes: true},                          // BINPERSID
	0x82: {fixed: 1, replaced: true, instead: "N", pushes: true},                          // EXT1
	0x83: {fixed: 2, replaced: true, instead: "N", pushes: true},                          // EXT2
	0x84: {fixed: 4, replaced: true, instead: "N", pushes: true},                          // EXT4
	0x97: {replaced: true, instead: "N", pushes: true},                                    // NEXT_BUFFER
	0x98: {replaced: true},                                                                // READONLY_BUFFER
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
	if op.counted == 0 {
		return length, true
	}
	var claimed [8]byte
	copy(claimed[:], data[1:1+op.counted])
	count := binary.LittleEndian.Uint64(claimed[:])
	if count > uint64(len(data)-length) {
		return 0, false
	}
	return length + int(count), true
}

// sanitise appends the checked opcodes of a part of a pickle to a program that is safe to decode.
// Only what is fetched later is memoised, and by number, since other parts may be left out.
func (o *outline) sanitise(program []byte, of part) []byte {
	memos := of.memosBefore
	for op, code := range o.opcodesOf(of) {
		if !isPut(code) {
			program = op.appendTo(program, code)
			continue
		}
		if index := memoIndex(code, memos); o.lastFetch(index) > 0 {
			program = appendPut(program, index)
		}
		memos++
	}
	return program
}

// loans appends to a program only the texts of a part that later parts fetch. It reports false if they fetch anything else.
func (o *outline) loans(program []byte, of part) ([]byte, bool) {
	memos := of.memosBefore
	var previous []byte
	for _, code := range o.opcodesOf(of) {
		if isPut(code) {
			if index := memoIndex(code, memos); o.lastFetch(index) >= of.end {
				if !isText(previous) {
					return program, false
				}
				program = append(appendPut(append(program, previous...), index), opPop)
			}
			memos++
		}
		if code[0] != opFrame {
			previous = code
		}
	}
	return program, true
}

func appendPut(program []byte, index int) []byte {
	return binary.LittleEndian.AppendUint32(append(program, opLongPut), uint32(index))
}

func (op *opcode) appendTo(program, original []byte) []byte {
	if op.replaced {
		return append(program, op.instead...)
	}
	return append(program, original...)
}
