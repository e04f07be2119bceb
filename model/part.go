package model

import (
	"iter"

	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// Part is a kind of thing that a run can hold, whatever framework wrote it. A run has one or more.
type Part uint8

// The parts, in the order in which they speak for a run, and the field of a Run that holds each.
const (
	LineagePart Part = iota // Lineage: programs and their parents
	CurvesPart              // Log: metrics by step
	RoundsPart              // Study: attempts at problems

	RolloutsPart // Rollouts: samples of a language model, beside its curves
	// PartCount is the length of every table of parts, so that one with a row missing does not compile.
	PartCount
)

// holder is how general code asks one part of a run.
type holder interface {
	isIn(r *Run) bool
	addTo(r *Run)
	settle(r *Run)
	settings(r *Run) jsontree.Value
	stepName(r *Run) string
	// panels and subjects are of a lineage's start. The other parts ignore it.
	panels(r *Run, start *lineage.Start) []*curves.Panel
	subjects(r *Run, start *lineage.Start) []Subject
}

var holders [PartCount]holder = [...]holder{lineageHolder{}, curvesHolder{}, roundsHolder{}, rolloutsHolder{}}

// Parts yields the parts that the run has.
func (r *Run) Parts() iter.Seq[Part] {
	return func(yield func(Part) bool) {
		for part := range PartCount {
			if holders[part].isIn(r) && !yield(part) {
				return
			}
		}
	}
}

// Hold gives the run an empty part, unless it has that part already.
func (r *Run) Hold(part Part) {
	if !holders[part].isIn(r) {
		holders[part].addTo(r)
	}
}

// leading returns the first part, which speaks for the run where only one can.
func (r *Run) leading() holder {
	for part := range r.Parts() {
		return holders[part]
	}
	panic("a run has no part")
}

// Config returns the run's settings, with secrets masked, or null.
func (r *Run) Config() jsontree.Value { return r.leading().settings(r) }

// StepName returns what a run's steps are called.
func (r *Run) StepName() string { return r.leading().stepName(r) }

// Panels returns the run's curves, the headline first. For a lineage they
// are those of one start, or of the current one if that is nil.
func (r *Run) Panels(start *lineage.Start) []*curves.Panel { return r.leading().panels(r, start) }

// Subjects returns all that has text, such as a start's programs, earliest first.
func (r *Run) Subjects(start *lineage.Start) []Subject {
	var subjects []Subject
	for part := range r.Parts() {
		subjects = append(subjects, holders[part].subjects(r, start)...)
	}
	return subjects
}

// derivedPanels keeps the curves that a part works out, since every frame asks for them.
type derivedPanels struct {
	panels  []*curves.Panel
	version uint64
	start   int
}

func (d *derivedPanels) get(version uint64, start int, derive func() []*curves.Panel) []*curves.Panel {
	if d.version != version || d.start != start {
		*d = derivedPanels{derive(), version, start}
	}
	return d.panels
}
