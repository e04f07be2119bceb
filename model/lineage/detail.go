package lineage

import (
	"cmp"
	"math"
)

// Detail is what a source states about a program beyond its place and its metrics.
// Facts may share one, so it never changes.
type Detail struct {
	// Failure says why the evaluation failed, or is "".
	Failure string
	// Unranked says why the producer would never take the program as its best, or is "".
	Unranked string
	// Discarded says that the producer tried it and went on without it, so it is never the best.
	Discarded bool
	// Language is the code's, such as "cpp", if the producer knows it.
	Language string
	// Patch is the kind of edit that was asked for, in the producer's word.
	Patch string
	Cost  Cost
	// Links are to programs other than the primary parent.
	Links []Link
	// Examples are its scores on the validation examples, where the score is their mean.
	Examples []Example
	// Front has the scores on which the producer keeps its Pareto front, if they are not just the Examples.
	Front []Example
}

// Cost is what one iteration took. A zero was not recorded.
type Cost struct {
	Model                     string
	InputTokens, OutputTokens int
	// Priced tells recorded dollars, even none, from dollars that are not known.
	Dollars float64
	Priced  bool
	// Scope says what a total's dollars are of, if they leave out a part of the cost.
	Scope string
	// Seconds is the whole, of which the other two are parts.
	Seconds, ModelSeconds, EvaluatorSeconds float64
}

// Role says what a linked program was to a child.
type Role string

// The roles that the model acts on. A producer may name others, which count as context.
const (
	SecondParent Role = "parent"
	Inspiration  Role = "inspiration"
)

// Link ties a program to another that had a part in making it.
type Link struct {
	ID   string
	Role Role
	// Inferred is true if the producer did not record the id.
	Inferred bool
}

// Detail joins what the program's sources state, the most trusted first.
func (p *Program) Detail() Detail {
	var joined Detail
	for f := p.facts; f != nil; f = f.next {
		joined.Cost.Seconds = cmp.Or(joined.Cost.Seconds, float64(f.Seconds))
		if f.Detail != nil {
			joined.fillFrom(f.Detail)
		}
	}
	return joined
}

// Seconds returns how long the program's iteration took, or NaN.
func (p *Program) Seconds() float64 {
	if seconds := p.Detail().Cost.Seconds; seconds > 0 {
		return seconds
	}
	return math.NaN()
}

func (d *Detail) fillFrom(other *Detail) {
	d.Failure = cmp.Or(d.Failure, other.Failure)
	d.Unranked = cmp.Or(d.Unranked, other.Unranked)
	d.Discarded = d.Discarded || other.Discarded
	d.Language = cmp.Or(d.Language, other.Language)
	d.Patch = cmp.Or(d.Patch, other.Patch)
	if d.Links == nil {
		d.Links = other.Links
	}
	if d.Examples == nil {
		d.Examples = other.Examples
		d.Front = other.Front
	}
	d.Cost.fillFrom(other.Cost)
}

func (c *Cost) fillFrom(other Cost) {
	c.Model = cmp.Or(c.Model, other.Model)
	c.InputTokens = cmp.Or(c.InputTokens, other.InputTokens)
	c.OutputTokens = cmp.Or(c.OutputTokens, other.OutputTokens)
	if !c.Priced {
		c.Dollars, c.Priced = other.Dollars, other.Priced
	}
	c.Seconds = cmp.Or(c.Seconds, other.Seconds)
	c.ModelSeconds = cmp.Or(c.ModelSeconds, other.ModelSeconds)
	c.EvaluatorSeconds = cmp.Or(c.EvaluatorSeconds, other.EvaluatorSeconds)
}

// OtherParents returns the known programs that were merged with the primary parent.
func (p *Program) OtherParents() []*Program {
	var parents []*Program
	for _, link := range p.Detail().Links {
		if other := p.Start.run.programs[link.ID]; other != nil && link.Role == SecondParent {
			parents = append(parents, other)
		}
	}
	return parents
}

// Untimed stands in for the time of an iteration where a producer has no clock.
// It keeps things in order and, being negative, is never shown.
func Untimed(iteration int) float64 { return float64(iteration) - (1 << 32) }
