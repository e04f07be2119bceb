package export

import (
	"slices"

	"evoscope/model/jsontree"
	"evoscope/model/secret"
)

// masked returns a row with the keys in its texts hidden. Every row of every kind passes here on its way to the encoder.
func (j *job) masked(r row) row {
	r.cells, _ = j.maskedAll(r.cells)
	for i, p := range r.sparse {
		r.sparse[i].cell, _ = j.maskedValue(p.cell)
	}
	if items := r.tail; items != nil {
		r.tail = func(yield func(value, error) bool) {
			for item, err := range items {
				item, _ = j.maskedValue(item)
				if !yield(item, err) {
					return
				}
			}
		}
	}
	return r
}

// maskedAll copies what it changes, since values may be the model's own.
func (j *job) maskedAll(values []value) (masked []value, changed bool) {
	masked = values
	for i, v := range values {
		v, differs := j.maskedValue(v)
		if !differs {
			continue
		}
		if !changed {
			masked = slices.Clone(values)
			changed = true
		}
		masked[i] = v
	}
	return masked, changed
}

func (j *job) maskedValue(v value) (masked value, changed bool) {
	switch {
	case v.Kind != jsontree.String:
		v.Items, changed = j.maskedAll(v.Items)
	case v.Text == secret.Mask:
		j.report.MaskedSettings++
	case !j.Unmasked:
		written := v.Text
		v.Text = j.masker.Code(written)
		changed = v.Text != written
	}
	return v, changed
}
