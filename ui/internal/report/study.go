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
	return report
}

func studyAlerts(study *Study) []Alert {
	var crashes []string
	for _, branch := range study.Branches {
		if branch.Crashes > 0 {
			crashes = append(crashes, fmt.Sprintf("b%d crashed on %d of %d", branch.Number, branch.Crashes, study.Files))
		}
	}
	return raised(Alert{BranchCrashed, Error, strings.Join(crashes, ", ")})
}
