package cli

import (
	"context"
	"slices"
	"strings"

	"evoscope/model"
	"evoscope/model/rounds"
	"evoscope/model/secret"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

type attemptsOutput struct {
	Run     string          `json:"run"`
	Steps   []attemptOutput `json:"steps"`
	Crashes []crashOutput   `json:"crashed_branches"`
}

type attemptOutput struct {
	ID       string  `json:"id"`
	ParentID *string `json:"parent_id"`
	Problem  int     `json:"problem"`
	Pass     int     `json:"pass"`
	Branch   *string `json:"branch"`
	Round    int     `json:"round"`
	Answer   *string `json:"answer"`
	Correct  bool    `json:"correct"`
	Verdict  *string `json:"verdict"`
	Accepts  int     `json:"accepts"`
	Rejects  int     `json:"rejects"`
	// Saw has an inferred id, or null, for each entry of the attempt's memory.
	Saw []*string `json:"saw"`
}

type crashOutput struct {
	ID    string `json:"id"`
	Error string `json:"error"`
}

func attemptJSON(a *rounds.Attempt, seen []rounds.Recollection) attemptOutput {
	out := attemptOutput{
		ID: a.ID(), Problem: a.Branch.Problem.Index, Pass: a.Branch.Problem.Pass, Branch: jsonout.OrNull(a.Branch.ID), Round: a.Round,
		Answer: jsonout.OrNull(secret.MaskCode(a.Answer)), Correct: a.Correct, Accepts: a.Accepts, Rejects: a.Rejects, Saw: make([]*string, len(seen)),
	}
	if a.Parent != nil {
		out.ParentID = jsonout.OrNull(a.Parent.ID())
	}
	if a.Verdict != rounds.Unverified {
		out.Verdict = jsonout.OrNull(a.Verdict.String())
	}
	for i, memory := range seen {
		if memory.Attempt != nil {
			out.Saw[i] = jsonout.OrNull(memory.Attempt.ID())
		}
	}
	return out
}

// printAttempts is the lineage command for AlphaApollo: one attempt with the rounds before it, or all that a name covers.
func (a *app) printAttempts(ctx context.Context, run *model.Run, name string, asJSON bool) error {
	chosen := run.Study.Attempts()
	if name == "best" {
		name = ""
	} else {
		var err error
		if chosen, err = findAttempts(run.Study, name); err != nil {
			return err
		}
	}
	for len(chosen) > 0 && chosen[0].Parent != nil {
		chosen = slices.Insert(chosen, 0, chosen[0].Parent)
	}
	out := attemptsOutput{Run: run.Path, Steps: []attemptOutput{}, Crashes: []crashOutput{}}
	for _, problem := range run.Study.Problems {
		var rows [][]text.Line
		var memories map[rounds.Place][]rounds.Recollection
		for _, branch := range problem.Branches {
			if branch.Error != "" && (name == "" || strings.HasPrefix(branch.Key()+"-", name+"-")) {
				out.Crashes = append(out.Crashes, crashOutput{branch.Key(), branch.Error})
				rows = append(rows, []text.Line{text.New(theme.Plain, branch.Key()), text.New(theme.Bad, "crashed: "+text.OneLine(branch.Error))})
			}
			for ; len(chosen) > 0 && chosen[0].Branch == branch; chosen = chosen[1:] {
				if err := ctx.Err(); err != nil {
					return err
				}
				if memories == nil {
					var err error
					if memories, err = problem.Memories(); err != nil {
						return err
					}
				}
				attempt, seen := chosen[0], memories[chosen[0].Place()]
				out.Steps = append(out.Steps, attemptJSON(attempt, seen))
				rows = append(rows, []text.Line{
					text.New(theme.Plain, attempt.ID()), words.AttemptMark(attempt)[:1], text.New(theme.Plain, secret.MaskCode(words.Answer(attempt))).Clip(30),
					words.Votes(attempt), text.New(theme.Muted, words.Memory(seen, " (inferred)")),
				})
			}
		}
		if len(rows) > 0 && !asJSON {
			title := text.New(theme.Bold, problem.ID()).Add(theme.Plain, "  truth "+text.OneLine(problem.Truth)+"  ").Add(theme.Muted, text.OneLine(secret.MaskCode(problem.Question)))
			a.print(append([]text.Line{title.Clip(a.width(160))}, append(text.Columns("", rows), nil)...)...)
		}
	}
	if asJSON {
		return printJSON(a, out)
	}
	return nil
}
