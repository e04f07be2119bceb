package words

import (
	"strings"

	"evoscope/model/format"
	"evoscope/model/rollouts"
)

// Windows says which steps were compared to find the rising phrases, and how much of them was read.
func Windows(r rollouts.Rising) string {
	steps := func(w rollouts.Window) string {
		if w.From == w.To {
			return format.Count(w.From)
		}
		return format.Count(w.From) + "-" + format.Count(w.To)
	}
	said := "steps " + steps(r.Early) + " to " + steps(r.Late)
	if read, all := r.Early.Read+r.Late.Read, r.Early.Samples+r.Late.Samples; read < all {
		said += ", a sample of " + format.Count(read) + " in " + format.Count(all)
	}
	return said
}

// SplitExtent says how many samples a split has, and at which steps.
func SplitExtent(s *rollouts.Split) string {
	samples := 0
	for _, step := range s.Steps {
		samples += len(step.Rollouts)
	}
	said := format.Plural(samples, "sample") + " in " + format.Plural(len(s.Last().Groups), "group")
	if len(s.Steps) > 1 {
		said = format.Plural(samples, "sample") + " in " + format.Plural(len(s.Steps), "step")
	}
	return said
}

// SplitResult gives a split's mean reward at its first and last steps, and the flat groups of the last.
func SplitResult(s *rollouts.Split) string {
	first, last := s.Steps[0], s.Last()
	said := "mean reward " + format.Short(first.Mean())
	if first != last {
		said += " at step " + format.Count(first.Number) + ", " + format.Short(last.Mean()) + " at step " + format.Count(last.Number)
	}
	if last.Compared > 0 {
		said += "; " + format.Count(last.FlatGroups) + " of " + format.Plural(last.Compared, "group") + " flat"
	}
	return said
}

// Fates counts the prompts by what became of them, or returns "" if they cannot be told apart.
func Fates(s *rollouts.Split) string {
	var parts []string
	counts := s.Fates()
	for _, fate := range rollouts.Fates {
		if counts[fate] > 0 {
			parts = append(parts, format.Count(counts[fate])+" "+string(fate))
		}
	}
	if parts == nil {
		return ""
	}
	return strings.Join(parts, ", ") + " (solved: reward > " + format.Short(s.PassMark()) + ")"
}
