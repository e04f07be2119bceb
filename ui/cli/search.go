package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"evoscope/model"
	"evoscope/model/lineage"
	"evoscope/model/pattern"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

type searchOutput struct {
	Run  string      `json:"run"`
	Hits []hitOutput `json:"hits"`
}

type hitOutput struct {
	ID        string           `json:"id"`
	Iteration jsonout.Optional `json:"iteration"`
	Score     jsonout.Number   `json:"score"`
	Part      string           `json:"part"`
	Line      int              `json:"line"`
	Text      string           `json:"text"`
	Matches   int              `json:"matches"`
}

func (a *app) searchCommand() *cobra.Command {
	var in string
	var asJSON, fixed bool
	cmd := &cobra.Command{
		Use:   "search PATH PATTERN",
		Short: "Find text in code, prompts, responses and artifacts, earliest first",
		Long: `Find text in a run, earliest first: one line for each text that has it.

PATTERN matches as plain text and as a regular expression. It ignores case unless it has a capital.`,
		Example: "  evoscope search out 'anneal|restart' --in code,response",
		Args:    needs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			parts, partsErr := pattern.ParseParts(in)
			query, queryErr := pattern.Compile(args[1], fixed)
			if err := errors.Join(partsErr, queryErr); err != nil {
				return usageError{err}
			}
			run, err := a.loadOne(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return a.search(cmd.Context(), run, query, parts, asJSON)
		},
	}
	cmd.Flags().StringVar(&in, "in", "code,prompt,response,artifacts", "the `PARTS` to search")
	cmd.Flags().BoolVarP(&fixed, "fixed", "F", false, "take PATTERN as plain text only")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	complete(cmd, "in", "code", "prompt", "response", "artifacts")
	return cmd
}

func (a *app) search(ctx context.Context, run *model.Run, query *pattern.Pattern, in pattern.Parts, asJSON bool) error {
	var start *lineage.Start
	if run.Lineage != nil {
		var err error
		if start, err = a.startOf(run, true); err != nil {
			return err
		}
	}
	out, found := searchOutput{Run: run.Path, Hits: []hitOutput{}}, false
	subjects, bar := run.Subjects(start), a.newProgress("searching")
	defer bar.clear()
	for result := range model.Search(ctx, subjects, query, in) {
		if bar.set(float64(result.Done) / float64(len(subjects))); result.Err != nil {
			bar.clear()
			a.say("warning: " + result.Err.Error())
		}
		for _, hit := range result.Hits {
			if found = true; asJSON {
				out.Hits = append(out.Hits, hitOutput{result.ID(), jsonout.Optional(result.Step()), jsonout.Number(result.Score()), hit.Part, hit.Line, hit.Excerpt, hit.Count})
				continue
			}
			bar.clear()
			line := text.New(theme.Plain, fmt.Sprintf("%-8s ", result.Label())).Add(theme.Muted, result.ID()+" ")
			if run.Study != nil {
				line = text.New(theme.Plain, result.ID()+" ")
			}
			a.print(append(line.Add(theme.Accent, fmt.Sprintf("%s:%d: ", hit.Part, hit.Line)),
				text.New(theme.Plain, hit.Excerpt).Paint(query.Find(hit.Excerpt, -1), theme.OnMatch)...))
			if err := a.out.Flush(); err != nil {
				return err
			}
		}
	}
	err := ctx.Err()
	if bar.clear(); asJSON && err == nil {
		err = printJSON(a, out)
	}
	if err == nil && !found {
		return fmt.Errorf("nothing matches %q", query.Text)
	}
	return err
}
