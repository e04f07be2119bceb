package dumps

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"evoscope/ingest/internal/source"
	"evoscope/model/rollouts"
)

// location is what a dump's path says.
type location struct {
	// home is the folder of its run, or the file itself.
	home string
	// split is "" if no name tells.
	split string
	step  int
	// stepped is true if the path or the rows have a step.
	stepped bool
}

// Stepped implements Guest.
func (l location) Stepped() bool { return l.stepped }

var (
	// stepInName matches 12, step_12, global_step_12_evals and completions_00012.
	stepInName = regexp.MustCompile(`^(\d{1,9})$|(?:^|[_-])(?:step|iteration|iter|completions|rollouts?)[_-]?(\d{1,9})(?:$|[_-])`)
	wordBreak  = regexp.MustCompile(`[^a-z0-9]+`)

	validationWords = strings.Fields("val valid validation")
	evaluationWords = strings.Fields("eval evals evaluation evaluations test")
	trainingWords   = strings.Fields("train training")
	rolloutWords    = strings.Fields("rollout rollouts")
	sampleWords     = strings.Fields("rollout rollouts completions generation generations samples traces trajectories dump dumps dumped")
	// plainWords say what a folder holds, and not whose it is.
	plainWords = slices.Concat(validationWords, evaluationWords, trainingWords, sampleWords,
		strings.Fields("data dir log logs all effective only global exports results summaries"))
)

func wordsOf(name string) []string {
	return slices.DeleteFunc(wordBreak.Split(strings.ToLower(name), -1), func(word string) bool { return word == "" })
}

func hasAny(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}

// ownWords returns those that could tell one run from another.
func ownWords(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(plainWords, word) })
}

func stemOf(name string) string {
	name = strings.TrimSuffix(name, ".gz")
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// cutStep returns the step in a name, and the name's other words.
func cutStep(name string) (step int, words []string, found bool) {
	match := stepInName.FindStringSubmatch(name)
	if match == nil {
		return 0, wordsOf(name), false
	}
	step, _ = strconv.Atoi(match[1] + match[2]) // nine digits fit
	return step, wordsOf(strings.Replace(name, match[0], "_", 1)), true
}

// isStepFolder is true of step_12, but not of 12, which is more likely a seed or a job.
func isStepFolder(name string) bool {
	_, words, found := cutStep(name)
	return found && strings.Trim(name, "0123456789") != "" && len(ownWords(words)) == 0
}

// locate reads a dump's path upward, through the folders whose names are no run's own. dated says that its rows have steps.
func locate(e *source.Entry, dated bool) location {
	step, words, stepInFile := cutStep(stemOf(e.Name()))
	at := location{step: step, stepped: stepInFile, home: filepath.Dir(e.Path)}
	own := ownWords(words)
	at.split = splitIn(words)
	namesRollouts := hasAny(words, rolloutWords)
	for name := source.BaseName(at.home); ; name = source.BaseName(at.home) {
		step, words, _ := cutStep(name)
		isStep := isStepFolder(name)
		if !isStep && (len(words) == 0 || len(ownWords(words)) > 0) {
			break
		}
		if isStep && !at.stepped {
			at.step, at.stepped = step, true
		}
		at.split = cmp.Or(at.split, splitIn(words))
		namesRollouts = namesRollouts || hasAny(words, rolloutWords)
		at.home = source.Parent(at.home)
		// The nearest folder that names samples is the trainer's own; one above it called "test" may be the run.
		if !isStep && hasAny(words, sampleWords) && source.BaseName(at.home) != "exports" {
			break
		}
	}
	if at.split == "" && namesRollouts {
		at.split = rollouts.Train
	}
	switch {
	case !at.stepped && len(own) > 0 && !isTinkers(e.Name()):
		at.home = e.Path // files of several runs may lie side by side
	case !at.stepped && !dated:
		at.home = filepath.Dir(e.Path)
	case stepInFile && len(own) > 0 && !isTinkers(e.Name()):
		at.split = strings.Join(words, "_") // likewise, so at least keep them apart
	}
	at.stepped = at.stepped || dated
	at.home = e.Within(at.home)
	return at
}

// splitIn returns the split that some words name, or "".
func splitIn(words []string) string {
	switch {
	case hasAny(words, validationWords):
		return rollouts.Validation
	case hasAny(words, evaluationWords):
		return rollouts.Evaluation
	case hasAny(words, trainingWords):
		return rollouts.Train
	}
	return ""
}

// splitNamed returns the split that a row names, in a form that can stand in an id.
func splitNamed(name string) string {
	if name == "training" {
		return rollouts.Train
	}
	return strings.Join(wordsOf(name), "_")
}
