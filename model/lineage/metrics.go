package lineage

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"evoscope/model/jsontree"
)

// Field is all of a metric but its number. Programs share the fields of plain numbers.
type Field struct {
	Name string
	// Other is the value of a metric that is not a plain number.
	Other *jsontree.Value
}

// Metric is one result of an evaluation.
type Metric struct {
	*Field
	Number float64
}

// Value returns the metric as JSON, under its name.
func (m Metric) Value() jsontree.Value {
	if m.Other != nil {
		return m.Other.Named(m.Name)
	}
	return jsontree.Float(m.Number).Named(m.Name)
}

// Metrics are the results of an evaluation, in the order written.
type Metrics []Metric

// Value returns the metrics as a JSON object, or null if none were recorded.
func (ms Metrics) Value() jsontree.Value {
	if ms == nil {
		return jsontree.Value{}
	}
	object := jsontree.Value{Kind: jsontree.Object, Items: make([]jsontree.Value, len(ms))}
	for i, m := range ms {
		object.Items[i] = m.Value()
	}
	return object
}

func (ms Metrics) find(name string) (Metric, bool) {
	for _, m := range ms {
		if m.Name == name {
			return m, true
		}
	}
	return Metric{}, false
}

// Number returns a numeric metric, or NaN. A name such as "stats/iters" reaches
// into an object.
func (ms Metrics) Number(name string) float64 {
	for _, m := range ms {
		switch {
		case m.Other == nil && m.Name == name:
			return m.Number
		case m.Other != nil:
			if leaf, ok := leafAt(m.Other, m.Name, name); ok {
				return leaf.Float()
			}
		}
	}
	return math.NaN()
}

// leafAt follows a path that begins with the value's own key. Keys may hold slashes themselves.
func leafAt(v *jsontree.Value, key, path string) (*jsontree.Value, bool) {
	rest, ok := strings.CutPrefix(path, key)
	if !ok || rest == "" {
		return v, ok && v.Kind == jsontree.Number
	}
	if rest[0] == '/' && v.Kind == jsontree.Object {
		for i := range v.Items {
			if leaf, ok := leafAt(&v.Items[i], v.Items[i].Key, rest[1:]); ok {
				return leaf, true
			}
		}
	}
	return nil, false
}

// sameResult compares two evaluations. If rounded, it compares only what a log
// keeps: the names, and the numbers at four decimals.
func sameResult(a, b Metrics, rounded bool) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(m Metric) bool {
		other, ok := b.find(m.Name)
		switch {
		case !ok:
			return true
		case m.Other != nil || other.Other != nil:
			return !rounded && !m.Value().Equal(other.Value())
		case rounded:
			return cmp.Compare(round4(m.Number), round4(other.Number)) != 0
		}
		return cmp.Compare(m.Number, other.Number) != 0 // NaN equals NaN
	})
}
