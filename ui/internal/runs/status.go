package runs

import (
	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

func (v *View) report(run *model.Run) report.Report { return v.env.Report(run, v.env.Selection) }

// statusKey changes each second, and when a run comes or goes. A large sweep is too much to go through for every frame.
type statusKey struct {
	second int64
	runs   int
}

// statusFacts counts the runs that are running, and those that need a look.
func (v *View) statusFacts() []kit.Fact {
	if v.env.Loading {
		return nil
	}
	return v.statuses.Get(statusKey{v.env.Now().Unix(), len(v.workspace.Runs)}, v.countStatuses)
}

func (v *View) countStatuses() []kit.Fact {
	troubles := []report.AlertID{report.Stalled, report.HasCrashed, report.Diverged}
	counts := make([]int, len(troubles))
	running := 0
	for _, run := range v.workspace.Runs {
		r := v.report(run)
		if r.Status == report.Running {
			running++
		}
		for i, id := range troubles {
			divergedAsCompared := id == report.Diverged && v.ranking.Runs[run].Diverged.Metric != ""
			if r.Has(id) || divergedAsCompared {
				counts[i]++
			}
		}
	}
	var facts []kit.Fact
	if running > 0 {
		facts = append(facts, kit.Fact{Line: text.New(theme.Good, "● "+format.Count(running)+" running"), Rank: 1})
	}
	for i, id := range troubles {
		if counts[i] > 0 {
			facts = append(facts, kit.Fact{Line: text.New(theme.Bad|theme.Bold, "✗ "+format.Count(counts[i])+" "+string(id))})
		}
	}
	return facts
}
