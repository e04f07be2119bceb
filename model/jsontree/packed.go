package jsontree

import "iter"

// Packed reports whether v is an array that has no Items, and instead its JSON,
// without spaces, as its Text. It holds only numbers, nulls and such arrays. A
// Value takes 64 bytes, which is too much for each of millions of numbers.
func (v Value) Packed() bool { return v.Kind == Array && v.Text != "" }

// Elements yields the Items, or what is in a packed array, with their indexes.
func (v Value) Elements() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		if v.Packed() {
			unpack(v.Text, yield)
			return
		}
		for i, item := range v.Items {
			if !yield(i, item) {
				return
			}
		}
	}
}

// Len returns the number of Elements.
func (v Value) Len() int {
	n := len(v.Items)
	if v.Packed() {
		for range v.Elements() {
			n++
		}
	}
	return n
}

func unpack(text string, yield func(int, Value) bool) {
	start := 1
	depth := 0
	index := 0
	for at := start; at < len(text); at++ {
		switch c := text[at]; {
		case c == '[':
			depth++
		case c == ']' && depth > 0:
			depth--
		case (c == ',' || c == ']') && depth == 0 && at > start:
			if !yield(index, packedElement(text[start:at])) {
				return
			}
			start = at + 1
			index++
		}
	}
}

func packedElement(text string) Value {
	switch text[0] {
	case '[':
		return Value{Kind: Array, Text: text}
	case 'n':
		return Value{}
	}
	return Value{Kind: Number, Text: text}
}
