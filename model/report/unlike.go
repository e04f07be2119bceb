package report

import (
	"path/filepath"
	"slices"
	"strings"

	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/lineage"
)

// splitByEvaluator divides a task whose evolution runs turn out to be scored on different things, if that leaves some to compare.
func splitByEvaluator(task compare.Task, selection model.Selection) []compare.Task {
	if whyUnlike(task.Runs, selection) == "" {
		return []compare.Task{task}
	}
	var parts []compare.Task
	for _, group := range task.Groups {
		i := slices.IndexFunc(parts, func(part compare.Task) bool { return whyUnlike(slices.Concat(part.Runs, group.Runs), selection) == "" })
		if i < 0 {
			i = len(parts)
			parts = append(parts, compare.Task{Keys: task.Keys})
		}
		parts[i].Runs = append(parts[i].Runs, group.Runs...)
		parts[i].Groups = append(parts[i].Groups, group)
	}
	if len(parts) == len(task.Groups) {
		return []compare.Task{task}
	}
	whole := compare.CommonFolder(task.Runs)
	for i := range parts {
		part := &parts[i]
		folder, err := filepath.Rel(whole, compare.CommonFolder(part.Runs))
		if err != nil || folder == "." {
			folder = "like " + part.Runs[0].Name()
		}
		part.Name = strings.TrimSpace(task.Name + " " + filepath.ToSlash(folder))
		for g, group := range part.Groups {
			part.Groups[g].Label = strings.TrimPrefix(group.Label, filepath.ToSlash(folder)+"/")
		}
	}
	return parts
}

// whyUnlike says what shows that the scores of some evolution runs measure different things, or returns "".
func whyUnlike(runs []*model.Run, selection model.Selection) string {
	var starts []*lineage.Start
	scores := map[string]bool{}
	examples := map[int]bool{}
	folders := map[string]bool{}
	for _, run := range runs {
		if run.Lineage == nil {
			continue
		}
		start := startOf(run, selection)
		if len(start.Programs) == 0 { // it could not be read, or has not begun, and so shows nothing
			continue
		}
		starts = append(starts, start)
		scores[ScoreOf(start).String()] = true
		if best := start.Best(); best != nil && len(best.Detail().Examples) > 0 {
			examples[len(best.Detail().Examples)] = true
		}
		folders[filepath.Clean(run.Path)] = true
	}
	switch {
	case len(scores) > 1:
		return "their scores are different metrics"
	case !shareAMetric(starts):
		return "their evaluators report different metrics"
	case len(examples) > 1:
		return "they are scored on different sets of examples"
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
