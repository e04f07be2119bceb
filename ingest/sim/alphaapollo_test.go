package sim

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"testing"
)

type problemFile struct {
	Question string
	Truth    string                   `json:"ground_truth"`
	Branches []struct{ Success bool } `json:"branch_results"`
	Steps    []struct {
		Role        string
		Round       int `json:"evolving_round"`
		Observation struct{ Text []string }
		Actions     []string       `json:"policy_actions"`
		Answer      string         `json:"policy_answer"`
		Correct     bool           `json:"policy_answer_correct"`
		Majority    int            `json:"majority_judgment"`
		Counts      map[string]int `json:"judgment_counts"`
	} `json:"step_outputs"`
}

func TestAlphaApollo(t *testing.T) {
	entry, answer := regexp.MustCompile(`Observation: '(.*)'\]`), regexp.MustCompile(`<answer>(.*)</answer>`)
	for _, run := range []files{committed(t, "alphaapollo"), simulate(t, AlphaApollo, 3, 12)} {
		seen, crashed := features{}, 0
		for path, data := range run {
			file := decode[problemFile](t, data)
			for _, b := range file.Branches {
				crashed += judgment(!b.Success)
			}
			var solutions []string
			var wasCorrect bool
			for _, s := range file.Steps {
				switch s.Role {
				case "policy":
					seen.note("tool step", s.Answer == "" && strings.Contains(s.Actions[0], "<python_code>"))
					if s.Correct != (s.Answer == file.Truth) {
						t.Errorf("%s: %q is marked %v", path, s.Answer, s.Correct)
					}
					for _, m := range entry.FindAllStringSubmatch(s.Observation.Text[0], -1) {
						seen.note("memory from another branch", s.Round == 0)
						if !slices.Contains(solutions, m[1]) {
							t.Errorf("%s: no attempt wrote %q", path, m[1])
						}
					}
					if m := answer.FindStringSubmatch(s.Actions[0]); m != nil {
						if slices.Contains(solutions, m[1]) {
							t.Errorf("%s: two attempts wrote %q", path, m[1])
						}
						solutions = append(solutions, m[1])
					}
				case "verifier_aggregation":
					seen.note("memory from another branch", false)
					seen.note("false accept", s.Majority == 1 && !s.Correct)
					seen.note("false reject", s.Majority == 0 && s.Correct)
					seen.note("split vote", len(s.Counts) == 2)
					seen.note("fixed answer", s.Round > 0 && s.Correct && !wasCorrect)
					seen.note("lost answer", s.Round > 0 && !s.Correct && wasCorrect)
					wasCorrect = s.Correct
				}
			}
		}
		seen.note("single crashed branch", crashed == 1)
		seen.requireAll(t)
	}
}

func TestTheSecondPassAsksTheSameQuestions(t *testing.T) {
	run := simulate(t, AlphaApollo, 0, 13)
	const path = "outputs/simulated_maths/demo/k_branches_2/test_%d/problem0_steps4_policy_envs1_verifier_envs3_output.json"
	first, second := decode[problemFile](t, run[fmt.Sprintf(path, 0)]), decode[problemFile](t, run[fmt.Sprintf(path, 1)])
	if first.Question != second.Question {
		t.Errorf("%q became %q", first.Question, second.Question)
	}
}

func TestAnswersAgreeWithBruteForce(t *testing.T) {
	sum := func(n int, term func(k int) int) (total int) {
		for k := 1; k <= n; k++ {
			total += term(k)
		}
		return total
	}
	large := func(n int) *big.Int { return big.NewInt(int64(n)) }
	// In the order of newQuestion's kinds; each takes the numbers in the question.
	solvers := []func(n []int) int{
		func(n []int) int {
			digits := new(big.Int).MulRange(1, int64(n[0])).String()
			return len(digits) - len(strings.TrimRight(digits, "0"))
		},
		func(n []int) int { return int(new(big.Int).Exp(large(n[0]), large(n[1]), large(n[2])).Int64()) },
		func(n []int) int {
			var walk func(x, y int) int
			walk = func(x, y int) int {
				if x > n[2] || y > n[3] || x == n[4] && y == n[5] {
					return 0
				}
				return judgment(x == n[2] && y == n[3]) + walk(x+1, y) + walk(x, y+1)
			}
			return walk(0, 0)
		},
		func(n []int) int {
			return sum(n[0], func(k int) int { return judgment(new(big.Int).GCD(nil, nil, large(k), large(n[0])).Int64() == 1) })
		},
		func(n []int) int { return sum(n[1], func(k int) int { return len(fmt.Sprint(k)) }) },
		func(n []int) int { return sum(n[0], func(k int) int { return k * judgment(n[0]%k == 0) }) },
	}
	digits := regexp.MustCompile(`\d+`)
	for index := range 120 {
		q := newQuestion(0, index)
		var numbers []int
		for _, text := range digits.FindAll([]byte(q.text), -1) {
			numbers = append(numbers, decode[int](t, text))
		}
		if want := solvers[index%len(solvers)](numbers); q.right.value != want {
			t.Errorf("%s: %d, want %d", q.text, q.right.value, want)
		}
	}
}
