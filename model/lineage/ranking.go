package lineage

import "slices"

// Ranking chooses what makes a program good. The zero value is the run's own score, higher first.
type Ranking struct {
	Metric   string
	Minimize bool
	// Maximize is only for overruling a producer that says lower is better.
	Maximize bool
}

func (r Ranking) sign() float64 {
	if r.Minimize {
		return -1
	}
	return 1
}

// Ranking returns the ranking in use.
func (r *Run) Ranking() Ranking { return r.ranking }

// Chosen returns the ranking that the user chose, or the zero one.
func (r *Run) Chosen() Ranking { return r.chosen }

// Rank changes the ranking, as of the next Settle.
func (r *Run) Rank(ranking Ranking) {
	r.stale = r.stale || ranking != r.chosen
	r.chosen = ranking
	r.chooseRanking()
}

// chooseRanking takes the user's choice, and where that names no metric, what the producer recorded last.
func (r *Run) chooseRanking() {
	ranking := r.chosen.over(Ranking{})
	for _, l := range r.launches {
		if l.Ranking.Metric != "" {
			ranking = r.chosen.over(l.Ranking)
		}
	}
	r.stale = r.stale || ranking != r.ranking
	r.ranking = ranking
}

// chooseObjectives takes those of the latest launch that recorded any.
func (r *Run) chooseObjectives() {
	var objectives []Ranking
	for _, l := range r.launches {
		if l.Objectives != nil {
			objectives = l.Objectives
		}
	}
	r.stale = r.stale || !slices.Equal(objectives, r.basis.objectives)
	r.basis.objectives = objectives
}

// over returns the user's choice, filled in from what a producer recorded.
func (r Ranking) over(recorded Ranking) Ranking {
	if recorded.Metric == "" || r.Metric != "" && r.Metric != recorded.Metric {
		return Ranking{Metric: r.Metric, Minimize: r.Minimize}
	}
	return Ranking{Metric: recorded.Metric, Minimize: r.Minimize || recorded.Minimize && !r.Maximize}
}

// rankStarts gives each start what its own launches recorded, and otherwise the run's ranking.
func (r *Run) rankStarts() {
	for _, s := range r.Starts {
		for _, l := range s.launches {
			if l.Ranking.Metric == "" {
				continue
			}
			own := r.chosen.over(l.Ranking)
			s.ownRanking = &own
			s.rankingAssumed = l.RankingAssumed && own.Metric == l.Ranking.Metric && !r.chosen.Minimize && !r.chosen.Maximize
		}
	}
}

// Ranking returns the one in use for a start, which may aim at another score than the run's last.
func (s *Start) Ranking() Ranking {
	if s.ownRanking != nil {
		return *s.ownRanking
	}
	return s.run.ranking
}

// RankingAssumed reports whether its score and direction rest on too little to be sure.
func (s *Start) RankingAssumed() bool { return s.rankingAssumed }

// minimises reports whether a lower score is better for a program, which may not have its start yet.
func (r *Run) minimises(p *Program) bool {
	if p.Start != nil && p.Start.ownRanking != nil {
		return p.Start.ownRanking.Minimize
	}
	return r.ranking.Minimize
}
