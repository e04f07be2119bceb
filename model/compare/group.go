package compare

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"evoscope/model"
)

// Group is runs that are averaged, and drawn as one line.
type Group struct {
	// Label tells it from the other groups of its task.
	Label string
	Runs  []*model.Run
}

func (t *Table) groups(task Task, by string) []Group {
	var groups []Group
	switch by {
	case "":
		for _, alike := range divide(task.Runs, t.repeatKey) {
			for _, repeats := range t.splitUnlike(alike) {
				groups = append(groups, Group{Runs: repeats})
			}
		}
		t.labelGroups(task, groups)
	case model.Ungrouped:
		for _, run := range task.Runs {
			groups = append(groups, Group{Runs: []*model.Run{run}})
		}
		t.labelRuns(groups)
	case model.ByPath:
		for _, alike := range divide(task.Runs, t.uncountedPath) {
			groups = append(groups, Group{Runs: alike})
		}
		t.labelByPath(task, groups)
	default:
		keys := strings.Split(by, ",")
		for _, alike := range divide(task.Runs, func(run *model.Run) string { return t.spell(run, keys, keys, whole) }) {
			groups = append(groups, Group{Label: t.spell(alike[0], keys, ShortNames(keys), brief), Runs: alike})
		}
		numberAlike(groups)
	}
	return groups
}

// DependsOnLengths reports whether the last Tasks met a repeated seed. Only then can the groups change as the runs grow.
func (t *Table) DependsOnLengths() bool { return t.seedsRepeat }

func divide(runs []*model.Run, keyOf func(*model.Run) string) (parts [][]*model.Run) {
	index := map[string]int{}
	for _, run := range runs {
		key := keyOf(run)
		if _, ok := index[key]; !ok {
			index[key] = len(parts)
			parts = append(parts, nil)
		}
		parts[index[key]] = append(parts[index[key]], run)
	}
	return parts
}

// repeatKey is the same for runs whose recorded settings differ only in the seed.
func (t *Table) repeatKey(run *model.Run) string {
	read := t.of(run)
	if read.repeatKey == "" {
		read.repeatKey = strconv.FormatUint(read.digest, 16) + " " + t.unrecorded(run)
	}
	return read.repeatKey
}

// unrecorded returns what else must be the same for a run to repeat another, where its settings do not speak for it.
func (t *Table) unrecorded(run *model.Run) string {
	read := t.of(run)
	switch {
	case read.isSetUp && run.Log != nil && !run.Log.HasOwnHeader(): // logs that lie in one folder have the same settings beside them
		return fileKind(run.Path)
	case read.isSetUp:
		return ""
	case read.seed == "": // nothing says that it repeats another
		return run.Path
	case t.namesOf(run).saySeed:
		return t.namesOf(run).path
	}
	return t.namesOf(run).own + t.uncountedPath(run)
}

// fileKind returns a log's name without its numbers, or "" for a folder with a dot in its name.
func fileKind(path string) string {
	if extension := filepath.Ext(path); extension == ".csv" || strings.Contains(extension, "json") {
		return letters(stem(filepath.Base(path)))
	}
	return ""
}

// isOwnFolder recognises a setting that only names the run's folder, as YOLO's name=train3 does.
func isOwnFolder(run *model.Run, key, value string) bool {
	return key == "name" && (value == filepath.Base(run.Path) || value == filepath.Base(filepath.Dir(run.Path)))
}

// splitUnlike divides runs of equal settings wherever there is no evidence that they are repeats.
// Files record only some of what sets runs apart, so equal settings do not make "baseline" a repeat of "new-prompt".
func (t *Table) splitUnlike(runs []*model.Run) [][]*model.Run {
	parts := [][]*model.Run{runs}
	for _, split := range []func([]*model.Run) [][]*model.Run{t.splitByPrompt, t.splitByName, t.splitRepeatedSeeds} {
		var finer [][]*model.Run
		for _, part := range parts {
			if len(part) == 1 {
				finer = append(finer, part)
			} else {
				finer = append(finer, split(part)...)
			}
		}
		parts = finer
	}
	return parts
}

func (t *Table) splitByName(runs []*model.Run) [][]*model.Run {
	switch {
	case countKnown(runs, t.seedOf) == 0: // only a counter may differ
		return divide(runs, func(run *model.Run) string { return withoutCounters(t.titleOf(run)) })
	case !slices.ContainsFunc(runs, func(run *model.Run) bool { return !t.namesOf(run).saySeed }): // A-seed1 is no repeat of B-seed2
		return divide(runs, func(run *model.Run) string { return letters(t.titleOf(run)) })
	}
	return [][]*model.Run{runs}
}

// titleOf returns the name that the user is likelier to have chosen.
func (t *Table) titleOf(run *model.Run) string {
	if names := t.namesOf(run); names.own != "" {
		return names.own
	}
	return t.namesOf(run).path
}

func (t *Table) uncountedPath(run *model.Run) string { return withoutCounters(t.namesOf(run).path) }

func (t *Table) seedOf(run *model.Run) string { return t.of(run).seed }

// splitRepeatedSeeds parts runs that have one seed: either they differ in something unrecorded, or they are
// one sample twice. It tries their names first, and leaves alone each run that those do not place.
func (t *Table) splitRepeatedSeeds(runs []*model.Run) [][]*model.Run {
	return t.splitWhileRepeated(runs, []func(*model.Run) string{
		func(run *model.Run) string { return letters(t.titleOf(run)) },
		func(run *model.Run) string { return letters(t.namesOf(run).path) },
		func(run *model.Run) string { return t.namesOf(run).numbered() },
	})
}

func (t *Table) splitWhileRepeated(runs []*model.Run, ways []func(*model.Run) string) (parts [][]*model.Run) {
	repeated := t.withRepeatedSeed(runs)
	switch {
	case len(repeated) == 0:
		return [][]*model.Run{runs}
	case len(ways) == 0:
		return divide(runs, func(run *model.Run) string {
			if repeated[run] {
				return run.Path
			}
			return ""
		})
	}
	for _, part := range divide(runs, ways[0]) {
		parts = append(parts, t.splitWhileRepeated(part, ways[1:])...)
	}
	return parts
}

// withRepeatedSeed returns the runs whose seed another has. An aborted launch does not count: the ranking leaves it out.
func (t *Table) withRepeatedSeed(runs []*model.Run) map[*model.Run]bool {
	seeded := slices.DeleteFunc(slices.Clone(runs), func(run *model.Run) bool { return t.seedOf(run) == "" })
	if countKnown(seeded, t.seedOf) == len(seeded) {
		return nil
	}
	t.seedsRepeat = true
	lengths := LengthsOf(runs, model.Selection{})
	repeated := map[*model.Run]bool{}
	for _, same := range divide(slices.DeleteFunc(seeded, lengths.FarShorter), t.seedOf) {
		for _, run := range same {
			if len(same) > 1 {
				repeated[run] = true
			}
		}
	}
	return repeated
}
