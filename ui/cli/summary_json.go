package cli

import (
	"math"
	"strings"
	"time"

	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/rounds"
)

// The fields of these types are a public contract: add to them, and never rename or remove.

type summaryOutput struct {
	Runs []runOutput `json:"runs"`
	// Warnings belong to no run.
	Warnings []warningOutput `json:"warnings"`
}

type runOutput struct {
	Name     string          `json:"name"`
	Path     string          `json:"path"`
	Kind     model.Kind      `json:"kind"`
	State    model.State     `json:"state"`
	Warnings []warningOutput `json:"warnings"`
	Config   jsontree.Value  `json:"config"`
	*evolutionOutput
	*logOutput
	*studyOutput
}

type warningOutput struct {
	File    string   `json:"file"`
	Line    optional `json:"line"`
	Message string   `json:"message"`
}

type evolutionOutput struct {
	Start            optional       `json:"start"`
	Programs         int            `json:"programs"`
	FailedIterations int            `json:"failed_iterations"`
	Iteration        int            `json:"iteration"`
	ScoreMetric      string         `json:"score_metric"`
	Provisional      bool           `json:"score_provisional"`
	Best             *bestOutput    `json:"best"`
	RecordedBest     *bestOutput    `json:"recorded_best"`
	BestOfAll        *bestOutput    `json:"best_of_all_starts"`
	Starts           []startOutput  `json:"starts"`
	Breakdown        map[string]int `json:"breakdown"`
	Failures         []causeOutput  `json:"failures"`
	Noise            noiseOutput    `json:"noise"`
}

type bestOutput struct {
	ID        string   `json:"id"`
	Score     number   `json:"score"`
	Iteration optional `json:"iteration"`
	Ancestry  []string `json:"ancestry"`
}

type startOutput struct {
	Seed     *string     `json:"seed"`
	Programs int         `json:"programs"`
	Best     *bestOutput `json:"best"`
}

type causeOutput struct {
	Cause string `json:"cause"`
	Count int    `json:"count"`
}

type noiseOutput struct {
	Repeats int    `json:"repeats"`
	Spread  number `json:"spread"`
}

type logOutput struct {
	Steps   int                     `json:"steps"`
	Writes  int                     `json:"writes"`
	StepKey *string                 `json:"step_key"`
	Metrics map[string]metricOutput `json:"metrics"`
}

type metricOutput struct {
	Count int    `json:"count"`
	Last  number `json:"last"`
	Min   number `json:"min"`
	Max   number `json:"max"`
}

type studyOutput struct {
	Problems int              `json:"problems"`
	Passes   int              `json:"passes"`
	Attempts int              `json:"attempts"`
	Crashes  int              `json:"crashed_branches"`
	Rounds   []roundOutput    `json:"rounds"`
	Verifier rounds.Confusion `json:"verifier"`
}

type roundOutput struct {
	Round    int `json:"round"`
	Attempts int `json:"attempts"`
	Correct  int `json:"correct"`
}

func summaryJSON(w *model.Workspace, starts map[*model.Run]*lineage.Start) summaryOutput {
	out := summaryOutput{Warnings: warningsJSON(w.Warnings())}
	for _, run := range w.Runs {
		r := runOutput{
			Name: run.Name(), Path: run.Path, Kind: run.Kind, State: run.State(time.Now()),
			Warnings: warningsJSON(run.Warnings()), Config: run.Config(),
		}
		switch run.Kind {
		case model.OpenEvolve:
			r.evolutionOutput = evolutionJSON(starts[run])
		case model.Metrics:
			r.logOutput = logJSON(run.Log)
		case model.AlphaApollo:
			r.studyOutput = studyJSON(run.Study)
		}
		out.Runs = append(out.Runs, r)
	}
	return out
}

func warningsJSON(warnings []model.Warning) []warningOutput {
	out := make([]warningOutput, len(warnings))
	for i, w := range warnings {
		out[i] = warningOutput{w.File, optional(max(w.Line, 1)), w.Text()}
	}
	return out
}

func bestJSON(p *lineage.Program) *bestOutput {
	if p == nil {
		return nil
	}
	best := &bestOutput{ID: p.ID, Score: number(p.Score), Iteration: optional(p.Iteration)}
	for _, ancestor := range p.Ancestry() {
		best.Ancestry = append(best.Ancestry, ancestor.ID)
	}
	return best
}

// startNumber is null for all starts together.
func startNumber(start *lineage.Start) optional {
	if start.Number == 0 {
		return -1
	}
	return optional(start.Number)
}

func evolutionJSON(start *lineage.Start) *evolutionOutput {
	run := start.Run()
	out := &evolutionOutput{
		Start: startNumber(start), Programs: len(start.Programs), FailedIterations: start.Failed(), Iteration: start.Iteration(),
		ScoreMetric: run.ScoreMetric(), Provisional: run.Provisional(),
		Best: bestJSON(start.Best()), RecordedBest: bestJSON(start.RecordedBest()), BestOfAll: bestJSON(run.All.Best()),
		Starts: []startOutput{}, Breakdown: map[string]int{}, Failures: []causeOutput{}, Noise: noiseOutput{Spread: number(math.NaN())},
	}
	for _, s := range run.Starts {
		entry := startOutput{Programs: len(s.Programs), Best: bestJSON(s.Best())}
		if s.Seed != nil {
			entry.Seed = &s.Seed.ID
		}
		out.Starts = append(out.Starts, entry)
	}
	for _, share := range start.Breakdown() {
		out.Breakdown[strings.ReplaceAll(share.Name, " ", "_")] = share.Count
	}
	for _, cause := range start.Causes() {
		out.Failures = append(out.Failures, causeOutput{cause.Text, cause.Count})
	}
	if noise := start.Noise(); noise.Repeats > 0 {
		out.Noise = noiseOutput{noise.Repeats, number(noise.Spread)}
	}
	return out
}

func logJSON(log *curves.Log) *logOutput {
	out := &logOutput{Steps: log.Steps().Len(), Writes: log.Writes(), StepKey: orNull(log.StepKey), Metrics: map[string]metricOutput{}}
	for _, metric := range log.Metrics() {
		none := number(math.NaN())
		if s := metric.Series.Stats(); s.Count > 0 {
			out.Metrics[metric.Name] = metricOutput{s.Count, number(s.Last.Value), number(s.Min.Value), number(s.Max.Value)}
		} else if metric.Series.Len() > 0 {
			out.Metrics[metric.Name] = metricOutput{0, none, none, none}
		}
	}
	return out
}

func studyJSON(study *rounds.Study) *studyOutput {
	tally := study.Tally("")
	out := &studyOutput{
		Problems: tally.Problems, Passes: tally.Passes, Attempts: tally.Attempts, Crashes: tally.Crashes,
		Rounds: []roundOutput{}, Verifier: tally.Verifier,
	}
	for _, r := range tally.Rounds {
		out.Rounds = append(out.Rounds, roundOutput{r.Round, r.Attempts, r.Correct})
	}
	return out
}
