package compare

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"evoscope/model"
)

var (
	// seedInName has the seed as its group.
	seedInName = regexp.MustCompile(`(?i)(?:[_,. -]*seed[_= -]?|(?:^|[_,. #-]+|\b)(?:sd|k?fold[_= -]?|(?:trial|rep|repeat|run|run_id)=))(\d+)`)
	// timeInName is a date with its time, either way round; TensorBoard's "Jan01_12-00-00"; or epoch seconds.
	timeInName = regexp.MustCompile(`[_ -]*(?:(?:20\d\d[.-]?[01]\d[.-]?[0-3]\d|[0-3]\d-[01]\d-20\d\d|[A-Z][a-z]{2}[0-3]\d)` +
		`[T_ /-]*[0-2]\d[:_.-]?[0-5]\d(?:[:_.-]?[0-5]\d)?|_1[4-9]\d{8}\b)`)
	// counter numbers a launch, as in version_3, train12, PPO_2 and multirun/0. Other numbers may be settings.
	counter = regexp.MustCompile(`(?i)((?:^|[^a-z])(?:version|run|trial|rep|repeat|job|exp|log|train)[_ -]?|^|/)\d+\b|([a-z]_)\d($|/|_[A-Z]|\.csv|\.json)`)
	digits  = regexp.MustCompile(`\d+`)
	// hash is an id that a tool made up.
	hash = regexp.MustCompile(`[_-](?:[0-9a-f]*(?:\d[a-f]|[a-f]\d)[0-9a-f]{4,}|[0-9a-f]{4,}(?:\d[a-f]|[a-f]\d)[0-9a-f]*)\b`)
)

// names are what a run is called, less what changes from one repeat to the next: seeds and times of launch.
type names struct {
	// own is the name that the run gave itself, or "" if it is called after its path.
	own, path string
	// saySeed is true if either gives the seed.
	saySeed bool
	// task is the environment or data set that they name, or "".
	task string
}

func (t *Table) namesOf(run *model.Run) *names {
	read := t.of(run)
	if read.names != nil {
		return read.names
	}
	path := filepath.ToSlash(run.Path)
	read.names = &names{path: stem(withoutRelaunch(path)), saySeed: seedsIn(path+"/"+run.Name()) != nil, task: taskInName(path + "/" + run.Name())}
	if run.Log != nil && run.Log.HasOwnHeader() || !strings.Contains(path, run.Name()) {
		read.names.own = stem(run.Name())
	}
	return read.names
}

func maySaySeed(name string) bool {
	if len(name) < len("sd0") {
		return false
	}
	lower := strings.ToLower(name)
	return strings.Contains(lower, "seed") || strings.Contains(lower, "sd") || strings.Contains(lower, "fold") || strings.Contains(lower, "=")
}

// seedsIn returns the seeds in a name such as "ppo_seed_3".
func seedsIn(name string) (seeds []string) {
	if !maySaySeed(name) {
		return nil
	}
	for _, match := range seedInName.FindAllStringSubmatch(name, -1) {
		seeds = append(seeds, match[1])
	}
	return slices.Compact(seeds)
}

func withoutSeed(name string) string {
	if !maySaySeed(name) {
		return name
	}
	return strings.TrimLeft(seedInName.ReplaceAllString(name, ""), "_-")
}

// stem returns a name without its seed and its time of launch.
func stem(name string) string {
	const shortestTime = len("_1700000000")
	name = withoutSeed(name)
	if len(name) < shortestTime || !strings.ContainsAny(name, "012") {
		return name
	}
	return timeInName.ReplaceAllString(name, "")
}

// stemOfValue is stem for a setting that may hold a run's name. It leaves numbers alone.
func stemOfValue(value string) string {
	if !strings.ContainsAny(value, "_/ ") {
		return withoutSeed(value)
	}
	return stem(value)
}

func withoutCounters(name string) string { return counter.ReplaceAllString(name, "$1$2$3") }

// withoutRelaunch takes the counters out of the folders within a seed's own, as in seed_0/PPO_2.
func withoutRelaunch(path string) string {
	if !maySaySeed(path) {
		return path
	}
	seeds := seedInName.FindAllStringIndex(path, -1)
	if seeds == nil {
		return path
	}
	end := seeds[len(seeds)-1][1]
	slash := strings.IndexByte(path[end:], '/')
	if slash < 0 {
		return path
	}
	return path[:end+slash] + withoutCounters(path[end+slash:])
}

// letters returns what is left of a name without any number or made-up id.
func letters(name string) string { return digits.ReplaceAllString(hash.ReplaceAllString(name, ""), "") }

// numbered returns the names with their counters if they give the seed, as exp1/seed0 does. Otherwise the counters may be all that differs.
func (n *names) numbered() string {
	if !n.saySeed {
		return ""
	}
	return n.own + n.path
}

// CommonFolder returns the deepest path that all of some runs lie in.
func CommonFolder(runs []*model.Run) string {
	folder := runs[0].Path
	for _, run := range runs {
		for !within(run.Path, folder) && filepath.Dir(folder) != folder {
			folder = filepath.Dir(folder)
		}
	}
	return folder
}

// within reports whether a path is a folder, or lies in it.
func within(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
