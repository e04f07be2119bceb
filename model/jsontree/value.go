// Package jsontree holds a JSON value with its keys in order and its numbers as
// written, so that a record can be merged and printed without loss.
package jsontree

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value. The zero Value is Null.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
)

// Value is one JSON value.
type Value struct {
	Kind Kind
	// Key names the value within its object.
	Key string
	// Text is a string's content, or a number or boolean as written. Python
	// also writes the numbers NaN, Infinity and -Infinity.
	Text string
	// Items are an array's elements or an object's members; but see Packed.
	Items []Value
}

// Float returns a number as a Value.
func Float(f float64) Value {
	switch {
	case math.IsNaN(f):
		return Value{Kind: Number, Text: "NaN"}
	case math.IsInf(f, 1):
		return Value{Kind: Number, Text: "Infinity"}
	case math.IsInf(f, -1):
		return Value{Kind: Number, Text: "-Infinity"}
	}
	format := byte('f')
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		format = 'e'
	}
	return Value{Kind: Number, Text: strconv.FormatFloat(f, format, -1, 64)}
}

// Named returns v under another key.
func (v Value) Named(key string) Value {
	v.Key = key
	return v
}

// Get follows a path of keys, and returns Null where it leads nowhere.
func (v Value) Get(path ...string) Value {
	for _, key := range path {
		i := slices.IndexFunc(v.Items, func(m Value) bool { return m.Key == key })
		if v.Kind != Object || i < 0 {
			return Value{}
		}
		v = v.Items[i]
	}
	return v
}

// Float returns the value of a number, and NaN for anything else.
func (v Value) Float() float64 {
	if v.Kind != Number {
		return math.NaN()
	}
	f, _ := strconv.ParseFloat(v.Text, 64) // out of range gives an infinity, as in Python
	return f
}

// Equal reports whether two values have the same content.
func (v Value) Equal(other Value) bool {
	if v.Kind != other.Kind {
		return false
	}
	if v.Text != other.Text && (v.Kind != Number || !sameNumber(v, other)) {
		return false
	}
	return slices.EqualFunc(v.Items, other.Items, func(a, b Value) bool { return a.Key == b.Key && a.Equal(b) })
}

// sameNumber compares numbers that are spelt differently. Two long integers may
// differ although they round to the same float.
func sameNumber(a, b Value) bool {
	f := a.Float()
	return f == b.Float() && (math.Abs(f) < 1<<53 || strings.ContainsAny(a.Text+b.Text, ".eE"))
}

// Merge returns v with a later value written over it: objects merge by key,
// and anything else replaces what was there. Neither argument changes.
func (v Value) Merge(later Value) Value {
	if v.Kind != Object || later.Kind != Object {
		return later
	}
	items := slices.Clone(v.Items)
	index := make(map[string]int, len(items))
	for i, member := range items {
		index[member.Key] = i
	}
	for _, member := range later.Items {
		if i, ok := index[member.Key]; ok {
			items[i] = items[i].Merge(member)
			continue
		}
		index[member.Key] = len(items)
		items = append(items, member)
	}
	v.Items = items
	return v
}

// Leaves returns every value below an object that is not itself an object with
// members, keyed by its path joined with the separator.
func (v Value) Leaves(separator string) []Value {
	var leaves []Value
	var walk func(prefix string, object Value)
	walk = func(prefix string, object Value) {
		for _, member := range object.Items {
			if member.Kind == Object && len(member.Items) > 0 {
				walk(prefix+member.Key+separator, member)
			} else {
				leaves = append(leaves, member.Named(prefix+member.Key))
			}
		}
	}
	if v.Kind == Object {
		leaves = make([]Value, 0, len(v.Items))
		walk("", v)
	}
	return leaves
}
