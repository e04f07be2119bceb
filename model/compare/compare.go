// Package compare tells runs apart by their settings, and groups those that belong together.
package compare

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"evoscope/model"
)

// unset is the value of a setting that a run does not have.
const unset = "(unset)"

// Ways to group, other than by one setting.
const (
	// BySeed joins runs whose settings differ only in the seed.
	BySeed = ""
	// Apart joins none.
	Apart = "\x00"
)

// Table holds the settings of some runs.
type Table struct {
	settings map[*model.Run]map[string]string
	labels   map[*model.Run]string
}

// New reads the runs' settings.
func New(runs []*model.Run) *Table {
	t := &Table{settings: map[*model.Run]map[string]string{}, labels: map[*model.Run]string{}}
	byName := map[string][]*model.Run{}
	for _, run := range runs {
		t.settings[run] = map[string]string{}
		for _, leaf := range run.Config().Leaves(".") {
			if lastPart(leaf.Key) != "output_dir" {
				t.settings[run][leaf.Key] = leaf.String()
			}
		}
		byName[run.Name()] = append(byName[run.Name()], run)
	}
	for _, namesakes := range byName {
		t.tellApart(namesakes)
	}
	return t
}

func lastPart(key string) string { return key[strings.LastIndexByte(key, '.')+1:] }

func isSeed(key string) bool {
	name := lastPart(key)
	return name == "seed" || strings.HasSuffix(name, "_seed")
}

// Setting returns a run's value of a setting, or "(unset)".
func (t *Table) Setting(run *model.Run, key string) string {
	if value, ok := t.settings[run][key]; ok {
		return value
	}
	return unset
}

// Differences returns the settings in which some runs differ, seeds last.
// Runs with no settings at all are left aside.
func (t *Table) Differences(runs []*model.Run) []string {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run *model.Run) bool { return len(t.settings[run]) == 0 })
	differing := map[string]bool{}
	for _, run := range runs {
		for _, pair := range [][2]*model.Run{{run, runs[0]}, {runs[0], run}} {
			for key, value := range t.settings[pair[0]] {
				if t.Setting(pair[1], key) != value {
					differing[key] = true
				}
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
	alike := map[string][]*model.Run{}
	for i, label := range t.describe(runs, t.Differences(runs)) {
		t.labels[runs[i]], alike[label] = label, append(alike[label], runs[i])
	}
	for label, same := range alike {
		if len(same) > 1 {
			for i, part := range distinctPaths(same) {
				t.labels[same[i]] = strings.TrimSpace(label + " " + part)
			}
		}
	}
}

// describe writes each run's values of as few of some keys as tell the runs apart.
func (t *Table) describe(runs []*model.Run, keys []string) []string {
	labels := make([]string, len(runs))
	distinct := func(labels []string) int { return len(slices.Compact(slices.Sorted(slices.Values(labels)))) }
	for _, key := range keys {
		name := lastPart(key)
		if slices.ContainsFunc(keys, func(other string) bool { return other != key && lastPart(other) == name }) {
			name = key
		}
		longer := slices.Clone(labels)
		for i, run := range runs {
			longer[i] = strings.TrimSpace(longer[i] + " " + name + "=" + t.Setting(run, key))
		}
		if len(keys) <= 3 || distinct(longer) > distinct(labels) {
			labels = longer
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

// Group is runs that are drawn as one line.
type Group struct {
	// Key stays the same whichever other runs there are.
	Key   string
	Label string
	Runs  []*model.Run
}

// Groups divides runs by a setting, BySeed or Apart, in the order of their first runs.
func (t *Table) Groups(runs []*model.Run, by string) []Group {
	var groups []Group
	index := map[string]int{}
	for _, run := range runs {
		key := t.groupKey(run, by)
		if _, ok := index[key]; !ok {
			index[key], groups = len(groups), append(groups, Group{Key: key})
		}
		groups[index[key]].Runs = append(groups[index[key]].Runs, run)
	}
	oneName := !slices.ContainsFunc(runs, func(run *model.Run) bool { return run.Name() != runs[0].Name() })
	for i := range groups {
		g := &groups[i]
		first := g.Runs[0]
		switch {
		case by != BySeed && by != Apart:
			g.Label = lastPart(by) + "=" + t.Setting(first, by)
			continue
		case len(g.Runs) == 1:
			g.Label = t.labels[first]
		default:
			g.Label = t.groupLabel(first, groups)
		}
		if !oneName {
			g.Label = strings.TrimSpace(first.Name() + " " + g.Label)
		}
		g.Label = cmp.Or(g.Label, first.Name())
	}
	return groups
}

// groupLabel tells a group from the others whose runs have the same name.
func (t *Table) groupLabel(first *model.Run, groups []Group) string {
	namesakes, name := []*model.Run{first}, first.Name()
	for _, g := range groups {
		if g.Runs[0] != first && g.Runs[0].Name() == name {
			namesakes = append(namesakes, g.Runs[0])
		}
	}
	return t.describe(namesakes, slices.DeleteFunc(t.Differences(namesakes), isSeed))[0]
}

func (t *Table) groupKey(run *model.Run, by string) string {
	switch settings := t.settings[run]; {
	case by != BySeed && by != Apart:
		return by + "=" + t.Setting(run, by)
	case by == BySeed:
		var key strings.Builder
		for _, name := range slices.Sorted(maps.Keys(settings)) {
			if !isSeed(name) {
				key.WriteString(strconv.Quote(name) + strconv.Quote(settings[name]))
			}
		}
		if key.Len() > 0 {
			return key.String()
		}
		if len(settings) > 0 { // a seed is all that is known, so go by the name
			return "name " + run.Name()
		}
	}
	return "run " + run.Path // without settings, nothing says that two runs are alike
}
