package report

import (
	"strings"

	"evoscope/model"
	"evoscope/model/lineage"
	"evoscope/model/series"
)

// Evolution is the report on one start of a run that evolves programs, or on all its starts.
type Evolution struct {
	// Start counts from 1, and is 0 for all together. StartName is "" if there is only one.
	Start     int
	StartName string

	Programs, Iteration int
	Score               Score
	// Each of these is nil if there is none. CurrentBest is the one that the run goes on with, which
	// is Best unless a resume left that behind. RecordedBest is the run's own choice, if that is another.
	Best, CurrentBest, RecordedBest, BestOfAll *Program

	EvolutionDetails
}

// EvolutionDetails are set only in a Summary.
type EvolutionDetails struct {
	// Stubs counts the programs that are known only as parents.
	Stubs  int
	Starts []Start
	// Resumed is true if iteration numbers may repeat, and Logged if failed iterations are known.
	Resumed, Logged bool

	Iterations, FailedIterations, Rejected int
	Breakdown                              []lineage.Share
	Failures                               []lineage.Cause
	Noise                                  lineage.Noise

	// BestSoFar is the score by iteration. It is empty for all starts together.
	BestSoFar *series.Series
	// FirstScore is that of the first program that had one.
	FirstScore float64
	NewBests   int
	// NotAdmitted counts the children that worked, and that the producer would still not take as its best.
	NotAdmitted int

	Payoff Payoff
	// Scratchpad is the latest notes that the run's own model wrote on it.
	Scratchpad []lineage.Artifact
}

// Score says what ranks the programs.
type Score struct {
	Metric string
	// MeanOf lists the metrics of which the best's score is the mean, if it is one.
	MeanOf []string
	// Chosen is true if the user chose the metric or its direction.
	Chosen, Minimize, Provisional bool
}

// String describes the score in full, such as "mean of a, b, lower is better".
func (s Score) String() string {
	if len(s.MeanOf) > 0 && !s.Provisional {
		return "mean of " + strings.Join(s.MeanOf, ", ") + s.direction()
	}
	return s.Name()
}

// Name describes the score briefly.
func (s Score) Name() string {
	if s.Metric == lineage.MeanScore {
		return "mean of metrics" + s.direction()
	}
	return s.Metric + s.direction()
}

func (s Score) direction() string {
	if s.Minimize {
		return ", lower is better"
	}
	return ""
}

// Program is one that a report names.
type Program struct {
	ID, Label        string
	Score            float64
	Iteration, Start int
	Abandoned        bool

	program *lineage.Program
}

// Ancestry returns the ids from the program's root to itself.
func (p *Program) Ancestry() []string {
	var ids []string
	for _, ancestor := range p.program.Ancestry() {
		ids = append(ids, ancestor.ID)
	}
	return ids
}

// Start is one launch from a seed, with its resumes.
type Start struct {
	Seed, Best *Program
	Programs   int
}

func programOf(p *lineage.Program) *Program {
	if p == nil {
		return nil
	}
	return &Program{ID: p.ID, Label: p.Label(), Score: p.Score, Iteration: p.Iteration, Start: p.Start.Number, Abandoned: p.Abandoned, program: p}
}

// ScoreOf says what ranks the programs of a start.
func ScoreOf(start *lineage.Start) Score {
	run := start.Run()
	score := Score{
		Metric:      start.ScoreMetric(),
		Chosen:      run.Chosen() != lineage.Ranking{},
		Minimize:    start.Ranking().Minimize,
		Provisional: start.Provisional(),
	}
	if best := start.Best(); best != nil {
		score.MeanOf = run.MeanOf(best)
	}
	return score
}

func evolutionOf(start *lineage.Start) *Evolution {
	return &Evolution{
		Start:        start.Number,
		StartName:    model.StartName(start),
		Programs:     len(start.Programs),
		Iteration:    start.Iteration(),
		Score:        ScoreOf(start),
		Best:         programOf(start.Best()),
		CurrentBest:  programOf(start.CurrentBest()),
		RecordedBest: programOf(start.RecordedBest()),
		BestOfAll:    programOf(start.Run().All.Best()),
	}
}

func (e *Evolution) addDetails(start *lineage.Start) {
	e.EvolutionDetails = EvolutionDetails{
		Resumed:          start.Number > 0 && start.Resumed(),
		Logged:           start.Logged(),
		Iterations:       start.Iterations(),
		FailedIterations: start.Failed(),
		Rejected:         start.Rejected(),
		Breakdown:        start.Breakdown(),
		Failures:         start.Causes(),
		Noise:            start.Noise(),
		BestSoFar:        new(series.Series),
		Scratchpad:       start.Run().Scratchpad(),
		Payoff:           payoffOf(start),
	}
	for _, s := range start.Run().Starts {
		e.Starts = append(e.Starts, Start{Seed: programOf(s.Seed), Best: programOf(s.Best()), Programs: len(s.Programs)})
	}
	for _, p := range start.Programs {
		if p.Stub() {
			e.Stubs++
		}
		if p.NewBest && !p.Abandoned {
			e.NewBests++
		}
		if p.Transition() && !p.Failed() && p.Detail().Unranked != "" {
			e.NotAdmitted++
		}
	}
	if start.Number > 0 && e.Best != nil && (e.NewBests > 0 || start.Leaders[0].Seed()) {
		e.BestSoFar = model.BestPanel(start, lineage.Unknown).Series
		e.FirstScore = start.Leaders[0].Score
	}
}
