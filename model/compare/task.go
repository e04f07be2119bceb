package compare

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"evoscope/model"
)

// Task is the runs on one environment or data set. Only they can be ranked against each other.
type Task struct {
	// Name is "" if nothing tells it.
	Name   string
	Runs   []*model.Run
	Groups []Group
	// Keys are the settings that set it apart from the other tasks. If there are none, the runs' names did.
	Keys []string
}

// taskPatterns find a task in a name. Each has it as its first group.
var taskPatterns = []*regexp.Regexp{
	regexp.MustCompile(`(?:^|[/_, ])(?:env|env_id|env_name|task|dataset)=([A-Za-z][^/, ]*)`),
	// Gymnasium's ids are capitalised. Those of offline RL are not, and count from 0 or name their data.
	regexp.MustCompile(`([A-Z][A-Za-z0-9]*[a-z][A-Za-z0-9]*-v\d)(?:$|[^\d.]|\.\D)`),
	regexp.MustCompile(`([a-z0-9]+(?:-[a-z0-9]+)+-v0|[a-z0-9]+(?:-(?:medium|expert|random|replay))+-v\d)(?:$|[^\d.]|\.\D)`),
	regexp.MustCompile(`(?i)(?:^|[^a-z])((?:half_?|inverted_?(?:double_?)?|bipedal_?|fashion[_-]?|tiny[_-]?)?(?:` + strings.Join(benchmarks, "|") +
		`)(?:2d|-?100?|` + controlTask + `)?)(?:$|[^a-z\d])`),
	regexp.MustCompile(`(?:^|[^a-z])((?:` + strings.Join(bodies, "|") + `)` + controlTask + `)(?:$|[^a-z\d])`),
}

// benchmarks are the classics of Gymnasium, the DeepMind Control Suite, Atari and image classification, which people name in any way.
var benchmarks = strings.Fields("ant cheetah hopper humanoid reacher swimmer walker pendulum cartpole acrobot mountaincar lunarlander " +
	"pong breakout seaquest mnist cifar svhn imagenet")

// bodies name a benchmark only together with a controlTask.
var bodies = strings.Fields("dog quadruped finger fish cup")

// controlTask is what the DeepMind Control Suite asks of a body.
const controlTask = `(?:[_-](?:walk|run|trot|stand|hop|swim|spin|turn|catch|swingup|balance|easy|hard|sparse))+`

// taskHints are in every name that a pattern matches. Looking for them first is much quicker.
var taskHints = slices.Concat([]string{"=", "-v"}, benchmarks, bodies)

func taskInName(name string) string {
	lower := strings.ToLower(name)
	if !slices.ContainsFunc(taskHints, func(hint string) bool { return strings.Contains(lower, hint) }) {
		return ""
	}
	for _, pattern := range taskPatterns {
		if matches := pattern.FindAllStringSubmatch(name, -1); matches != nil {
			return matches[len(matches)-1][1] // an outer folder may be named after something else
		}
	}
	return ""
}

// Tasks divides runs by task, and each task into groups, in the order of their first runs.
func (t *Table) Tasks(runs []*model.Run, sweep model.Sweep) []Task {
	t.seedsRepeat = false
	if len(runs) == 0 {
		return nil
	}
	keys, nameOf := t.taskOf(runs, sweep.Task)
	var tasks []Task
	for _, part := range divide(runs, nameOf) {
		task := Task{Name: nameOf(part[0]), Runs: part, Keys: keys}
		task.Groups = t.groups(task, sweep.GroupBy)
		tasks = append(tasks, task)
	}
	return tasks
}

// taskOf returns what tells the tasks of some runs: the user's setting, else recorded ones, else the runs' names.
func (t *Table) taskOf(runs []*model.Run, chosen string) (keys []string, nameOf func(*model.Run) string) {
	switch chosen {
	case "":
	case model.Ungrouped:
		return nil, func(*model.Run) string { return "" }
	default:
		keys = strings.Split(chosen, ",")
		return keys, func(run *model.Run) string { return t.spell(run, keys, ShortNames(keys), whole) }
	}
	var recorded []string
	for _, run := range runs {
		recorded = append(recorded, t.of(run).taskKeys...)
	}
	slices.Sort(recorded)
	recorded = slices.Compact(recorded)
	keys = slices.DeleteFunc(slices.Clone(recorded), func(key string) bool { return countKnown(runs, t.taskIn([]string{key})) < 2 })
	inName := func(run *model.Run) string { return t.namesOf(run).task }
	switch {
	case len(keys) > 0:
		inSettings := t.taskIn(keys)
		return keys, func(run *model.Run) string { return cmp.Or(inSettings(run), inName(run)) }
	case namesTellTasks(runs, inName):
		return nil, inName
	}
	only := ""
	for _, run := range runs {
		only = cmp.Or(only, t.taskIn(recorded)(run))
	}
	only = cmp.Or(only, sharedName(runs, inName))
	return nil, func(*model.Run) string { return only }
}

// taskIn returns a run's values of some settings. Of a path, only the end counts: the rest differs by machine.
func (t *Table) taskIn(keys []string) func(*model.Run) string {
	return func(run *model.Run) string {
		var values []string
		for _, key := range keys {
			if !slices.Contains(t.of(run).taskKeys, key) {
				continue
			}
			value := withoutSeed(t.Setting(run, key))
			if parts := strings.Split(value, "/"); len(parts) > 3 {
				value = strings.Join(parts[len(parts)-2:], "/")
			}
			if value != "" && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		return strings.Join(values, " ")
	}
}

// namesTellTasks does not take Model-v1 and Model-v2 for two tasks, unless their names call them environments.
func namesTellTasks(runs []*model.Run, inName func(*model.Run) string) bool {
	return countKnown(runs, func(run *model.Run) string {
		task := inName(run)
		if unversioned, _, _ := strings.Cut(task, "-v"); !strings.Contains(run.Path, "env_"+task) && !strings.Contains(run.Path, "="+task) {
			return unversioned
		}
		return task
	}) > 1
}

// countKnown counts the values, other than "", that some runs have.
func countKnown(runs []*model.Run, valueOf func(*model.Run) string) int {
	seen := map[string]bool{}
	for _, run := range runs {
		seen[valueOf(run)] = true
	}
	delete(seen, "")
	return len(seen)
}
