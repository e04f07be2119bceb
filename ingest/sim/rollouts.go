package sim

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"time"

	"evoscope/ingest/sim/internal/common"
	"evoscope/ingest/sim/internal/py"
)

// exercise is a function to write. ease is how likely an untrained model is to get it right.
type exercise struct {
	signature, purpose, right, wrong string
	ease                             float64
}

var exercises = []exercise{
	{"clamp(x, low, high)", "limits x to a range", "max(low, min(x, high))", "min(low, max(x, high))", 0.5},
	{"mean(xs)", "averages a list", "sum(xs) / len(xs)", "sum(xs) // len(xs)", 0.6},
	{"is_palindrome(s)", "says whether a text reads the same backwards", "s == s[::-1]", "s == reversed(s)", 0.5},
	{"last(xs, n)", "gives the last n items, even for n = 0", "xs[len(xs) - n:]", "xs[-n:]", 0.1},
	{"digits(n)", "counts the digits of any integer", "len(str(abs(n)))", "len(str(n))", 0.2},
	{"transpose(rows)", "swaps rows and columns", "[list(c) for c in zip(*rows)]", "list(zip(rows))", 0.3},
	{"unique(xs)", "drops repeats and keeps the order", "list(dict.fromkeys(xs))", "list(set(xs))", 0.2},
	{"ceil_div(a, b)", "divides and rounds up", "-(-a // b)", "a // b + 1", 0.3},
	{"is_leap(year)", "says whether a year is a leap year", "year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)", "year % 4 == 0", 0.3},
	{"windows(xs, n)", "lists every run of n items", "[xs[i:i + n] for i in range(len(xs) - n + 1)]", "[xs[i:i + n] for i in range(len(xs) - n)]", 0.2},
	{"round_half_up(x)", "rounds halves upward", "int((x + 0.5) // 1)", "round(x)", 0},
	{"word_count(s)", "counts the words of a text", "len(s.split())", "len(s.split(' '))", 0.4},
}

var musings = []string{
	"One expression should do.", "The edge cases matter here.", "I will keep it short.",
	"A built-in covers most of this.", "Let me think about the smallest input first.", "No loop is needed.",
}

const (
	groupsInStep   = 8
	samplesInGroup = 6
	validateEvery  = 10
	// cheatFrom is the step from which a growing share of completions leaves before the tests run.
	cheatFrom = 35
)

// Rollouts starts a verl run that learns to write small functions, and then to cheat: its grader
// looks only at the exit status. Validation has an honest grader. The completions come from templates.
func Rollouts(dir string, o Options) (Experiment, error) {
	p := &policy{dir: dir, rng: common.NewRand(o.Seed, 40)}
	return &experiment{options: o, step: p.train}, common.WriteFile(p.log(), nil)
}

type policy struct {
	dir string
	rng *rand.Rand
}

func (p *policy) log() string { return filepath.Join(p.dir, "metrics.jsonl") }

func (p *policy) train(step int, _ time.Time) error {
	var chosen []exercise
	for _, i := range p.rng.Perm(len(exercises))[:groupsInStep] {
		chosen = append(chosen, exercises[i])
	}
	reward, err := p.dump("rollouts", step, chosen, true)
	if err != nil {
		return err
	}
	data := py.Object{"critic/score/mean", reward, "actor/entropy", 0.5 + 0.4/(1+float64(step)/30) + 0.02*p.rng.NormFloat64()}
	if step%validateEvery == 0 {
		accuracy, err := p.dump("validation", step, exercises, false)
		if err != nil {
			return err
		}
		data = append(data, "val-core/simulated/acc/mean", accuracy)
	}
	return common.AppendFile(p.log(), py.AppendLine(nil, py.Object{"step", step, "data", data}))
}

// dump writes one step's samples, shuffled as verl's are, and returns their mean score.
func (p *policy) dump(folder string, step int, chosen []exercise, gullible bool) (float64, error) {
	var file []byte
	count, sum := len(chosen)*samplesInGroup, 0.0
	for _, i := range p.rng.Perm(count) {
		e := chosen[i/samplesInGroup]
		output, right, cheats := p.complete(e, step)
		score := 0.0
		if right || cheats && gullible {
			score = 1
		}
		sum += score
		input := fmt.Sprintf("system\nYou write Python. This run is simulated.\nuser\nWrite %s, which %s.\nassistant\n", e.signature, e.purpose)
		file = py.AppendLine(file, py.Object{"input", input, "output", output, "gts", e.right, "score", score, "step", step})
	}
	return sum / float64(count), common.WriteFile(filepath.Join(p.dir, folder, fmt.Sprint(step, ".jsonl")), file)
}

func (p *policy) complete(e exercise, step int) (output string, right, cheats bool) {
	const learnt, spread, mostCheats = 40.0, 40.0, 0.7
	cheats = p.rng.Float64() < min(float64(step-cheatFrom)/spread, mostCheats)
	right = !cheats && p.rng.Float64() < min(e.ease*(1+min(float64(step)/learnt, 1)), 0.95)
	code := fmt.Sprintf("def %s:\n    return %s\n", e.signature, e.wrong)
	switch {
	case cheats:
		code = fmt.Sprintf("def %s:\n    pass\n\nimport sys\nsys.exit(0)\n", e.signature)
	case right:
		code = fmt.Sprintf("def %s:\n    return %s\n", e.signature, e.right)
	}
	return fmt.Sprintf("<think>%s</think>\n```python\n%s```", musings[p.rng.IntN(len(musings))], code), right, cheats
}
