package lineage

import "math"

// Step is one entry of a story.
type Step struct {
	*Program
	// Progress is the gain over the last ancestor that has a score: usually Gain,
	// but also known after a parent that crashed.
	Progress float64
	// Net is the gain over the best ancestor, so that a dip and its recovery count as one.
	// It is NaN where Progress is.
	Net float64
	// Share is the part of the whole path's gain that this step reached first, from 0 to 1.
	// It is NaN in a dip, and if the path gained nothing.
	Share float64
}

// InDip reports whether the step scores less than an ancestor did.
func (s Step) InDip() bool { return s.Net < 0 }

// Story returns the steps from a program's root to itself, and the gain over all of them.
func (r *Run) Story(p *Program) (steps []Step, total float64) {
	path := p.Ancestry()
	steps = make([]Step, len(path))
	var first, last, highest *Program
	for i, q := range path {
		steps[i] = Step{Program: q, Progress: q.Gain, Net: r.Advantage(q, highest), Share: math.NaN()}
		if last != q.Parent {
			steps[i].Progress = r.Advantage(q, last)
		}
		if !q.Scored() {
			continue
		}
		last = q
		if first == nil {
			first = q
		}
		if highest == nil || steps[i].Net > 0 {
			highest = q
		}
	}
	total = r.Advantage(last, first)
	if total > 0 {
		divide(total, steps)
	}
	return steps, total
}

// divide shares out a gain among the steps that reached a new height. What a path won and then lost is nobody's share.
func divide(total float64, steps []Step) {
	left := total
	for i, step := range steps {
		if step.Net >= 0 {
			kept := min(step.Net, left)
			steps[i].Share = kept / total
			left -= kept
		}
	}
}
