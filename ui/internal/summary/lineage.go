package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evoscope/charts"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/model/report"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// Lineage says how far a lineage has come, what is best, and what became of its iterations.
func Lineage(r report.Report, options Options) []text.Line {
	e := r.Evolution
	var f facts
	f.add("showing", theme.Plain, e.StartName)
	f.add("programs", theme.Plain, countPrograms(e))
	if e.Start > 0 {
		f.add("iteration", theme.Plain, words.Reached(r.Progress))
	}
	if e.Resumed {
		f.add("", theme.Muted, "it was resumed, so iteration numbers may repeat")
	}
	f.add("score", theme.Plain, e.Score.String())
	addBest(&f, e, options.ASCII)
	for _, fact := range words.Course(r) {
		f.add(fact.Label, theme.Plain, fact.Value)
	}
	addBreakdown(&f, e)
	addFailures(&f, e)
	f.add("cheating", theme.Muted, r.Cleared)
	f.add("noise", theme.Plain, words.Noise(e.Noise))
	addPayoff(&f, e.Payoff)
	addScratchpad(&f, e.Scratchpad)
	return text.Columns("", f)
}

// addScratchpad gives the opening lines of its first part.
func addScratchpad(f *facts, parts []lineage.Artifact) {
	const most, longest = 3, 100
	if len(parts) == 0 {
		return
	}
	f.add("scratchpad", theme.Muted, "the model's own "+parts[0].Name+", from "+parts[0].Note)
	lines := strings.Split(strings.ReplaceAll(parts[0].Text, "**", ""), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" || line[0] == ' ' }) // an indented one only expands on its heading
	for _, line := range lines[:min(len(lines), most)] {
		f.add("", theme.Plain, text.New(theme.Plain, line).Clip(longest).String())
	}
}

func countPrograms(e *report.Evolution) string {
	if e.Stubs == 0 {
		return format.Count(e.Programs)
	}
	return format.Count(e.Programs) + ", of which " + format.Count(e.Stubs) + " known only as parents"
}

func describeBest(p *report.Program) string {
	if strings.HasPrefix(p.ID, p.Label) {
		return format.Score(p.Score) + " (" + p.ID + ")"
	}
	return fmt.Sprintf("%s at %s (%s)", format.Score(p.Score), p.Label, p.ID)
}

func addBest(f *facts, e *report.Evolution, ascii bool) {
	if e.Best == nil {
		f.add("best", theme.Muted, "no program has a score")
	} else {
		f.add("best", theme.Best, describeBest(cmp.Or(e.CurrentBest, e.Best)))
	}
	if e.BestSoFar.Len() > 0 {
		const width = 24
		stairs := charts.Sparkline(plots.Stairs(e.BestSoFar, width), width, ascii)
		f.add("progress", theme.Plain, fmt.Sprintf("%s  from %s, %s", stairs, format.Score(e.FirstScore), format.Plural(e.NewBests, "new best")))
	}
	if len(e.Starts) > 1 && e.BestOfAll != nil && e.Start > 0 {
		f.add("best of all starts", theme.Plain, fmt.Sprintf("%s in start %d", describeBest(e.BestOfAll), e.BestOfAll.Start))
	}
}

// counted pads a count to line up with the number of iterations.
func counted(count int, e *report.Evolution) string {
	return fmt.Sprintf("%*s", len(format.Count(e.Iterations)), format.Count(count))
}

func addBreakdown(f *facts, e *report.Evolution) {
	label := "iterations"
	for _, share := range e.Breakdown {
		if share.Count > 0 {
			percent := format.Percent(float64(share.Count) / float64(e.Iterations))
			f.add(label, theme.Plain, fmt.Sprintf("%s %4s  %s", counted(share.Count, e), percent, words.Outcome(share.Name)))
			label = ""
		}
	}
	if e.NotAdmitted > 0 {
		f.add(label, theme.Warn, "of these, "+format.Count(e.NotAdmitted)+" were refused by the novelty check, and cannot be best")
	}
	if !e.Logged {
		f.add(label, theme.Muted, "without a log, iterations that gave no program may be missing")
	}
}

func addFailures(f *facts, e *report.Evolution) {
	const most, longest = 3, 100
	label := "failures"
	for _, cause := range e.Failures[:min(len(e.Failures), most)] {
		f.add(label, theme.Plain, text.New(theme.Plain, counted(cause.Count, e)+" × "+cause.Text).Clip(longest).String())
		label = ""
	}
	if others := len(e.Failures) - most; others > 0 {
		f.add("", theme.Muted, "and "+format.Plural(others, "other cause"))
	}
}
