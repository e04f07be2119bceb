package cli

import (
	"context"

	"github.com/spf13/cobra"

	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/ideas"
	"evoscope/model/lineage"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/summary"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

type ideasOutput struct {
	Run       string           `json:"run"`
	Start     jsonout.Optional `json:"start"`
	Ideas     []ideaOutput     `json:"ideas"`
	Tries     int              `json:"tries"`
	Ungrouped int              `json:"ungrouped"`
	Unchanged int              `json:"unchanged"`
	Textless  int              `json:"without_text"`
}

type ideaOutput struct {
	Name     string           `json:"name"`
	Tuning   bool             `json:"tuning"`
	Tries    int              `json:"tries"`
	Improved int              `json:"improved"`
	Failed   int              `json:"failed"`
	Rejected int              `json:"rejected"`
	Cause    *string          `json:"cause"`
	NewBests int              `json:"new_bests"`
	Gain     jsonout.Number   `json:"gain"`
	Dollars  jsonout.Number   `json:"dollars"`
	First    jsonout.Optional `json:"first_iteration"`
	Last     jsonout.Optional `json:"last_iteration"`
	InBest   *bool            `json:"in_best"`
	CameBack bool             `json:"came_back"`
	Islands  []int            `json:"islands"`
	// Programs are the ids of the tries that gave one, and Proposals those of the others.
	Programs  []string `json:"programs"`
	Proposals []string `json:"proposals"`
}

func (a *app) ideasCommand() *cobra.Command {
	var where string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "ideas PATH",
		Short: "Group a run's tries by idea, and say how each idea fared",
		Long: `Group a run's tries by idea, the most tried first, and say how each idea fared.

Ideas are inferred, with no model, from the names that each edit adds and from the model's words for it.`,
		Example: "  evoscope ideas out\n  evoscope ideas out --where island=2",
		Args:    needs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := a.loadOne(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return a.printIdeas(cmd.Context(), run, where, asJSON)
		},
	}
	cmd.Flags().StringVar(&where, "where", "", "count only the tries that pass this `FILTER`, such as island=2 or model=NAME")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) printIdeas(ctx context.Context, run *model.Run, where string, asJSON bool) error {
	if run.Lineage == nil {
		return usagef("%s evolves no programs, so it has no ideas to group", run.Path)
	}
	start, err := a.startOf(run, false)
	if err != nil {
		return err
	}
	filter, err := run.Lineage.ParseFilter(where)
	if err != nil {
		return usagef("--where: %w", err)
	}
	grouping, err := a.findIdeas(ctx, start)
	if err != nil {
		return err
	}
	ledger := grouping.Ledger(filter)
	switch {
	case asJSON:
		return printJSON(a, ideasJSON(run.Path, start, ledger))
	case len(ledger.Entries) == 0:
		a.print(text.New(theme.Plain, words.NoIdeas(ledger)))
		return nil
	}
	title := text.New(theme.Bold, format.Plural(len(ledger.Entries), "idea"))
	a.print(title.Then(", ", optionalLine(model.StartName(start))).Then("; ", optionalLine(words.Ungrouped(ledger))))
	width := a.width(1 << 16)
	for _, line := range text.Columns(words.IdeaTable(ledger.Entries, width)) {
		a.print(line.Clip(width))
	}
	a.print(text.New(theme.Muted, words.IdeaLegend(ledger.Entries)))
	return nil
}

// findIdeas reads every text of a start, and shows how far it has come.
func (a *app) findIdeas(ctx context.Context, start *lineage.Start) (ideas.Grouping, error) {
	bar := a.newProgress("grouping")
	defer bar.clear()
	finder := ideas.Finder{Progress: bar.set}
	grouping := finder.Plan(start)(ctx)
	return grouping, ctx.Err()
}

func ideasJSON(path string, start *lineage.Start, ledger ideas.Ledger) ideasOutput {
	out := ideasOutput{
		Run: path, Start: summary.StartNumber(start.Number), Ideas: []ideaOutput{},
		Tries: ledger.Tries, Ungrouped: ledger.Ungrouped, Unchanged: ledger.Unchanged, Textless: ledger.Textless,
	}
	for _, e := range ledger.Entries {
		idea := ideaOutput{
			Name: e.Name, Tuning: e.Tuning, Tries: len(e.Tries), Improved: e.Improved, Failed: e.Failed, Rejected: e.Rejected,
			Cause: jsonout.OrNull(e.Cause), NewBests: e.NewBests, Gain: jsonout.Number(e.Gain), Dollars: jsonout.Number(e.Dollars),
			First: jsonout.Optional(e.First), Last: jsonout.Optional(e.Last), CameBack: e.CameBack,
			Islands: append([]int{}, e.Islands...), Programs: []string{}, Proposals: []string{},
		}
		if e.InBest != ideas.Untold {
			idea.InBest = new(e.InBest == ideas.Present)
		}
		for _, try := range e.Tries {
			if try.Lost == nil {
				idea.Programs = append(idea.Programs, try.ID)
			} else {
				idea.Proposals = append(idea.Proposals, try.ID)
			}
		}
		out.Ideas = append(out.Ideas, idea)
	}
	return out
}
