package sim

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"evoscope/ingest/sim/internal/common"
	"evoscope/ingest/sim/internal/py"
)

const (
	dataset         = "simulated_maths"
	problemsPerPass = 12
	verifierCount   = 3
	maxSteps        = 4
	memoryLength    = 3
	// crashedProblem is where the last branch crashes, in the first pass.
	crashedProblem = 2
)

// branch is one model setting that works on every problem.
type branch struct {
	id, model   string
	temperature float64
	skill       float64 // the chance of a correct first answer
}

var branches = []branch{
	{"steady_temp_0.4", "simulated-large", 0.4, 0.45},
	{"bold_temp_1.0", "simulated-small", 1.0, 0.25},
}

// AlphaApollo starts a run of the evolving pipeline below dir/outputs: two
// branches, four rounds and three verifiers. The questions are generated and
// their answers computed; solvers and verifiers are scripted. One step is one
// problem's file, and twelve make a pass.
func AlphaApollo(dir string, o Options) (Experiment, error) {
	p := pipeline{dir: dir, seed: o.Seed, branches: branches, rounds: 4}
	if err := os.MkdirAll(p.folder(), 0o755); err != nil {
		return nil, err
	}
	return &experiment{options: o, step: func(n int, _ time.Time) error {
		return p.write((n-1)/problemsPerPass, (n-1)%problemsPerPass, n-1 == crashedProblem)
	}}, nil
}

type pipeline struct {
	dir      string
	seed     uint64
	branches []branch
	rounds   int
	padding  int // lines of scratch work in each solution, to make files large
}

func (p pipeline) folder() string {
	return filepath.Join(p.dir, "outputs", dataset, "demo", fmt.Sprintf("k_branches_%d", len(p.branches)))
}

func (p pipeline) write(pass, index int, crashLast bool) error {
	rng := common.NewRand(p.seed, uint64(pass+1)<<32|uint64(index))
	s := &solving{question: newQuestion(p.seed, index), rng: rng, openers: rng.Perm(len(openers)), padding: p.padding}
	var results py.List
	var best attempt
	var bestBranch string
	var totalRate, elapsed float64
	for i, b := range p.branches {
		if crashLast && i == len(p.branches)-1 {
			results = append(results, py.Object{"branch_id", b.id, "success", false, "success_rate", 0.0, "final_answer", nil,
				"final_answer_correct", nil, "verifier_judgment", nil, "elapsed", 0.0, "error", overloadedError})
			continue
		}
		var last attempt
		var won float64
		for r := range p.rounds {
			if last = s.attempt(b, r, last); last.correct {
				won++
			}
		}
		rate, seconds := won/float64(p.rounds), float64(p.rounds)*(6+9*rng.Float64())
		totalRate, elapsed = totalRate+rate, elapsed+seconds
		results = append(results, py.Object{"branch_id", b.id, "success", true, "success_rate", rate, "final_answer", strconv.Itoa(last.value),
			"final_answer_correct", last.correct, "verifier_judgment", judgment(last.accepted), "elapsed", seconds, "error", nil})
		if i == 0 || last.accepted && !best.accepted {
			best, bestBranch = last, b.id
		}
	}
	name := fmt.Sprintf("problem%d_steps%d_policy_envs1_verifier_envs%d_output.json", index, maxSteps, verifierCount)
	return common.WriteFile(filepath.Join(p.folder(), fmt.Sprintf("test_%d", pass), name), py.DumpsIndented(py.Object{
		"problem_index", index, "question", s.text, "ground_truth", strconv.Itoa(s.right.value), "gt_traj", s.right.text,
		"data_source", dataset, "full_config", p.config(), "k_branches", len(p.branches),
		"best_branch_id", bestBranch, "best_answer", strconv.Itoa(best.value), "best_answer_correct", best.correct,
		"branch_results", results, "step_outputs", s.steps,
		"summary", py.Object{"aggregated_success_rate", totalRate / float64(len(p.branches)), "elapsed", elapsed},
	}))
}

func (p pipeline) config() py.Object {
	model := func(name string, temperature float64) py.Object {
		return py.Object{"model_name", name, "base_url", "http://models.invalid/v1", "api_key", simulatedToken, "temperature", temperature, "max_tokens", 4096}
	}
	var settings py.List
	for _, b := range p.branches {
		settings = append(settings, py.Object{"branch_id", b.id, "policy_model_cfg", model(b.model, b.temperature)})
	}
	env := py.Object{"max_steps", maxSteps, "history_length", maxSteps, "memory_type", "simple", "enable_python_code", true}
	return py.Object{
		"run", py.Object{"tag", "demo", "dataset_name", dataset, "policy_env_num", 1, "verifier_env_num", verifierCount},
		"env", py.Object{"name", "informal_math_evolving", "config", py.Object{"informal_math_evolving", py.Object{
			"evolving_round", p.rounds, "enable_verify", true, "nd_memory", py.Object{"scored_history_length", memoryLength},
			"policy_env", env, "verifier_env", env,
		}}},
		"default_verifier_cfg", model("simulated-verifier", 0.2), "branches", settings,
		"policy_model_cfg", model(p.branches[0].model, p.branches[0].temperature), "verifier_cfg", model("simulated-verifier", 0.2),
	}
}

// openers make each solution to a problem distinct, so that a memory entry
// identifies its attempt. There must be one for each round of each branch.
var openers = []string{
	"Start from the definition.", "A counting argument is enough.", "Break the problem into parts.", "Look at the structure first.",
	"There is a short route.", "Take it one step at a time.", "A standard fact applies.", "No search is needed here.",
	"Set the calculation out in full.", "Reduce it to smaller numbers.", "Work from the given values.", "Keep the arithmetic simple.",
}

// solving is the work of all branches on one problem, with their shared memory.
type solving struct {
	question
	rng     *rand.Rand
	openers []int
	padding int
	memory  []string
	steps   py.List
}

type attempt struct {
	working
	branch            string
	round             int
	correct, accepted bool
}

func judgment(accepted bool) int {
	if accepted {
		return 1
	}
	return 0
}

func (s *solving) attempt(b branch, round int, previous attempt) attempt {
	chance, thought := b.skill, "I will work this out by hand."
	switch {
	case round == 0:
	case previous.accepted && previous.correct:
		chance, thought = 0.9, "My last answer was accepted, but I will derive it again."
	case previous.accepted:
		chance, thought = 0.2, "The verifiers were content, so the method seems sound."
	default:
		chance, thought = b.skill+0.1, fmt.Sprintf("The verifiers rejected %d. I should question each step.", previous.value)
	}
	a := attempt{working: common.Pick(s.rng, s.slips), branch: b.id, round: round, correct: s.rng.Float64() < chance}
	if a.correct {
		a.working = s.right
	}
	var solution strings.Builder
	solution.WriteString(openers[s.openers[len(s.memory)]] + " ")
	for range s.padding {
		x, y := s.rng.IntN(9000), s.rng.IntN(9000)
		fmt.Fprintf(&solution, "As a check on the way, $%d \\times %d = %d$, which is in range.\n", x, y, x*y)
	}
	fmt.Fprintf(&solution, `%s This gives $\boxed{%d}$.`, a.text, a.value)

	prompt := "You are a simulated maths solver.\n\nQuestion: " + s.text + "\n\n"
	recalled := strings.Join(s.memory[max(0, len(s.memory)-memoryLength):], "\n")
	anchor := s.text
	if recalled != "" {
		prompt, anchor = prompt+"Earlier solutions and their reviews:\n"+recalled+"\n\n", recalled
	}
	prompt += "Think, then either run Python or give a boxed answer."
	solver := []action{{"answer", thought, solution.String()}}
	if a.correct && s.rng.Float64() < 0.4 {
		solver = []action{{toolTag, "A few lines of code will give me a number to aim for.", s.code},
			{"answer", fmt.Sprintf("The code printed %d. Now for the argument.", a.value), solution.String()}}
	}
	s.record(a, "policy", prompt, anchor, [][]action{solver})

	var report string
	a.accepted, report = s.verify(a, solution.String())
	s.memory = append(s.memory, fmt.Sprintf("[Action: '<report>\n%s\n</report>', Observation: '%s']", report, solution.String()))
	return a
}

// verify records the verifiers' steps and their vote.
func (s *solving) verify(a attempt, solution string) (accepted bool, report string) {
	// Verifiers share their blind spots: on some attempts most are misled.
	errorRate := 0.1
	if s.rng.Float64() < 0.2 {
		errorRate = 0.8
	}
	var scripts [][]action
	var finals py.List
	var reports [2][]string
	for range verifierCount {
		misled := s.rng.Float64() < errorRate
		vote := judgment(a.correct != misled)
		finding := common.Pick(s.rng, [2][]string{
			{"One step is asserted without support, and I doubt the total.", "The method seems to miscount a case.", "I cannot reproduce this value."},
			{"Each step follows from the one before.", "The method suits the question and the arithmetic holds.", "I found no gap in the argument."},
		}[vote])
		var script []action
		if !misled && s.rng.Float64() < 0.2 {
			script = []action{{toolTag, "Better to compute it than to trust it.", s.code}}
			finding = fmt.Sprintf("My program prints %d, and the solution claims %d.", s.right.value, a.value)
		}
		final := action{"report", "Compare the steps with the question.", fmt.Sprintf(`%s \boxed{%d}`, finding, vote)}
		scripts, finals, reports[vote] = append(scripts, append(script, final)), append(finals, final.String()), append(reports[vote], final.body)
	}
	s.record(a, "verifier", "You are a simulated verifier. Report 1 or 0.\n\nQuestion: "+s.text+"\n\nSolution: "+solution, solution, scripts)

	accepted = len(reports[1]) > len(reports[0])
	majority := judgment(accepted)
	var counts py.Object
	for vote, cast := range reports {
		if len(cast) > 0 {
			counts = append(counts, strconv.Itoa(vote), len(cast))
		}
	}
	report = reports[majority][0]
	s.steps = append(s.steps, py.Object{
		"role", "verifier_aggregation", "branch_id", a.branch, "step", maxSteps, "evolving_round", a.round,
		"majority_judgment", majority, "judgment_counts", counts, "representative_report", report, "final_verifier_actions", finals,
		"policy_answer_correct", a.correct, "verifier_judgment", majority, "verifier_judgment_correct", accepted == a.correct,
	})
	return accepted, report
}
