package pickle

import (
	"cmp"
	"fmt"
	"slices"
)

// endOfDict closes the group of the dict at the top, and the pickle.
const endOfDict = "u."

// program returns a pickle that is safe to decode, or nil, and what is wrong with the original. Decoding takes
// many times the memory of the opcodes, so it leaves out the entries that are not whole, not wanted or too large.
func (o *outline) program(keys []string) (program []byte, problem error) {
	items := o.wholeItems()
	if len(items) == 0 && o.problem != nil {
		return nil, o.problem
	}
	if len(items) == 0 {
		return append(o.sanitise(nil, part{end: o.end}), opStop), nil
	}
	program = o.sanitise(nil, part{end: items[0].start})
	problem = o.problem
	left := maxValues
	for pair := range slices.Chunk(items, 2) {
		entry := part{start: pair[0].start, end: pair[1].end, memosBefore: pair[0].memosBefore, values: pair[1].values}
		key, known := o.textOf(pair[0])
		wanted := !known || slices.Contains(keys, key)
		if wanted && entry.values <= left {
			left -= entry.values
			program = o.sanitise(program, entry)
			continue
		}
		if wanted {
			problem = cmp.Or(problem, fmt.Errorf("%s %w, and was not read", key, errTooLarge))
		}
		lent, isEnough := o.loans(program, entry)
		switch {
		case isEnough:
			program = lent
		case problem != nil && entry.values > left:
			return append(program, endOfDict...), problem
		default:
			program = o.sanitise(program, entry)
		}
	}
	if o.problem != nil {
		return append(program, endOfDict...), problem
	}
	return append(o.sanitise(program, o.rest), opStop), problem
}

// wholeItems returns keys and their values. Where a pickle broke off, a value is whole if a key follows it.
func (o *outline) wholeItems() []part {
	if o.closed {
		if len(o.items)%2 != 0 || o.data[o.rest.start] != endOfDict[0] {
			return nil
		}
		return o.items
	}
	for next := (len(o.items) - 1) &^ 1; next > 0; next -= 2 {
		if _, isKey := o.textOf(o.items[next]); isKey {
			return o.items[:next]
		}
	}
	return nil
}
