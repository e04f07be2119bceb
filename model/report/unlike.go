package report

import (
	"path/filepath"
	"slices"

	"evoscope/model"
	"evoscope/model/lineage"
)

// whyUnlike says what shows that the scores of some evolution runs measure different things, or returns "".
func whyUnlike(runs []*model.Run, selection model.Selection) string {
	var starts []*lineage.Start
	scores := map[string]bool{}
	folders := map[string]bool{}
	for _, run := range runs {
		if run.Lineage == nil {
			continue
		}
		start, _ := selection.StartOf(run) // as in fromFiles
		starts = append(starts, start)
		scores[ScoreOf(start).String()] = true
		folders[filepath.Clean(run.Path)] = true
	}
	switch {
	case len(scores) > 1:
		return "their scores are different metrics"
	case !shareAMetric(starts):
		return "their evaluators report different metrics"
	case anyNested(folders):
		return "one lies inside another's folder, so it is at a different task"
	}
	return ""
}

// shareAMetric reports whether the runs that have metrics beside their score all have one of them in common.
func shareAMetric(starts []*lineage.Start) bool {
	var shared []string
	for _, start := range starts {
		others := slices.DeleteFunc(start.Run().MetricNames(), func(name string) bool { return name == start.ScoreMetric() })
		switch {
		case len(others) == 0:
		case shared == nil:
			shared = others
		default:
			shared = slices.DeleteFunc(shared, func(name string) bool { return !slices.Contains(others, name) })
			if len(shared) == 0 {
				return false
			}
		}
	}
	return true
}

// anyNested reports whether a run lies inside another's folder, as one does that the other's evaluator started.
func anyNested(folders map[string]bool) bool {
	for folder := range folders {
		for outer := filepath.Dir(folder); outer != folder; outer = filepath.Dir(folder) {
			if folders[outer] {
				return true
			}
			folder = outer
		}
	}
	return false
}
