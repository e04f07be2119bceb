package report

import (
	"fmt"
	"strings"

	"evoscope/model/jsontree"
	"evoscope/model/rounds"
)

// Study is the report on attempts at problems.
type Study struct {
	rounds.Tally
	// Files counts each problem once for each pass.
	Files    int
	Branches []Branch
	// Submitted counts the answers that the run chose among its branches, where it records them.
	Submitted, SubmittedCorrect int
	// Settings are set only in a Summary.
	Settings []jsontree.Value
}

// Branch is one model's part of a study.
type Branch struct {
	rounds.BranchInfo
	rounds.Tally
}

func studyOf(study *rounds.Study) *Study {
	report := &Study{Tally: study.Tally(""), Files: len(study.Problems)}
	for _, branch := range study.Branches() {
		report.Branches = append(report.Branches, Branch{branch, study.Tally(branch.ID)})
	}
	for _, problem := range study.Problems {
		if problem.HasSubmitted {
			report.Submitted++
		}
		if problem.SubmittedCorrect {
			report.SubmittedCorrect++
		}
	}
	return report
}

// SubmittedAccuracy returns the share of submitted answers that were right, or NaN.
func (s *Study) SubmittedAccuracy() float64 {
	return float64(s.SubmittedCorrect) / float64(s.Submitted)
}

// LastRound returns the branch's last round. It has no attempts if the branch never made one.
func (b Branch) LastRound() rounds.Round {
	if len(b.Rounds) == 0 {
		return rounds.Round{}
	}
	return b.Rounds[len(b.Rounds)-1]
}

func studyAlerts(study *Study) []Alert {
	var crashes []string
	for _, branch := range study.Branches {
		if branch.Crashes > 0 {
			crashes = append(crashes, fmt.Sprintf("b%d crashed on %d of %d", branch.Number, branch.Crashes, study.Files))
		}
	}
	return raised(BranchCrashed.raise(Error, strings.Join(crashes, ", ")))
}
