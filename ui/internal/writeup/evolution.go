package writeup

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"evoscope/model"
	"evoscope/model/explain"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/model/report"
	"evoscope/ui/internal/page"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// evolution writes the chapter on one start of a run that evolves programs.
type evolution struct {
	*writer
	run    *model.Run
	start  *lineage.Start
	report report.Report

	// textRoom is the bytes of code, diffs and prompts that it may still add.
	textRoom int
	// masked is true once a secret has been hidden in one of those, and cut counts those cut short or dropped.
	masked bool
	cut    int
}

// Lineage adds the score, the story of the best program, and what it cost.
func Lineage(d Draft) {
	start, _ := d.writer.Selection.StartOf(d.run) // as in the summary
	e := evolution{writer: d.writer, run: d.run, start: start, report: d.Report, textRoom: d.textRoom}
	e.fill(d.chapter)
}

func (e *evolution) fill(c *page.Chapter) {
	facts := e.report.Evolution
	if facts.StartName != "" {
		c.Byline = c.Byline.Add(theme.Plain, " · "+facts.StartName+" (a start is one launch from the beginning, with its resumes)")
	}
	c.Verdict = []text.Line{e.result(), statusLine(e.report), e.effort()}
	var program, story, tree []page.Block
	best := cmp.Or(e.start.CurrentBest(), e.start.Best())
	if best != nil {
		program = e.program(best) // first, since it has the first claim on the room
		path := e.pathTo(best)
		story = append(keyTo(path), e.story(path)...)
		if largest := e.largestStep(path); largest != nil {
			c.Verdict = slices.Insert(c.Verdict, 1, largest)
		}
		tree = e.tree(path)
	}
	c.Add("Score", e.scores()...)
	c.Add("The way to the best", story...)
	c.Add("Ideas tried", e.ideas()...)
	c.Add("What moved", e.moved()...)
	c.Add("Yield and cost", e.yield()...)
	c.Add("Failures", e.failures()...)
	c.Add("Tree near the best path", tree...)
	c.Add("Best program", program...)
	e.noteTexts()
}

func (e *evolution) result() text.Line {
	facts := e.report.Evolution
	best := cmp.Or(facts.CurrentBest, facts.Best)
	if best == nil {
		return text.New(theme.Plain, "No program has a score")
	}
	line := text.New(theme.Plain, "Best "+facts.Score.Name()+": ").Add(theme.Best|theme.Bold, format.Score(best.Score))
	from := facts.Payoff.Movement.From
	switch {
	case from == nil:
		return line.Add(theme.Plain, " at "+best.Label)
	case from.ID == best.ID && facts.Payoff.Movement.FromSeed:
		return line.Add(theme.Plain, ", which is still the initial program's")
	case from.ID == best.ID:
		return line.Add(theme.Plain, " at "+best.Label+", the first score on record")
	}
	gain := e.run.Lineage.Advantage(e.run.Lineage.Program(best.ID), e.run.Lineage.Program(from.ID))
	line = line.Add(theme.Plain, " at "+best.Label+", "+format.Gain(gain))
	if facts.Payoff.Movement.FromSeed {
		return line.Add(theme.Plain, " from the initial "+format.Score(from.Score))
	}
	return line.Add(theme.Plain, " from "+format.Score(from.Score)+", the first score on record")
}

// largestStep names the step that added most, with its reason, or is nil. The story must have been written.
func (e *evolution) largestStep(p path) text.Line {
	const longestReason = 160
	step := slices.MaxFunc(p.Steps, func(a, b explain.Step) int { return cmp.Compare(a.Share, b.Share) })
	if !(step.Share > 0) {
		return nil
	}
	line := text.New(theme.Bold, step.Label()).Add(theme.Plain, " added most, "+format.Gain(step.Share*p.Total))
	if reason := words.Reason(step.Program, e.gists[step.Program]); reason.Width() > 0 {
		line = line.Then(": ", reason.Clip(longestReason))
	}
	return line
}

// keyTo says what the steps of a path are, and what their marks mean.
func keyTo(p path) []page.Block {
	if len(p.Steps) < 2 {
		return nil
	}
	var meanings []string
	for _, mark := range words.Marks {
		if slices.ContainsFunc(p.Steps[1:], func(step explain.Step) bool { return words.Mark(step.Program).Text == mark.Glyph }) {
			meanings = append(meanings, mark.Glyph+" "+mark.Meaning)
		}
	}
	return []page.Block{page.Note("These are the ancestors of the best program, not all that was tried. " + strings.Join(meanings, "; ") + ".")}
}

func (e *evolution) effort() text.Line {
	facts := e.report.Evolution
	var parts []string
	if facts.Start > 0 {
		parts = append(parts, "iteration "+words.Reached(e.report.Progress))
	}
	if times := words.Times(e.report.Progress); times != "" {
		parts = append(parts, times)
	}
	parts = append(parts, format.Plural(facts.Programs, "program"), format.Plural(facts.NewBests, "new best"))
	if dollars := facts.Payoff.Cost.Dollars; math.IsNaN(dollars) {
		parts = append(parts, "dollars not recorded")
	} else {
		parts = append(parts, words.Dollars(dollars)+" spent")
	}
	return text.New(theme.Plain, strings.Join(parts, " · "))
}

func (e *evolution) scores() []page.Block {
	facts := e.report.Evolution
	var blocks []page.Block
	if facts.Best != nil {
		blocks = e.scoreChart()
	}
	var list page.Facts
	if facts.Score.String() != facts.Score.Name() {
		list.Add("score", facts.Score.String())
	}
	for _, fact := range words.Course(e.report) {
		if fact.Label != "time" { // the verdict has it
			list.Add(fact.Label, fact.Value)
		}
	}
	list.Add("cheating", e.report.Cleared)
	list.Add("noise", words.Noise(facts.Noise))
	if other := facts.BestOfAll; len(facts.Starts) > 1 && facts.Start > 0 && other != nil {
		list.Add("best of all starts", fmt.Sprintf("%s at %s in start %d", format.Score(other.Score), other.Label, other.Start))
		e.leaveOut(format.Plural(len(facts.Starts)-1, "other start") + " in the same folder; --start chooses one.")
	}
	if len(list) > 0 {
		blocks = append(blocks, list)
	}
	return blocks
}

func (e *evolution) moved() []page.Block {
	movement := e.report.Evolution.Payoff.Movement
	if len(movement.Metrics) == 0 || movement.From.ID == movement.To.ID {
		return nil
	}
	movement.Metrics = firstOf(e.writer, movement.Metrics, e.room.rows, "metric", inJSON)
	return []page.Block{page.Table{Align: "lrrrr", Rows: words.MovedRows(movement, longestCell)}}
}

const inJSON = "'evoscope summary --json' has them all"

func (e *evolution) yield() []page.Block {
	facts := e.report.Evolution
	var list page.Facts
	list.Add("cost", words.Cost(facts.Payoff.Cost))
	list.Add("edits", words.Edits(facts.Payoff.Survey))
	blocks := []page.Block{list}

	yields := facts.Payoff.Yields.Compared()
	yields.Model = firstOf(e.writer, yields.Model, e.room.rows, "model", inJSON)
	yields.Patch = firstOf(e.writer, yields.Patch, e.room.rows, "patch type", inJSON)
	yields.Island = firstOf(e.writer, yields.Island, e.room.rows, "island", inJSON)
	for _, rows := range words.YieldTables(yields, longestCell) {
		for _, row := range rows {
			for i := 1; i < len(row); i++ {
				row[i] = withShareApart(row[i])
			}
		}
		blocks = append(blocks, page.Table{Align: "l" + strings.Repeat("r", len(rows[0])), Rows: rows})
	}

	rows := [][]text.Line{text.Cells(theme.Muted, "outcome", "iterations", "share")}
	for _, share := range facts.Breakdown {
		if share.Count > 0 {
			percent := format.Percent(float64(share.Count) / float64(facts.Iterations))
			rows = append(rows, text.Cells(theme.Plain, words.Outcome(share.Name), format.Count(share.Count), percent))
		}
	}
	if len(rows) > 1 {
		blocks = append(blocks, page.Table{Align: "lrr", Rows: rows})
	}
	return blocks
}

// withShareApart brackets the share in a cell such as "12  40%", since a page does not keep the spaces.
func withShareApart(figure text.Line) text.Line {
	count, share, found := strings.Cut(text.OneLine(figure.String()), " ")
	if !found || !strings.HasSuffix(share, "%") {
		return figure
	}
	return cell(count).Add(theme.Muted, " ("+share+")")
}

func (e *evolution) failures() []page.Block {
	const mostCauses = 10
	facts := e.report.Evolution
	rows := [][]text.Line{text.Cells(theme.Muted, "cause", "iterations")}
	for _, cause := range firstOf(e.writer, facts.Failures, min(e.room.rows, mostCauses), "failure cause", "the screen lists them all") {
		rows = append(rows, []text.Line{cell(cause.Text), cell(format.Count(cause.Count))})
	}
	var blocks []page.Block
	if len(rows) > 1 {
		blocks = append(blocks, page.Table{Align: "lr", Rows: rows})
	}
	switch {
	case !facts.Logged:
		blocks = append(blocks, page.Note("The run has no log, so iterations that failed to give a program are not known."))
	case blocks == nil:
		blocks = append(blocks, page.Note("None is on record."))
	}
	return blocks
}

func (e *evolution) noteTexts() {
	if e.cut > 0 {
		e.leaveOut("All or part of " + format.Plural(e.cut, "text") + ", to keep the file small; 'evoscope show' prints any of them whole.")
	}
	if e.masked {
		e.leaveOut("What looks like a secret in code, prompts and responses is masked; 'evoscope show' prints them as written.")
	}
	if !e.Prompts && slices.ContainsFunc(e.start.Programs, (*lineage.Program).Transition) {
		e.leaveOut("Prompts and responses; --prompts adds those on record.")
	}
}
