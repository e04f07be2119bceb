package compare

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"evoscope/model"
)

// Ways to group, other than by one setting.
const (
	// BySeed joins runs whose settings differ only in the seed.
	BySeed = ""
	// Apart joins none.
	Apart = "\x00"
)

// Group is runs that are drawn as one line.
type Group struct {
	// Key stays the same whichever other runs there are.
	Key   string
	Label string
	Runs  []*model.Run
}

// Groups divides runs by a setting, BySeed or Apart, in the order of their first runs.
func (t *Table) Groups(runs []*model.Run, by string) []Group {
	groups := divide(runs, func(run *model.Run) string { return t.groupKey(run, by) })
	if by == BySeed {
		groups = t.keepRepeats(groups)
	}
	if by == BySeed || by == Apart {
		t.labelGroups(groups)
		return groups
	}
	for i := range groups {
		groups[i].Label = lastPart(by) + "=" + t.Setting(groups[i].Runs[0], by)
	}
	return groups
}

func divide(runs []*model.Run, keyOf func(*model.Run) string) []Group {
	var groups []Group
	index := map[string]int{}
	for _, run := range runs {
		key := keyOf(run)
		if _, ok := index[key]; !ok {
			index[key] = len(groups)
			groups = append(groups, Group{Key: key})
		}
		groups[index[key]].Runs = append(groups[index[key]].Runs, run)
	}
	return groups
}

// keepRepeats splits by name the groups in which no seed differs. Files record only some of
// what sets runs apart, so equal settings alone do not make "baseline" a repeat of "new-prompt".
func (t *Table) keepRepeats(groups []Group) []Group {
	var kept []Group
	for _, group := range groups {
		if len(group.Runs) == 1 || t.seedsDiffer(group.Runs) {
			kept = append(kept, group)
			continue
		}
		for i, part := range divide(group.Runs, unnumberedName) {
			if i == 0 {
				part.Key = "" // the first keeps the group's key, and so its colour
			}
			kept = append(kept, Group{Key: group.Key + part.Key, Runs: part.Runs})
		}
	}
	return kept
}

func (t *Table) seedsDiffer(runs []*model.Run) bool {
	return slices.ContainsFunc(t.Differences(runs), isSeed)
}

func unnumberedName(run *model.Run) string {
	name := run.Path
	if run.Log != nil && run.Log.HasOwnHeader() {
		name = run.Name()
	}
	return withoutDigits(withoutSeed(name))
}

func (t *Table) groupKey(run *model.Run, by string) string {
	switch by {
	case Apart:
		return "run " + run.Path
	case BySeed:
		read := t.read[run]
		if read == nil {
			return seedKey(run, nil)
		}
		if read.seedKey == "" {
			read.seedKey = seedKey(run, read.values)
		}
		return read.seedKey
	}
	return by + "=" + t.Setting(run, by)
}

// seedKey is the same for runs that differ only in their seed.
func seedKey(run *model.Run, settings map[string]string) string {
	var key strings.Builder
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if !isSeed(name) {
			key.WriteString(name + "\x00" + withoutSeed(settings[name]) + "\x00")
		}
	}
	switch {
	case key.Len() == 0 && len(settings) > 0: // a seed is all that is known, so go by the name
		return "name " + withoutSeed(run.Name())
	case key.Len() == 0: // without settings, only a seed in their paths says that two runs are alike
		return "run " + withoutSeed(run.Path)
	case hasBorrowedSettings(run) && run.Log.Name == "", hasBorrowedSettings(run) && filepath.Ext(run.Path) == ".csv":
		// Logs that lie in one folder have the same settings beside them.
		return key.String() + withoutDigits(filepath.Base(run.Path))
	}
	return key.String()
}

func withoutDigits(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= '0' && r <= '9' {
			return -1
		}
		return r
	}, name)
}

// hasBorrowedSettings reports whether a run is a log with no header to give its name and settings.
func hasBorrowedSettings(run *model.Run) bool { return run.Log != nil && !run.Log.HasOwnHeader() }

// sharedName returns what a group's runs are all called, but for their seeds, or "".
func sharedName(runs []*model.Run) string {
	for _, trim := range []func(string) string{strings.TrimSpace, withoutSeed} {
		name := trim(runs[0].Name())
		if !slices.ContainsFunc(runs, func(run *model.Run) bool { return trim(run.Name()) != name }) {
			return name
		}
	}
	return ""
}

// labelGroups tells each group from the others that have the same name.
func (t *Table) labelGroups(groups []Group) {
	namesakes := map[string][]*Group{}
	for i := range groups {
		name := sharedName(groups[i].Runs)
		namesakes[name] = append(namesakes[name], &groups[i])
	}
	overall := t.fewDifferences(groups)
	for name, alike := range namesakes {
		firsts := make([]*model.Run, len(alike))
		for i, g := range alike {
			firsts[i] = g.Runs[0]
		}
		labels := t.describe(firsts, slices.DeleteFunc(t.Differences(firsts), isSeed))
		addPaths(firsts, labels)
		for i, g := range alike {
			g.Label = withoutSeed(labels[i])
			if len(g.Runs) == 1 {
				g.Label = t.labels[firsts[i]]
			}
			g.Label = cmp.Or(g.Label, overall[firsts[i]])
			if len(namesakes) > 1 {
				g.Label = strings.TrimSpace(name + " " + g.Label)
			}
			g.Label = cmp.Or(g.Label, name, firsts[i].Name()+" and others")
		}
	}
}

// fewDifferences describes groups whose folders' names may say nothing, if a few settings do so.
func (t *Table) fewDifferences(groups []Group) map[*model.Run]string {
	var firsts []*model.Run
	for _, g := range groups {
		if first := g.Runs[0]; hasBorrowedSettings(first) && len(t.valuesOf(first)) > 0 {
			firsts = append(firsts, first)
		}
	}
	keys := slices.DeleteFunc(t.Differences(firsts), isSeed)
	if len(keys) > fewSettings {
		return nil
	}
	labels := map[*model.Run]string{}
	for i, label := range t.describe(firsts, keys) {
		labels[firsts[i]] = label
	}
	return labels
}
