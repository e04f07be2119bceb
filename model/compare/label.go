package compare

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"evoscope/model"
)

// fewSettings is how many a label lists in full.
const fewSettings = 3

// Label returns what tells a run from others of the same name, or "" if there are none.
func (t *Table) Label(run *model.Run) string { return t.labels[run] }

// FullName returns a run's name and label.
func (t *Table) FullName(run *model.Run) string {
	if label := t.labels[run]; strings.HasSuffix(label, "/"+run.Name()) {
		return label
	}
	return join(run.Name(), t.labels[run])
}

func join(first, second string) string { return strings.TrimSpace(first + " " + second) }

func (t *Table) tellApart(runs []*model.Run) {
	if len(runs) < 2 {
		return
	}
	labels := t.describe(runs, t.Differences(runs))
	addPaths(labels, "/", func(i int) string { return filepath.ToSlash(runs[i].Path) })
	for i, run := range runs {
		t.labels[run] = labels[i]
	}
}

func (t *Table) labelRuns(groups []Group) {
	oneName := !slices.ContainsFunc(groups, func(g Group) bool { return g.Runs[0].Name() != groups[0].Runs[0].Name() })
	for i, g := range groups {
		groups[i].Label = t.FullName(g.Runs[0])
		if oneName {
			groups[i].Label = cmp.Or(t.Label(g.Runs[0]), groups[i].Label)
		}
	}
}

func (t *Table) labelByPath(task Task, groups []Group) {
	paths := make([]string, len(groups))
	for i, g := range groups {
		paths[i] = tidyName(t.uncountedPath(g.Runs[0]), task.Name)
	}
	for i, label := range distinctWords(paths) {
		groups[i].Label = cmp.Or(label, groups[i].Runs[0].Name())
	}
}

// labelGroups names each group by its settings, and by its runs' name where that says more.
// The task is left out, so that one setting has one label on every task.
func (t *Table) labelGroups(task Task, groups []Group) {
	firsts := make([]*model.Run, len(groups))
	for i, g := range groups {
		firsts[i] = g.Runs[0]
	}
	labels := t.groupNames(task, groups)
	separators := "/"
	if labels[0] != "" { // the label has the rest of a folder's name already
		separators = "/_"
	}
	if allDiffer(labels) {
		t.addFewSettings(labels, firsts)
	} else {
		t.addTellingSettings(labels, firsts)
	}
	for _, indexes := range indexesOf(labels) {
		for _, i := range indexes {
			name := sharedName(groups[i].Runs, func(run *model.Run) string { return t.namesOf(run).own })
			if len(indexes) > 1 && !strings.HasPrefix(labels[i], name) {
				labels[i] = join(name, labels[i])
			}
		}
	}
	addPaths(labels, separators, func(i int) string { return tidyName(t.pathOf(groups[i]), task.Name) })
	for i := range groups {
		groups[i].Label = cmp.Or(labels[i], tidyName(stem(firsts[i].Name()), task.Name), firsts[i].Name())
	}
	numberAlike(groups)
}

// differences is Differences without what only tells repeats apart.
func (t *Table) differences(runs []*model.Run) []string {
	return slices.DeleteFunc(t.Differences(runs), func(key string) bool {
		return t.IsSeed(key) || isOwnFolder(runs[0], key, t.Setting(runs[0], key))
	})
}

// addFewSettings adds to names that differ already, if a few short settings say what they stand for.
func (t *Table) addFewSettings(labels []string, runs []*model.Run) {
	keys := slices.DeleteFunc(t.differences(runs), func(key string) bool { return key == SystemPrompt })
	isUnfit := func(value string) bool { return value == Unset || brief(value) != value }
	for _, key := range keys {
		if len(keys) > fewSettings || slices.ContainsFunc(runs, func(run *model.Run) bool { return isUnfit(t.Setting(run, key)) }) {
			return
		}
	}
	for i, settings := range t.describe(runs, keys) {
		if settings != "" && t.isSpeltOut(labels[i], runs[i], keys) {
			labels[i] = ""
		}
		labels[i] = join(labels[i], settings)
	}
}

// addTellingSettings tells apart the runs that have one name, or none.
func (t *Table) addTellingSettings(labels []string, runs []*model.Run) {
	for name, indexes := range indexesOf(labels) {
		namesakes := make([]*model.Run, len(indexes))
		for i, index := range indexes {
			namesakes[i] = runs[index]
		}
		for i, settings := range t.describe(namesakes, t.differences(namesakes)) {
			labels[indexes[i]] = join(name, settings)
		}
	}
}

func indexesOf(labels []string) map[string][]int {
	indexes := map[string][]int{}
	for i, label := range labels {
		indexes[label] = append(indexes[label], i)
	}
	return indexes
}

// pathOf returns the path of a run that stands alone, or else what the paths of a group have in common.
func (t *Table) pathOf(g Group) string {
	if len(g.Runs) == 1 {
		return filepath.ToSlash(g.Runs[0].Path)
	}
	path := func(run *model.Run) string { return t.namesOf(run).path }
	return cmp.Or(sharedName(g.Runs, path), sharedName(g.Runs, t.uncountedPath), path(g.Runs[0])+" and others")
}

// groupNames returns what the runs of each group are all called, less what every group is, or "".
func (t *Table) groupNames(task Task, groups []Group) []string {
	for _, nameOf := range []func(*model.Run) string{
		func(run *model.Run) string { return t.namesOf(run).own },
		func(run *model.Run) string { return t.namesOf(run).path },
	} {
		names := make([]string, len(groups))
		for i, g := range groups {
			names[i] = tidyName(sharedName(g.Runs, nameOf), task.Name)
		}
		if !slices.Contains(names, "") && slices.Min(names) != slices.Max(names) {
			return distinctWords(names)
		}
	}
	return make([]string, len(groups))
}

func sharedName(runs []*model.Run, nameOf func(*model.Run) string) string {
	if slices.ContainsFunc(runs, func(run *model.Run) bool { return nameOf(run) != nameOf(runs[0]) }) {
		return ""
	}
	return nameOf(runs[0])
}

var looseEnds = regexp.MustCompile(`[_ ,-]*/[/_ ,-]*|([_ ,-])[_ ,-]+`)

// tidyName takes a task and a file's extension out of a name, and the separators that were left around what is gone.
func tidyName(name, task string) string {
	name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(name, "/"), ".csv"), ".jsonl")
	if task != "" {
		name = withoutWord(name, task)
	}
	if !strings.ContainsAny(name, "/_ ,-") {
		return name
	}
	return strings.Trim(looseEnds.ReplaceAllStringFunc(name, func(ends string) string {
		if strings.Contains(ends, "/") {
			return "/"
		}
		return ends[:1]
	}), "/_ ,-")
}

// withoutWord does not take the "ant" out of "constant".
func withoutWord(name, word string) string {
	isLetter := func(at int) bool { return at >= 0 && at < len(name) && unicode.IsLetter(rune(name[at])) }
	for from := 0; ; {
		at := strings.Index(name[from:], word)
		switch {
		case at < 0:
			return name
		case isLetter(from+at-1) || isLetter(from+at+len(word)):
			from += at + len(word)
		default:
			name = name[:from+at] + name[from+at+len(word):]
		}
	}
}

// isSpeltOut reports whether a name, such as "lr0.01_a", holds the values of a run's settings, and so adds nothing to them.
func (t *Table) isSpeltOut(name string, run *model.Run, keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !hasWord(name, t.Setting(run, key)) })
}

// hasWord does not find the "1" in "run10".
func hasWord(name, word string) bool {
	at := strings.LastIndex(strings.ToLower(name), strings.ToLower(word))
	end := at + len(word)
	return at >= 0 && (end >= len(name) || strings.ContainsRune("/_ ,-", rune(name[end])))
}

func allDiffer(labels []string) bool {
	sorted := slices.Sorted(slices.Values(labels))
	return sorted[0] != "" && len(slices.Compact(sorted)) == len(labels)
}

// numberAlike is the last resort, for labels that differ only in what was cut from them.
func numberAlike(groups []Group) {
	seen := map[string]int{}
	for i, g := range groups {
		seen[g.Label]++
		if seen[g.Label] > 1 {
			groups[i].Label += " (" + strconv.Itoa(seen[g.Label]) + ")"
		}
	}
}

// describe writes each run's values of as few of some keys as tell the runs apart.
func (t *Table) describe(runs []*model.Run, keys []string) []string {
	labels := make([]string, len(runs))
	distinct := 1
	names := ShortNames(keys)
	for k := range keys {
		if len(keys) > fewSettings && distinct == len(runs) {
			break
		}
		longer := slices.Clone(labels)
		seen := make(map[string]bool, distinct)
		for i, run := range runs {
			longer[i] = join(longer[i], t.spell(run, keys[k:k+1], names[k:k+1], brief))
			seen[longer[i]] = true
		}
		if len(keys) <= fewSettings || len(seen) > distinct {
			labels, distinct = longer, len(seen)
		}
	}
	for i, label := range labels {
		labels[i] = withoutUnset(label)
	}
	return labels
}

var unsetInLabel = regexp.MustCompile(` ?[^ =]+=` + regexp.QuoteMeta(Unset))

// withoutUnset leaves what a run lacks out of its label, unless that is all there is to say.
func withoutUnset(label string) string {
	if !strings.Contains(label, Unset) {
		return label
	}
	return cmp.Or(strings.TrimSpace(unsetInLabel.ReplaceAllString(label, "")), unsetInLabel.FindString(label))
}

// spell writes a run's values of some settings, each under a name.
func (t *Table) spell(run *model.Run, keys, names []string, write func(string) string) string {
	spelt := ""
	for i, key := range keys {
		spelt = join(spelt, names[i]+"="+write(t.Shown(run, key)))
	}
	return spelt
}

func whole(value string) string { return value }

// brief puts a value on one line, and cuts a long one: a path at its start, and a text at its end.
func brief(value string) string {
	const longest = 32
	if len(value) <= longest && !strings.Contains(value, "\n") {
		return value
	}
	runes := []rune(strings.Join(strings.Fields(value), " "))
	switch {
	case len(runes) <= longest:
		return string(runes)
	case slices.Contains(runes, ' '):
		return string(runes[:longest-1]) + "…"
	}
	return "…" + string(runes[len(runes)-longest+1:])
}

// ShortNames returns the last part of each key, or the whole of those that would then be alike.
func ShortNames(keys []string) []string {
	counts := map[string]int{}
	for _, key := range keys {
		counts[lastPart(key)]++
	}
	names := slices.Clone(keys)
	for i, key := range keys {
		if counts[lastPart(key)] == 1 {
			names[i] = lastPart(key)
		}
	}
	return names
}

// addPaths adds to labels that are alike what differs in their paths.
func addPaths(labels []string, separators string, pathOf func(int) string) {
	for label, indexes := range indexesOf(labels) {
		if len(indexes) < 2 {
			continue
		}
		paths := make([]string, len(indexes))
		for i, index := range indexes {
			paths[i] = pathOf(index)
		}
		for i, part := range withoutSharedEnds(paths, separators, separators) {
			if strings.Contains(part, label) || strings.HasSuffix(label, Unset) {
				labels[indexes[i]] = part
			} else {
				labels[indexes[i]] = join(label, part)
			}
		}
	}
}

// distinctWords returns names without the folders that all begin with, and the words that all end in.
func distinctWords(names []string) []string { return withoutSharedEnds(names, "/", "/_") }

// withoutSharedEnds cuts the start and the end that some names share, at the given separators. It passes over "".
func withoutSharedEnds(names []string, afterStart, beforeEnd string) []string {
	names = slices.Clone(names)
	first := slices.IndexFunc(names, func(name string) bool { return name != "" })
	if first < 0 {
		return names
	}
	cutFromAll := func(part string, cut func(name, part string) (string, bool)) bool {
		lacks := func(name string) bool {
			rest, found := cut(name, part)
			return name != "" && (!found || rest == "")
		}
		if slices.ContainsFunc(names, lacks) {
			return false
		}
		for i, name := range names {
			names[i], _ = cut(name, part)
		}
		return true
	}
	for {
		at := strings.IndexAny(names[first], afterStart)
		if at < 0 || !cutFromAll(names[first][:at+1], strings.CutPrefix) {
			break
		}
	}
	for {
		at := strings.LastIndexAny(names[first], beforeEnd)
		if at < 0 || !cutFromAll(names[first][at:], strings.CutSuffix) {
			return names
		}
	}
}
