// Package compare tells runs apart by their settings, and groups those that belong together.
package compare

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"evoscope/model"
	"evoscope/model/jsontree"
)

// unset is the value of a setting that a run does not have.
const unset = "(unset)"

// fewSettings is how many a label lists in full.
const fewSettings = 3

// Table holds the settings of some runs.
type Table struct {
	read       map[*model.Run]*settings
	labels     map[*model.Run]string
	incidental incidentals
}

// settings are those of one run, less the incidental ones.
type settings struct {
	source  *jsontree.Value // the first of those that they were read from
	name    string
	values  map[string]string
	seedKey string // "" until it is needed
}

func sourceOf(config jsontree.Value) *jsontree.Value {
	if len(config.Items) == 0 {
		return nil
	}
	return &config.Items[0]
}

// New reads the runs' settings.
func New(runs []*model.Run) *Table {
	t := &Table{incidental: incidentals{}}
	t.Update(runs)
	return t
}

// Update catches up with runs that have come, gone or changed their settings, and reports whether any had.
func (t *Table) Update(runs []*model.Run) bool {
	isStale := func(run *model.Run) bool {
		old := t.read[run]
		return old == nil || old.source != sourceOf(run.Config()) || old.name != run.Name()
	}
	if len(runs) == len(t.read) && !slices.ContainsFunc(runs, isStale) {
		return false
	}
	read := make(map[*model.Run]*settings, len(runs))
	byName := map[string][]*model.Run{}
	for _, run := range runs {
		read[run] = t.read[run]
		if isStale(run) {
			read[run] = t.readSettings(run)
		}
		byName[run.Name()] = append(byName[run.Name()], run)
	}
	t.read = read
	t.labels = make(map[*model.Run]string, len(runs))
	for _, namesakes := range byName {
		t.tellApart(namesakes)
	}
	return true
}

func (t *Table) readSettings(run *model.Run) *settings {
	config := run.Config()
	leaves := config.Leaves(".")
	read := &settings{source: sourceOf(config), name: run.Name(), values: make(map[string]string, len(leaves))}
	for _, leaf := range leaves {
		if value := leaf.String(); !t.incidental.has(leaf.Key, value) {
			read.values[leaf.Key] = value
		}
	}
	return read
}

func (t *Table) valuesOf(run *model.Run) map[string]string {
	if read := t.read[run]; read != nil {
		return read.values
	}
	return nil
}

// Setting returns a run's value of a setting, or "(unset)".
func (t *Table) Setting(run *model.Run, key string) string {
	if value, ok := t.valuesOf(run)[key]; ok {
		return value
	}
	return unset
}

// Differences returns the settings in which some runs differ, seeds last.
// Runs with no settings at all are left aside.
func (t *Table) Differences(runs []*model.Run) []string {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run *model.Run) bool { return len(t.valuesOf(run)) == 0 })
	differing := map[string]bool{}
	for _, run := range runs {
		first, own := t.valuesOf(runs[0]), t.valuesOf(run)
		shared := 0
		for key, value := range own {
			other, ok := first[key]
			if ok {
				shared++
			}
			if !ok || other != value {
				differing[key] = true
			}
		}
		if shared == len(first) {
			continue
		}
		for key := range first {
			if _, ok := own[key]; !ok {
				differing[key] = true
			}
		}
	}
	var settings, seeds []string
	for _, key := range slices.Sorted(maps.Keys(differing)) {
		if isSeed(key) {
			seeds = append(seeds, key)
		} else {
			settings = append(settings, key)
		}
	}
	return append(settings, seeds...)
}

// Label returns what tells a run from others of the same name, or "" if there are none.
func (t *Table) Label(run *model.Run) string { return t.labels[run] }

// FullName returns a run's name and label.
func (t *Table) FullName(run *model.Run) string {
	return strings.TrimSpace(run.Name() + " " + t.labels[run])
}

func (t *Table) tellApart(runs []*model.Run) {
	if len(runs) < 2 {
		return
	}
	labels := t.describe(runs, t.Differences(runs))
	addPaths(runs, labels)
	for i, run := range runs {
		t.labels[run] = labels[i]
	}
}

// addPaths adds to labels that are alike what differs in their runs' paths.
func addPaths(runs []*model.Run, labels []string) {
	alike := map[string][]int{}
	for i, label := range labels {
		alike[label] = append(alike[label], i)
	}
	for label, indexes := range alike {
		if len(indexes) < 2 {
			continue
		}
		same := make([]*model.Run, len(indexes))
		for i, index := range indexes {
			same[i] = runs[index]
		}
		for i, part := range distinctPaths(same) {
			labels[indexes[i]] = strings.TrimSpace(label + " " + part)
		}
	}
}

// describe writes each run's values of as few of some keys as tell the runs apart.
func (t *Table) describe(runs []*model.Run, keys []string) []string {
	labels := make([]string, len(runs))
	distinct := 1
	for _, key := range keys {
		if len(keys) > fewSettings && distinct == len(runs) {
			break
		}
		name := lastPart(key)
		if slices.ContainsFunc(keys, func(other string) bool { return other != key && lastPart(other) == name }) {
			name = key
		}
		longer := slices.Clone(labels)
		seen := make(map[string]bool, distinct)
		for i, run := range runs {
			longer[i] = strings.TrimSpace(longer[i] + " " + name + "=" + t.Setting(run, key))
			seen[longer[i]] = true
		}
		if len(keys) <= fewSettings || len(seen) > distinct {
			labels, distinct = longer, len(seen)
		}
	}
	return labels
}

// distinctPaths returns each run's path without the start and end that all share.
func distinctPaths(runs []*model.Run) []string {
	parts := make([][]string, len(runs))
	for i, run := range runs {
		parts[i] = strings.Split(filepath.ToSlash(run.Path), "/")
	}
	shared := func(part func([]string) string) bool {
		return !slices.ContainsFunc(parts, func(p []string) bool { return len(p) < 2 || part(p) != part(parts[0]) })
	}
	for shared(func(p []string) string { return p[0] }) {
		for i := range parts {
			parts[i] = parts[i][1:]
		}
	}
	for shared(func(p []string) string { return p[len(p)-1] }) {
		for i := range parts {
			parts[i] = parts[i][:len(parts[i])-1]
		}
	}
	paths := make([]string, len(runs))
	for i, p := range parts {
		paths[i] = strings.Join(p, "/")
	}
	return paths
}
