package pickle

import (
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
)

// outline is what one pass over the opcodes tells, without building a value: where the keys
// and values of the dict at the top lie, and how large each is.
type outline struct {
	data []byte
	// end is where the pickle stops, or where problem arose, with so many groups open.
	end, depth int
	problem    error
	// items are those of the first group, by turns a key and its value. It is closed unless the pickle broke off in it.
	items  []part
	closed bool
	rest   part // from the opcode that closes it
	nested part // where the group that is open inside it began
	// fetches has, for each memo, the offset at which it is last fetched.
	fetches []int32
}

// part is the opcodes that make one value.
type part struct {
	start, end int
	// memosBefore and valuesBefore count from the start of the pickle, the second at least.
	memosBefore, valuesBefore int
	values                    int
}

// mostItems is what Python puts in one group: a thousand keys and their values.
const mostItems = 2000

func outlineOf(data []byte) *outline {
	o := &outline{data: data}
	var count, containers, memos, values int
	var heights [maxDepth + 2]int // how many values each open group holds
	inFirstGroup := false
	for ; ; count++ {
		op, length := o.check(count, &containers)
		if op == nil || data[o.end] == opStop {
			break
		}
		code := data[o.end : o.end+length]
		here := part{start: o.end, memosBefore: memos, valuesBefore: values}
		if isPut(code) {
			memos++
		} else if code[0] == opGet || code[0] == opLongGet {
			o.noteFetch(memoIndex(code, 0), memos)
		}
		values += valuesAdded(code[0], heights[o.depth])
		o.depth += op.marks
		if op.marks > 0 {
			heights[o.depth] = 0
		}
		heights[o.depth] -= op.pops
		if op.pushes {
			heights[o.depth]++
		}
		switch {
		case inFirstGroup && o.depth == 0:
			o.endItems(here)
			o.closed = true
			o.rest = here
			inFirstGroup = false
		case inFirstGroup && (o.depth == 1 || o.depth == 2 && op.marks > 0):
			inFirstGroup = o.follow(here, op, heights[1])
		case op.marks > 0 && o.depth == 1 && heights[0] == 1 && o.items == nil:
			o.items = []part{}
			inFirstGroup = true
		}
		o.end += length
	}
	if inFirstGroup {
		o.endItems(part{start: o.end, valuesBefore: values})
	}
	o.rest.end = o.end
	return o
}

// check returns the next opcode and its length, or sets the problem and returns nil.
func (o *outline) check(count int, containers *int) (*opcode, int) {
	at := o.end
	if at == len(o.data) {
		o.problem = ErrCut
		return nil, 0
	}
	op := opcodes[o.data[at]]
	if op == nil {
		o.problem = fmt.Errorf("the pickle is damaged at byte %d: 0x%02x is no opcode", at, o.data[at])
		return nil, 0
	}
	if op.container {
		*containers++
	}
	length, whole := op.length(o.data[at:])
	switch {
	case !whole:
		o.problem = ErrCut
	case count == maxOpcodes:
		o.problem = fmt.Errorf("the pickle has more than %d opcodes, and the rest were not read", maxOpcodes)
	case *containers > maxContainers:
		o.problem = fmt.Errorf("the pickle has more than %d lists, dicts and objects, and the rest were not read", maxContainers)
	case o.depth+op.marks > maxDepth:
		o.problem = fmt.Errorf("the pickle nests more than %d deep at byte %d, and the rest was not read", maxDepth, at)
	case o.depth+op.marks < 0 || o.data[at] == opStop && o.depth > 0:
		o.problem = fmt.Errorf("the pickle is damaged at byte %d: its groups do not match", at)
	default:
		return op, length
	}
	return nil, 0
}

// follow keeps one item for each value in the first group, and reports false if that is no dict's.
// What is made of several values begins where the first of them did.
func (o *outline) follow(here part, op *opcode, height int) bool {
	switch {
	case height < 0 || height > mostItems:
		o.items = o.items[:0]
		return false
	case op.marks > 0: // it may fill the value before it, or begin the next
		o.nested = here
	case height > len(o.items) && op.marks < 0:
		o.items = append(o.items, o.nested)
	case height > len(o.items):
		o.items = append(o.items, here)
	default:
		o.items = o.items[:height]
	}
	return true
}

func (o *outline) endItems(next part) {
	for i, item := range slices.Backward(o.items) {
		o.items[i].end = next.start
		o.items[i].values = next.valuesBefore - item.valuesBefore
		next = item
	}
}

// valuesAdded counts what an opcode puts into a list, set or dict, given the height of the open group.
func valuesAdded(op byte, height int) int {
	switch op {
	case 'a':
		return 1
	case 's':
		return 2
	case 'e', 'u', 't', opList, 0x90, 0x91:
		return max(height, 0)
	}
	return 0
}

func isPut(code []byte) bool { return code[0] == opMemoise || code[0] == opPut || code[0] == opLongPut }

func isText(code []byte) bool {
	return len(code) > 0 && (code[0] == 0x8c || code[0] == 'X' || code[0] == 0x8d)
}

// memoIndex returns the number that an opcode gives, or else the next one.
func memoIndex(code []byte, next int) int {
	switch len(code) {
	case 2:
		return int(code[1])
	case 5:
		return int(binary.LittleEndian.Uint32(code[1:]))
	}
	return next
}

// noteFetch passes over a number that no memo can have yet. Python counts from 0 or from 1.
func (o *outline) noteFetch(index, memos int) {
	if index > memos {
		return
	}
	if missing := index + 1 - len(o.fetches); missing > 0 {
		o.fetches = append(o.fetches, make([]int32, missing)...)
	}
	o.fetches[index] = int32(o.end)
}

func (o *outline) lastFetch(index int) int {
	if index >= len(o.fetches) {
		return 0
	}
	return int(o.fetches[index])
}

// opcodesOf yields each opcode of a part, with its bytes.
func (o *outline) opcodesOf(p part) iter.Seq2[*opcode, []byte] {
	return func(yield func(*opcode, []byte) bool) {
		for at := p.start; at < p.end; {
			op := opcodes[o.data[at]]
			length, _ := op.length(o.data[at:])
			if !yield(op, o.data[at:at+length]) {
				return
			}
			at += length
		}
	}
}

// textOf returns the text that a part spells out, if it does.
func (o *outline) textOf(p part) (string, bool) {
	for op, code := range o.opcodesOf(p) {
		if isText(code) {
			return string(code[1+op.counted:]), true
		}
		if code[0] != opFrame {
			break
		}
	}
	return "", false
}
