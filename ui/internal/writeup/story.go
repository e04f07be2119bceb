package writeup

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"evoscope/model/explain"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/model/parallel"
	"evoscope/ui/internal/page"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// path is the way from a root to the best.
type path struct {
	explain.Path
	// shown has the indexes of the steps that there is room for, the most telling first.
	shown []int
}

func (p path) inOrder() []int { return slices.Sorted(slices.Values(p.shown)) }

// pathTo keeps both ends of a long path, and the steps that added most to its gain.
func (e *evolution) pathTo(best *lineage.Program) path {
	p := path{Path: explain.PathTo(best)}
	steps := p.Steps
	for i := range steps {
		p.shown = append(p.shown, i)
	}
	slices.SortStableFunc(p.shown, func(a, b int) int {
		return cmp.Or(cmp.Compare(steps[b].Share, steps[a].Share), cmp.Compare(steps[b].Progress, steps[a].Progress))
	})
	inner := 0
	p.shown = slices.DeleteFunc(p.shown, func(i int) bool {
		if i == 0 || i == len(steps)-1 {
			return false
		}
		inner++
		return inner > e.room.steps-2
	})
	if hidden := len(steps) - len(p.shown); hidden > 0 {
		e.leaveOut(format.Count(hidden) + " of the " + format.Plural(len(steps)-1, "change") + " to the best, those that added least; 'evoscope lineage' lists them all.")
	}
	return p
}

func (e *evolution) story(p path) []page.Block {
	entries := map[int]*page.Step{}
	changes := map[int]*lineage.Change{}
	var edited []int
	for _, i := range p.shown {
		if e.ctx.Err() != nil {
			return nil
		}
		step := p.Steps[i]
		if step.Migrant || step.Parent == nil {
			entries[i] = new(uneditedStep(step))
			continue
		}
		changes[i] = new(e.run.Lineage.Change(step.Program))
		edited = append(edited, i)
	}
	e.readGists(slices.Collect(maps.Values(changes)))
	for done, i := range edited {
		entries[i] = new(e.editedStep(p.Steps[i], changes[i], p.SharesHelp))
		entries[i].Blocks = e.diff(p.Steps[i].Program, changes[i], min(len(edited)-done, stepParts))
	}
	if e.Prompts { // after the diffs, which have the earlier claim on the room
		for _, i := range edited {
			entries[i].Blocks = append(entries[i].Blocks, e.exchange(changes[i].Texts)...)
		}
	}
	var timeline page.Timeline
	next := 0
	for _, i := range p.inOrder() {
		if i > next {
			timeline = append(timeline, page.Step{Text: text.New(theme.Muted, format.Plural(i-next, "change")+" left out")})
		}
		timeline = append(timeline, *entries[i])
		next = i + 1
	}
	return []page.Block{aboutPath(p), timeline}
}

// readGists sums up the changes that no earlier attempt has.
func (e *evolution) readGists(changes []*lineage.Change) {
	changes = slices.DeleteFunc(changes, func(c *lineage.Change) bool {
		_, known := e.gists[c.Program]
		return known
	})
	gists := make([]explain.Gist, len(changes))
	parallel.Each(e.ctx, len(changes), func(_, i int) { gists[i] = explain.GistOf(changes[i]) })
	for i, c := range changes {
		e.gists[c.Program] = gists[i]
	}
}

func aboutPath(p path) page.Note {
	root, steps := p.Steps[0], len(p.Steps)-1
	about := format.Gain(p.Total) + " in " + format.Plural(steps, "change") + ". "
	switch {
	case steps == 0 && root.Seed():
		return "The best program is the initial one."
	case steps == 0:
		return "The best program's ancestry is lost."
	case math.IsNaN(p.Total):
		about = format.Plural(steps, "change") + ". "
	}
	if !root.Seed() {
		about += "The ancestry before these changes is lost. "
	}
	if p.SharesHelp {
		about += "A percentage is a change's share of that gain. "
	}
	return page.Note(about + "Reasons: " + words.ReasonLegend + ".")
}

func stepTitle(step explain.Step) text.Line {
	return text.New(theme.Bold, step.Label()).Add(theme.Plain, "  "+format.Score(step.Score))
}

// uneditedStep is a root or a copy.
func uneditedStep(step explain.Step) page.Step {
	entry := page.Step{Mark: words.Mark(step.Program), Title: stepTitle(step), Text: words.Remark(step.Program)}
	if step.Seed() {
		entry.Text = text.New(theme.Muted, "the starting program")
	}
	return entry
}

func (e *evolution) editedStep(step explain.Step, change *lineage.Change, sharesHelp bool) page.Step {
	entry := page.Step{Mark: words.Mark(step.Program), Title: stepTitle(step)}
	entry.Title = entry.Title.Then("  ", words.Gain(step.Progress))
	if share := words.Share(step, sharesHelp); share != nil {
		entry.Title = entry.Title.Add(theme.Muted, "  "+share.String())
	}
	if sharesHelp && step.Share > 0 {
		entry.Share = min(step.Share, 1)
	}
	entry.Text = words.Reason(step.Program, e.gists[step.Program])
	entry.Detail = stepDetail(step.Program, change)
	return entry
}

func stepDetail(p *lineage.Program, change *lineage.Change) (line text.Line) {
	if name := p.Detail().Cost.Model; name != "" {
		line = cell(name)
	}
	if verdict := change.Verdict(); verdict != "" && change.AppliedCount() < len(change.Edits) {
		line = line.Then(" · ", cell(verdict))
	}
	if contest := lineage.CompareExamples(p.Parent.Detail().Examples, p.Detail().Examples); contest.Compared() > 0 {
		line = line.Then(" · ", words.Contest(contest))
	}
	if p.NewBest {
		line = line.Then(" · ", words.BestCaveat(p))
	}
	if !change.Comparable() {
		line = line.Then(" · ", cell("no diff: the code is not on record"))
	}
	return line
}
