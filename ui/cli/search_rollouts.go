package cli

import (
	"context"
	"fmt"

	"evoscope/charts"
	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/pattern"
	"evoscope/model/rollouts"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

type rolloutSearchOutput struct {
	Run    string              `json:"run"`
	Hits   []rolloutHitOutput  `json:"hits"`
	ByStep []stepMatchesOutput `json:"by_step"`
}

type rolloutHitOutput struct {
	ID        string         `json:"id"`
	Iteration int            `json:"iteration"`
	Split     string         `json:"split"`
	Score     jsonout.Number `json:"score"`
	Part      string         `json:"part"`
	Line      int            `json:"line"`
	Text      string         `json:"text"`
	Matches   int            `json:"matches"`
}

type stepMatchesOutput struct {
	Step       int            `json:"step"`
	Split      string         `json:"split"`
	Samples    int            `json:"samples"`
	Matches    int            `json:"matches"`
	MeanReward jsonout.Number `json:"mean_reward"`
}

// searchRollouts prints the hits, earliest first, and then how their share changed.
func (a *app) searchRollouts(ctx context.Context, run *model.Run, query *pattern.Pattern, in pattern.Parts, asJSON bool) error {
	out := rolloutSearchOutput{Run: run.Path, Hits: []rolloutHitOutput{}, ByStep: []stepMatchesOutput{}}
	bySplit := map[string][]rollouts.Searched{}
	steps, found := run.Rollouts.Steps(), false
	bar := a.newProgress("searching")
	defer bar.clear()
	for result := range rollouts.Search(ctx, steps, query, in) {
		step := result.Step
		if result.Err != nil {
			bar.clear()
			a.say("warning: " + result.Err.Error() + "; " + format.Plural(result.Unread, "sample") + " not searched")
		}
		found = found || len(result.Matches) > 0
		bySplit[step.Split] = append(bySplit[step.Split], result)
		out.ByStep = append(out.ByStep, stepMatchesOutput{step.Number, step.Split, len(step.Rollouts), len(result.Matches), jsonout.Number(step.Mean())})
		if asJSON {
			out.Hits = appendRolloutHits(out.Hits, result.Matches)
		} else if len(result.Matches) > 0 {
			bar.clear()
			a.printRolloutHits(result.Matches, query)
			if err := a.out.Flush(); err != nil {
				return err
			}
		}
		bar.set(float64(len(out.ByStep)) / float64(len(steps)))
	}
	bar.clear()
	err := ctx.Err()
	if err == nil && asJSON {
		err = printJSON(a, out)
	}
	if err == nil && !found {
		return fmt.Errorf("nothing matches %q", query.Text)
	}
	if err == nil && !asJSON {
		for _, split := range run.Rollouts.Splits() {
			a.sayShares(bySplit[split.Name])
		}
	}
	return err
}

func appendRolloutHits(hits []rolloutHitOutput, matches []rollouts.Match) []rolloutHitOutput {
	for _, m := range matches {
		for _, hit := range m.Hits {
			hits = append(hits, rolloutHitOutput{m.ID(), m.Step, m.Split, jsonout.Number(m.Reward), hit.Part, hit.Line, hit.Excerpt, hit.Count})
		}
	}
	return hits
}

func (a *app) printRolloutHits(matches []rollouts.Match, query *pattern.Pattern) {
	for _, m := range matches {
		for _, hit := range m.Hits {
			line := text.New(theme.Plain, m.ID()).Add(theme.Muted, " reward "+format.Short(m.Reward)).Add(theme.Accent, fmt.Sprintf(" %s:%d: ", hit.Part, hit.Line))
			a.print(append(line, text.New(theme.Plain, hit.Excerpt).Paint(query.Find(hit.Excerpt, -1), theme.OnMatch)...))
		}
	}
}

// sayShares draws the share of matching samples by step, over the reward.
func (a *app) sayShares(results []rollouts.Searched) {
	const widest = 32
	var shares, rewards []float64
	matches, samples, since := 0, 0, ""
	for _, result := range results {
		if matches == 0 && len(result.Matches) > 0 && len(results) > 1 {
			since = ", the first at step " + format.Count(result.Step.Number)
		}
		matches += len(result.Matches)
		samples += len(result.Step.Rollouts)
		shares = append(shares, result.Share())
		rewards = append(rewards, result.Step.Mean())
	}
	a.say(results[0].Step.Split + ": " + format.Count(matches) + " of " + format.Plural(samples, "sample") + " match" + since)
	if last := len(results) - 1; last > 0 && matches > 0 {
		width := min(len(results), widest)
		a.say("share  " + charts.Sparkline(shares, width, a.ascii) + "  " + format.Percent(shares[0]) + " to " + format.Percent(shares[last]))
		a.say("reward " + charts.Sparkline(rewards, width, a.ascii) + "  " + format.Short(rewards[0]) + " to " + format.Short(rewards[last]))
	}
}
