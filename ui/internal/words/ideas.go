package words

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/ideas"
	"evoscope/model/lineage"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// CameBackMark follows the name of an idea that was removed and tried again.
const CameBackMark = "↩"

// IdeaLegend explains the columns and marks of a ledger that need it.
func IdeaLegend(entries []ideas.Entry) string {
	legend := "gain is how far an idea raised the best score."
	if slices.ContainsFunc(entries, func(e ideas.Entry) bool { return e.CameBack }) {
		legend += " " + CameBackMark + " marks one that was removed and came back."
	}
	return "Ideas are inferred from names and words; " + legend
}

// UngroupedCount says how many tries have no idea, or is "".
func UngroupedCount(ledger ideas.Ledger) string {
	if ledger.Ungrouped == 0 {
		return ""
	}
	return format.Count(ledger.Ungrouped) + " of " + Tries(ledger.Tries) + " ungrouped"
}

// Ungrouped also says why.
func Ungrouped(ledger ideas.Ledger) string {
	line := UngroupedCount(ledger)
	if ledger.Unchanged > 0 {
		line += ", " + format.Count(ledger.Unchanged) + " unchanged"
	}
	if ledger.Textless > 0 {
		line += ", " + format.Count(ledger.Textless) + " with no text on record"
	}
	return line
}

// NoIdeas says why a ledger is empty.
func NoIdeas(ledger ideas.Ledger) string {
	switch {
	case ledger.Tries == 0:
		return "There are no tries to group."
	case ledger.Textless == ledger.Tries:
		return "No code or response is on record for the " + Tries(ledger.Tries) + ", so their ideas cannot be told."
	}
	return "The tries' names and English words tell of no idea: " + Ungrouped(ledger) + "."
}

// Tries counts them.
func Tries(count int) string {
	if count == 1 {
		return "1 try"
	}
	return format.Count(count) + " tries"
}

// TryMark tells a rejection, which is the search at work, from a failure.
func TryMark(try lineage.Try) text.Span {
	if try.Lost != nil && try.Lost.Rejected {
		return text.Span{Text: "−", Style: theme.Muted}
	}
	return Mark(try.Program)
}

// Outcomes says how some tries fared, the commonest first, as in "8 evaluation failed, 2 worse".
func Outcomes(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for i, name := range names {
		names[i] = format.Count(counts[name]) + " " + name
	}
	return strings.Join(names, ", ")
}

// Tallied says how the tries with a hit fared.
func Tallied(tally model.Tally) string {
	if tally.NewBests == 0 {
		return Outcomes(tally.Outcomes)
	}
	return Outcomes(tally.Outcomes) + "; " + format.Plural(tally.NewBests, "new best")
}

// Fared gives the score and the outcome of a program with a hit, and its start if the run has several.
func Fared(s model.Subject) (line text.Line) {
	p := s.Program
	if p == nil {
		return nil
	}
	if p.Scored() {
		line = text.New(theme.Plain, format.Score(p.Score))
	}
	outcome := s.Outcome()
	if p.NewBest {
		outcome = "new best"
	}
	line = line.Then(" ", optional(TryMark(s.Try()).Style, outcome))
	if len(s.Lineage.Starts) > 1 {
		line = line.Then(", ", text.New(theme.Muted, fmt.Sprint("start ", p.Start.Number)))
	}
	return line
}

// ideaColumn is one column of a ledger. Where room is short, those of higher rank go first.
type ideaColumn struct {
	heading string
	align   string
	rank    int
	// cell is nil where there is nothing to say. A column with nothing in any row is left out.
	cell func(ideas.Entry) text.Line
}

var ideaColumns = []ideaColumn{
	{"idea", "l", 0, ideaName},
	{"tries", "r", 0, func(e ideas.Entry) text.Line { return countCell(theme.Plain, len(e.Tries)) }},
	{"improved", "r", 0, func(e ideas.Entry) text.Line { return text.New(theme.Plain, format.Count(e.Improved)) }},
	{"failed", "r", 1, func(e ideas.Entry) text.Line { return countCell(theme.Bad, e.Failed) }},
	{"rejected", "r", 4, func(e ideas.Entry) text.Line { return countCell(theme.Muted, e.Rejected) }},
	{"new bests", "r", 5, func(e ideas.Entry) text.Line { return countCell(theme.Best, e.NewBests) }},
	{"gain", "r", 2, ideaGain},
	{"cost", "r", 6, ideaCost},
	{"iterations", "r", 7, func(e ideas.Entry) text.Line { return optional(theme.Muted, Iterations(e)) }},
	{"in best", "l", 3, ideaPresence},
	{"main cause of failure", "l", 8, func(e ideas.Entry) text.Line { return optional(theme.Muted, e.Cause) }},
}

func optional(style theme.Style, content string) text.Line {
	if content == "" {
		return nil
	}
	return text.New(style, content)
}

func countCell(style theme.Style, count int) text.Line {
	return optional(style, unless(count == 0, format.Count(count)))
}

func ideaName(e ideas.Entry) text.Line {
	const longest = 40
	name := text.New(theme.Plain, e.Name).Clip(longest)
	if e.CameBack {
		return name.Add(theme.Accent, " "+CameBackMark)
	}
	return name
}

func ideaGain(e ideas.Entry) text.Line {
	if e.NewBests == 0 {
		return nil
	}
	return Gain(e.Gain)
}

func ideaCost(e ideas.Entry) text.Line {
	if e.Dollars > 0 {
		return text.New(theme.Plain, Dollars(e.Dollars))
	}
	return optional(theme.Plain, unless(e.Tokens == 0, Tokens(e.Tokens)+" tokens"))
}

func ideaPresence(e ideas.Entry) text.Line {
	switch e.InBest {
	case ideas.Present:
		return text.New(theme.Good, "yes")
	case ideas.Absent:
		return text.New(theme.Muted, "no")
	}
	return nil
}

// Iterations gives the first and the last at which an idea was tried, or "".
func Iterations(e ideas.Entry) string {
	switch e.First {
	case lineage.Unknown:
		return ""
	case e.Last:
		return fmt.Sprint("#", e.First)
	}
	return fmt.Sprintf("#%d-%d", e.First, e.Last)
}

// IdeaTable returns the headings and a row for each entry, in as many columns as fit a width.
func IdeaTable(entries []ideas.Entry, width int) (align string, rows [][]text.Line) {
	const gap, shortestCause = 2, 24
	cells := make([][]text.Line, len(ideaColumns))
	used := -gap
	for rank := range len(ideaColumns) {
		for i, column := range ideaColumns {
			if column.rank != rank {
				continue
			}
			filled, widest := column.filled(entries)
			if i == len(ideaColumns)-1 { // the last may be cut
				widest = min(widest, shortestCause)
			}
			if widest > 0 && (rank == 0 || used+gap+widest <= width) {
				cells[i] = filled
				used += gap + widest
			}
		}
	}
	rows = make([][]text.Line, len(entries)+1)
	for i, column := range cells {
		for y, cell := range column {
			rows[y] = append(rows[y], cell)
		}
		if column != nil {
			align += ideaColumns[i].align
		}
	}
	return align, rows
}

// filled returns a column's heading and cells, and its width, which is 0 if all cells are empty.
func (c ideaColumn) filled(entries []ideas.Entry) (cells []text.Line, width int) {
	cells = []text.Line{text.New(theme.Muted, c.heading)}
	for _, entry := range entries {
		cell := c.cell(entry)
		cells = append(cells, cell)
		if cell != nil {
			width = max(width, cell.Width(), len(c.heading))
		}
	}
	return cells, width
}
