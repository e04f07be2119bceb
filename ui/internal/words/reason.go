package words

import (
	"evoscope/model/explain"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/model/report"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// NoReason stands for a response that says nothing of use, where there is no diff to describe either.
const NoReason = "no reason given"

// ReasonLegend says how the two kinds of reason are told apart.
const ReasonLegend = `"…" is the model's own words, ± is read from the diff`

// Reason explains a step in a line: the parents of a merge, then the remark on the program or
// else whom it borrowed from, and then what it changed. It has at least one span.
func Reason(p *lineage.Program, gist explain.Gist) text.Line {
	remark := Remark(p)
	if remark != nil && gist.Source != "" {
		return Parents(p).Then(" ", remark).Then(" · ", why(p, gist))
	}
	if remark != nil {
		return Parents(p).Then(" ", remark)
	}
	return Parents(p).Then(" ", Borrowing(gist.Borrowed)).Then(" ", why(p, gist))
}

// Borrowing names the program that a step took most of its new lines from, or is nothing.
func Borrowing(borrowed explain.Borrowing) text.Line {
	if borrowed.From.Program == nil {
		return nil
	}
	return text.New(theme.Accent, "borrowed from "+borrowed.From.Label)
}

// Quoted returns the model's own reason, or nothing.
func Quoted(gist explain.Gist) text.Line {
	switch {
	case gist.Reason == "":
		return nil
	case gist.Unchecked:
		return text.New(theme.Muted, `unchecked: "`+gist.Reason+`"`)
	}
	return text.New(theme.Plain, `"`+gist.Reason+`"`)
}

// Described returns what the diff shows, or nothing.
func Described(gist explain.Gist) text.Line {
	if gist.Description == "" {
		return nil
	}
	return text.New(theme.Plain, "± "+gist.Description)
}

func why(p *lineage.Program, gist explain.Gist) text.Line {
	switch {
	case gist.Reason != "":
		return Quoted(gist)
	case gist.Description != "":
		return Described(gist)
	case p.Origin == lineage.FromLog && !p.Seed():
		return text.New(theme.Faint, "only in the log")
	case gist.Answered:
		return text.New(theme.Faint, NoReason)
	}
	return text.New(theme.Muted, gist.Changes)
}

// Share returns a step's part in the gain of its path, or says that it is in a dip. A step with no part gets nothing.
func Share(step explain.Step, sharesHelp bool) text.Line {
	switch {
	case step.Migrant:
		return nil
	case step.InDip():
		return text.New(theme.Muted, "dip")
	case sharesHelp && step.Share > 0:
		return text.New(theme.Plain, format.Percent(step.Share))
	}
	return nil
}

// BestCaveat says what to doubt about a new best, or nothing.
func BestCaveat(p *lineage.Program) text.Line {
	switch {
	case p.Abandoned:
		return text.New(theme.Muted, "left behind by a resume")
	case p.WithinNoise():
		return text.New(theme.Warn, "within evaluator noise")
	}
	return nil
}

// InspiredRow returns the cells for a child whose prompt showed some program.
func InspiredRow(child report.Inspired) []text.Line {
	p := child.Program
	row := append([]text.Line{{Mark(p)}}, text.Cells(theme.Plain, p.Label(), p.ShortID(), format.Score(p.Score))...)
	if child.Borrowed {
		return append(row, GainOf(p), text.New(theme.Accent, "borrowed from it"))
	}
	return append(row, GainOf(p), nil)
}
