package pyjson

import (
	"slices"
	"strconv"

	"evoscope/model/jsontree"
)

// Parse reads a buffer that holds exactly one value.
func Parse(buf []byte) (jsontree.Value, error) {
	var s Scanner
	s.Reset(buf)
	value := s.Value()
	return value, s.End()
}

// maxKept bounds a value that stays in memory, where it takes up to 40 times its size on disk.
const maxKept = 250_000

// Kept is Value for what stays in memory. It fails if the value has too many parts.
func (s *Scanner) Kept() jsontree.Value {
	s.budget = maxKept + 1
	value := s.Value()
	s.budget = 0
	return value
}

// Value reads the whole of the next value. Of a repeated key, the last value counts, as in Python.
func (s *Scanner) Value() jsontree.Value {
	v := jsontree.Value{Kind: s.Peek()}
	if s.budget == 1 {
		s.fail(errMany)
	} else if s.budget > 0 {
		s.budget--
	}
	switch v.Kind {
	case jsontree.Null:
		s.word("null")
	case jsontree.Bool:
		v.Text = strconv.FormatBool(s.Bool())
	case jsontree.Number:
		from := s.pos
		s.Number()
		v.Text = string(s.Since(from))
	case jsontree.String:
		v.Text = s.Text()
	case jsontree.Array:
		if s.packing {
			if text, ok := s.pack(); ok {
				return jsontree.Value{Kind: jsontree.Array, Text: text}
			}
		}
		for range s.Items {
			v.Items = append(v.Items, s.Value())
		}
	case jsontree.Object:
		v.Items = s.members()
	}
	return v
}

func (s *Scanner) members() (members []jsontree.Value) {
	const fewEnoughToScan = 16
	var index map[string]int
	for raw := range s.Keys {
		member := s.Value().Named(string(raw))
		if index == nil && len(members) == fewEnoughToScan {
			index = map[string]int{}
			for i, m := range members {
				index[m.Key] = i
			}
		}
		i, repeated := index[member.Key]
		if index == nil {
			i = slices.IndexFunc(members, func(m jsontree.Value) bool { return m.Key == member.Key })
			repeated = i >= 0
		}
		if repeated {
			members[i] = member
			continue
		}
		if index != nil {
			index[member.Key] = len(members)
		}
		members = append(members, member)
	}
	return members
}
