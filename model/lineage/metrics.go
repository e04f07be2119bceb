package lineage

import (
	"math"
	"slices"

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
		case m.Other != nil && len(name) > len(m.Name) && name[:len(m.Name)] == m.Name && name[len(m.Name)] == '/':
			for _, leaf := range m.Other.Leaves("/") {
				if leaf.Key == name[len(m.Name)+1:] {
					return leaf.Float()
				}
			}
		}
	}
	return math.NaN()
}

// Crashed reports whether these are what OpenEvolve records in place of a
// result when the evaluator fails or runs out of time.
func (ms Metrics) Crashed() bool {
	_, failed := ms.find("error")
	return failed && !slices.ContainsFunc(ms, func(m Metric) bool {
		return m.Name != "error" && m.Name != "timeout" && m.Name != "stage1_passed"
	})
}

// errorText returns the message that an evaluator gave under "error", if any.
func (ms Metrics) errorText() string {
	if m, ok := ms.find("error"); ok && m.Other != nil && m.Other.Kind == jsontree.String {
		return m.Other.Text
	}
	return ""
}

// sameNumbers compares the numeric metrics of two evaluations, at four decimals if rounded.
func sameNumbers(a, b Metrics, rounded bool) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(m Metric) bool {
		other, ok := b.find(m.Name)
		if !ok || m.Other != nil || other.Other != nil {
			return !ok
		}
		x, y := m.Number, other.Number
		if rounded {
			x, y = round4(x), round4(y)
		}
		return x != y && (!math.IsNaN(x) || !math.IsNaN(y))
	})
}
