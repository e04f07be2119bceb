package cli

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"evoscope/model"
	"evoscope/model/lineage"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/report"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

func (a *app) lineageCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "lineage PATH [PROGRAM]",
		Short: "Print each step from the seed to a program, with its gain",
		Long: `Print each step from the seed to a program, with its gain, and the timeline of new bests.

PROGRAM is best (the default), seed, @N for an iteration, or an id or its start.
For AlphaApollo it is an attempt (p3-t0-b1-r2) or a problem (p3); the default is all.`,
		Example: "  evoscope lineage out\n  evoscope lineage out @40 --json",
		Args:    needs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := a.loadOne(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			name := append(args, "best")[1]
			if run.Study != nil {
				return a.printAttempts(cmd.Context(), run, name, asJSON)
			}
			return a.printStory(cmd.Context(), run, name, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

type storyOutput struct {
	Run         string          `json:"run"`
	Start       optional        `json:"start"`
	ScoreMetric string          `json:"score_metric"`
	TotalGain   number          `json:"total_gain"`
	Steps       []stepOutput    `json:"steps"`
	NewBests    []newBestOutput `json:"new_bests"`
}

type stepOutput struct {
	ID           string   `json:"id"`
	ParentID     *string  `json:"parent_id"`
	OtherParents []string `json:"other_parents"`
	Iteration    optional `json:"iteration"`
	Generation   optional `json:"generation"`
	Island       optional `json:"island"`
	Score        number   `json:"score"`
	Gain         number   `json:"gain"`
	Share        number   `json:"share"`
	LinesAdded   optional `json:"lines_added"`
	LinesRemoved optional `json:"lines_removed"`
	Reason       *string  `json:"reason"`
	Edits        *string  `json:"edits"`
	CodeSource   *string  `json:"code_source"`
	NewBest      bool     `json:"new_best"`
	Migrant      bool     `json:"migrant"`
	Stub         bool     `json:"stub"`
	Inferred     bool     `json:"inferred"`

	Examples *contestOutput `json:"examples"`
}

type newBestOutput struct {
	ID          string   `json:"id"`
	Iteration   optional `json:"iteration"`
	Score       number   `json:"score"`
	Gain        number   `json:"gain"`
	WithinNoise bool     `json:"within_noise"`
}

func stepJSON(step lineage.Step, change *lineage.Change, gist lineage.Gist) stepOutput {
	out := stepOutput{
		ID: step.ID, Iteration: optional(step.Iteration), Generation: optional(step.Generation), Island: optional(step.Island),
		Score: number(step.Score), Gain: number(step.Progress), Share: number(step.Share), LinesAdded: -1, LinesRemoved: -1,
		Reason: orNull(gist.Reason), Edits: orNull(change.Verdict()),
		NewBest: step.NewBest, Migrant: step.Migrant, Stub: step.Stub(), Inferred: step.Inferred,
	}
	if step.Parent != nil {
		out.ParentID = &step.Parent.ID
	}
	out.OtherParents = []string{}
	for _, other := range step.OtherParents() {
		out.OtherParents = append(out.OtherParents, other.ID)
	}
	if step.Parent != nil {
		out.Examples = contestJSON(lineage.CompareExamples(step.Parent.Detail().Examples, step.Detail().Examples))
	}
	if gist.Compared {
		out.LinesAdded, out.LinesRemoved = optional(gist.Added), optional(gist.Removed)
	}
	if change.Code.From != lineage.NotRecorded {
		out.CodeSource = orNull(change.Code.From.String())
	}
	return out
}

func (a *app) printStory(ctx context.Context, run *model.Run, name string, asJSON bool) error {
	start, err := a.startOf(run, false)
	if err != nil {
		return err
	}
	target, err := findProgram(start, name)
	if err != nil {
		return err
	}
	if note := report.ScoreOf(target.Start).Doubt(); note != "" {
		a.say(note)
	}
	steps, total := run.Lineage.Story(target)
	out := storyOutput{Run: run.Path, Start: startNumber(target.Start.Number), ScoreMetric: run.Lineage.ScoreMetric(), TotalGain: number(total), NewBests: []newBestOutput{}}
	rows := [][]text.Line{text.Cells(theme.Muted, "", "step", "id", "score", "gain", "share", "lines", "reason")}
	for _, step := range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		change := run.Lineage.Change(step.Program)
		gist := change.Gist()
		out.Steps = append(out.Steps, stepJSON(step, &change, gist))
		rows = append(rows, stepRow(step, gist))
	}
	timeline := [][]text.Line{text.Cells(theme.Muted, "", "new best", "id", "score", "over the last", "")}
	for _, p := range target.Start.Leaders {
		if !p.NewBest {
			continue
		}
		gain, note := run.Lineage.Advantage(p, p.BestBefore), ""
		if p.WithinNoise() {
			note = "within evaluator noise"
		}
		out.NewBests = append(out.NewBests, newBestOutput{p.ID, optional(p.Iteration), number(p.Score), number(gain), p.WithinNoise()})
		row := append([]text.Line{{words.Mark(p)}}, text.Cells(theme.Plain, p.Label(), p.ShortID(), format.Score(p.Score))...)
		timeline = append(timeline, append(row, words.Gain(gain), text.New(theme.Warn, note)))
	}
	if asJSON {
		return printJSON(a, out)
	}
	title := fmt.Sprintf("%s to %s: %s %s in %s", steps[0].Label(), target.Label(), out.ScoreMetric, format.Gain(total), format.Plural(len(steps)-1, "step"))
	a.print(text.New(theme.Bold, title).Then(", ", optionalLine(model.StartName(target.Start))))
	if leaders := target.Start.Leaders; !steps[0].Seed() && len(leaders) > 0 {
		a.print(text.New(theme.Warn, "The ancestry before these steps is lost, so the shares leave out the rest of the way from "+format.Score(leaders[0].Score)+"."))
	}
	for _, line := range text.Columns("lllrrrr", rows) {
		a.print(line.Clip(a.width(1 << 16)))
	}
	if slices.ContainsFunc(steps, func(s lineage.Step) bool { return s.Outcome == lineage.NotCompared && !math.IsNaN(s.Progress) }) {
		a.print(text.New(theme.Muted, "Where a parent has no score, the gain is over the last ancestor that has one."))
	}
	if len(timeline) > 1 {
		a.print(append([]text.Line{nil}, text.Columns("lllrr", timeline)...)...)
	}
	return nil
}

func optionalLine(s string) text.Line {
	if s == "" {
		return nil
	}
	return text.New(theme.Plain, s)
}

func stepRow(step lineage.Step, gist lineage.Gist) []text.Line {
	row := append([]text.Line{{words.Mark(step.Program)}}, text.Cells(theme.Plain, step.Label(), step.ShortID(), format.Score(step.Score))...)
	if step.Migrant || step.Parent == nil {
		return append(row, nil, nil, nil, words.Remark(step.Program))
	}
	return append(row, words.Gain(step.Progress), text.New(theme.Plain, format.Percent(step.Share)), words.Lines(gist), words.Reason(step.Program, gist))
}
