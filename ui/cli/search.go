package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evoscope/model"
	"evoscope/model/lineage"
	"evoscope/model/pattern"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

type searchOutput struct {
	Run  string      `json:"run"`
	Hits []hitOutput `json:"hits"`
	// Outcomes counts the tries that have a hit, each once.
	Outcomes map[string]int `json:"outcomes"`
}

type hitOutput struct {
	ID        string           `json:"id"`
	Iteration jsonout.Optional `json:"iteration"`
	Score     jsonout.Number   `json:"score"`
	Start     jsonout.Optional `json:"start"`
	Outcome   *string          `json:"outcome"`
	Part      string           `json:"part"`
	Line      int              `json:"line"`
	Text      string           `json:"text"`
	Matches   int              `json:"matches"`
}

func (a *app) searchCommand() *cobra.Command {
	var in, where string
	var asJSON, fixed bool
	cmd := &cobra.Command{
		Use:   "search PATH PATTERN",
		Short: "Find text in code, prompts, responses and artifacts, earliest first",
		Long: `Find text in a run, earliest first: one line for each text that has it, with its score
and outcome. Rejected and failed proposals are searched too. The totals go to standard error.

PATTERN matches as plain text and as a regular expression. It ignores case unless it has a capital.`,
		Example: "  evoscope search out 'anneal|restart' --in code,response\n  evoscope search out numba --where 'island=2 !failed'",
		Args:    needs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			parts, partsErr := pattern.ParseParts(in)
			query, queryErr := pattern.Compile(args[1], fixed)
			if err := errors.Join(partsErr, queryErr); err != nil {
				return usageError{err}
			}
			a.sought = query
			run, err := a.loadWithText(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if run.Rollouts != nil && where != "" {
				return usagef("--where chooses among programs, and %s has rollouts", run.Path)
			}
			if run.Rollouts != nil {
				return a.searchRollouts(cmd.Context(), run, query, parts, asJSON)
			}
			subjects, err := a.subjectsOf(run, where)
			if err != nil {
				return err
			}
			return a.search(cmd.Context(), run, subjects, query, parts, asJSON)
		},
	}
	cmd.Flags().StringVar(&in, "in", "code,prompt,response,artifacts", "the `PARTS` to search")
	cmd.Flags().StringVar(&where, "where", "", "search only the programs that pass this `FILTER`, such as improved or island=2")
	cmd.Flags().BoolVarP(&fixed, "fixed", "F", false, "take PATTERN as plain text only")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	complete(cmd, "in", "code", "prompt", "response", "artifacts")
	return cmd
}

func (a *app) subjectsOf(run *model.Run, where string) ([]model.Subject, error) {
	if run.Lineage == nil && where != "" {
		return nil, usagef("--where filters programs, and %s has none", run.Path)
	}
	if run.Lineage == nil {
		return run.Subjects(nil), nil
	}
	start, err := a.startOf(run, true)
	if err != nil {
		return nil, err
	}
	filter, err := run.Lineage.ParseFilter(where)
	if err != nil {
		return nil, usagef("--where: %w", err)
	}
	return model.Passing(run.Subjects(start), filter), nil
}

func (a *app) search(ctx context.Context, run *model.Run, subjects []model.Subject, query *pattern.Pattern, in pattern.Parts, asJSON bool) error {
	out := searchOutput{Run: run.Path, Hits: []hitOutput{}, Outcomes: map[string]int{}}
	var tally model.Tally
	bar := a.newProgress("searching")
	defer bar.clear()
	for found := range model.Search(ctx, subjects, query, in) {
		bar.set(float64(found.Done) / float64(len(subjects)))
		if found.Err != nil {
			bar.clear()
			a.say("warning: " + found.Err.Error())
		}
		if len(found.Hits) == 0 {
			continue
		}
		tally.Add(found.Subject)
		if asJSON {
			out.Hits = append(out.Hits, hitsJSON(found)...)
			continue
		}
		bar.clear()
		a.printHits(found, query)
		if err := a.out.Flush(); err != nil {
			return err
		}
	}
	bar.clear()
	if err := ctx.Err(); err != nil {
		return err
	}
	if asJSON {
		for outcome, count := range tally.Outcomes {
			out.Outcomes[jsonName(outcome)] = count
		}
		if err := printJSON(a, out); err != nil {
			return err
		}
	} else if tally.Tries > 0 {
		a.say("found in " + words.Tries(tally.Tries) + ": " + words.Tallied(tally))
	}
	if tally.Subjects == 0 {
		return fmt.Errorf("nothing matches %q", query.Text)
	}
	return nil
}

func jsonName(outcome string) string { return strings.ReplaceAll(outcome, " ", "_") }

func hitsJSON(found model.Found) (hits []hitOutput) {
	start := lineage.Unknown
	if found.Program != nil {
		start = found.Program.Start.Number
	}
	for _, hit := range found.Hits {
		hits = append(hits, hitOutput{
			ID: found.ID(), Iteration: jsonout.Optional(found.Step()), Score: jsonout.Number(found.Score()),
			Start: jsonout.Optional(start), Outcome: jsonout.OrNull(jsonName(found.Outcome())),
			Part: hit.Part, Line: hit.Line, Text: hit.Excerpt, Matches: hit.Count,
		})
	}
	return hits
}

// printHits begins each line with what a script may cut from it: the label, the id, and the part and line.
func (a *app) printHits(found model.Found, query *pattern.Pattern) {
	name := text.New(theme.Plain, found.ID()+" ")
	if found.Program != nil {
		name = text.New(theme.Plain, fmt.Sprintf("%-8s ", found.Label())).Add(theme.Muted, found.ID()+" ")
	}
	for _, hit := range found.Hits {
		line := slices.Clone(name).Add(theme.Accent, fmt.Sprintf("%s:%d: ", hit.Part, hit.Line))
		if fared := words.Fared(found.Subject); fared != nil {
			line = append(line.Add(theme.Muted, "["), fared...).Add(theme.Muted, "] ")
		}
		a.print(append(line, text.New(theme.Plain, hit.Excerpt).Paint(query.Find(hit.Excerpt, -1), theme.OnMatch)...))
	}
}
