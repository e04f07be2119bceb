// Package simtest simulates the frameworks that the demo does not show. Only tests and benchmarks use it.
package simtest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"evoscope/ingest/sim"
	"evoscope/ingest/sim/internal/common"
	"evoscope/ingest/sim/internal/py"
)

// The simulated task is to write a recipe card in two steps. An example needs one rule in each step's prompt.
var (
	gepaComponents = [2]string{"plan", "write"}
	gepaSeed       = [2]string{"List the steps of the recipe.", "Write the recipe card."}
	gepaRules      = [2][]string{
		{"Preheat first.", "Soak overnight.", "Rest the dough.", "Chill before serving."},
		{"Give weights in grams.", "Name the allergens.", "State the oven's heat."},
	}
)

const gepaExamples = 8

// gepaCandidate has the rules that each component's prompt gives.
type gepaCandidate struct {
	rules   [2][]string
	parents []int
}

func (c gepaCandidate) text(component int) string {
	return strings.Join(append([]string{gepaSeed[component]}, c.rules[component]...), "\n")
}

func (c gepaCandidate) texts() py.Object {
	return py.Object{gepaComponents[0], c.text(0), gepaComponents[1], c.text(1)}
}

func (c gepaCandidate) scores(examples []int) (scores []float64, sum float64) {
	for _, example := range examples {
		score := 0.0
		for i, rules := range gepaRules {
			if slices.Contains(c.rules[i], rules[example%len(rules)]) {
				score += 0.5
			}
		}
		scores = append(scores, score)
		sum += score
	}
	return scores, sum
}

func (c gepaCandidate) validate() (scores []float64, mean float64) {
	examples := make([]int, gepaExamples)
	for i := range examples {
		examples[i] = i
	}
	scores, sum := c.scores(examples)
	return scores, sum / gepaExamples
}

type gepa struct {
	dir        string
	rng        *rand.Rand
	candidates []gepaCandidate
	trace      py.List
	log        []string // the messages of this iteration
}

// GEPA starts a simulated run of GEPA in dir. A step is one iteration: a mutation or, now and then, a merge.
func GEPA(dir string, o sim.Options) (sim.Experiment, error) {
	g := &gepa{dir: dir, rng: common.NewRand(o.Seed, 7), candidates: []gepaCandidate{{}}}
	g.say("Base program full valset score: 0.0 over %d / %d examples", gepaExamples, gepaExamples)
	output := filepath.Join(dir, "generated_best_outputs_valset", "task_0", "iter_0_prog_0.json")
	if err := common.WriteFile(output, py.DumpsIndented(py.Object{"step", 1, "score", 0.0})); err != nil {
		return nil, err
	}
	return sim.Stepped(o, g.step, nil), g.save(0)
}

func (g *gepa) say(format string, values ...any) {
	g.log = append(g.log, fmt.Sprintf(format, values...))
}

func listOf[T any](values []T) py.List {
	all := make(py.List, len(values))
	for i, value := range values {
		all[i] = value
	}
	return all
}

func (g *gepa) step(n int, _ time.Time) error {
	propose := g.mutate
	if n%5 == 0 && len(g.candidates) > 2 {
		propose = g.merge
	}
	sample := g.rng.Perm(12)[:3]
	child, entry, accepted := propose(sample)
	entry = append(py.Object{"i", n - 1, "subsample_ids", listOf(sample)}, entry...)
	if accepted {
		scores, mean := child.validate()
		pairs := make([]string, len(scores))
		for i, score := range scores {
			pairs[i] = fmt.Sprintf("%d: %s", i, py.Dumps(score))
		}
		g.say("Valset score for new program: %s (coverage %d / %d)", py.Dumps(mean), gepaExamples, gepaExamples)
		g.say("Individual valset scores for new program: {%s}", strings.Join(pairs, ", "))
		g.say("New program candidate index: %d", len(g.candidates))
		entry = append(entry, "new_program_idx", len(g.candidates))
		g.candidates = append(g.candidates, child)
	}
	g.trace = append(g.trace, entry)
	return g.save(n)
}

func (g *gepa) mutate(sample []int) (child gepaCandidate, entry py.Object, accepted bool) {
	index, component := max(g.rng.IntN(len(g.candidates)), g.rng.IntN(len(g.candidates))), g.rng.IntN(2)
	parent := g.candidates[index]
	child = gepaCandidate{rules: parent.rules, parents: []int{index}}
	kept := parent.rules[component][max(len(parent.rules[component])-2, 0):]
	child.rules[component] = append(slices.Clone(kept), common.Pick(g.rng, gepaRules[component]))
	before, was := parent.scores(sample)
	after, now := child.scores(sample)
	_, mean := parent.validate()
	g.say("Selected program %d score: %s", index, py.Dumps(mean))
	g.say("Proposed new text for %s: %s", gepaComponents[component], child.text(component))
	if now > was {
		g.say("New subsample score %s is better than old score %s. Continue to full eval.", py.Dumps(now), py.Dumps(was))
	} else {
		g.say("New subsample score %s is not better than old score %s, skipping", py.Dumps(now), py.Dumps(was))
	}
	return child, py.Object{"selected_program_candidate", index, "subsample_scores", listOf(before), "new_subsample_scores", listOf(after)}, now > was
}

func (g *gepa) merge(sample []int) (child gepaCandidate, entry py.Object, accepted bool) {
	a, b := len(g.candidates)-2, len(g.candidates)-1
	child = gepaCandidate{rules: [2][]string{g.candidates[a].rules[0], g.candidates[b].rules[1]}, parents: []int{a, b}}
	first, firstSum := g.candidates[a].scores(sample)
	second, secondSum := g.candidates[b].scores(sample)
	after, now := child.scores(sample)
	g.say("Merged programs %d and %d via ancestor 0", a, b)
	accepted = now >= max(firstSum, secondSum)
	if !accepted {
		g.say("New program subsample score %s is worse than both parents %s, skipping merge", py.Dumps(now), py.Dumps(py.List{firstSum, secondSum}))
	}
	return child, py.Object{
		"merged", true, "merged_entities", py.List{a, b, 0},
		"id1_subsample_scores", listOf(first), "id2_subsample_scores", listOf(second), "new_program_subsample_scores", listOf(after),
	}, accepted
}

func (g *gepa) save(iteration int) error {
	var texts, parents, examples, nodes py.List
	for i, c := range g.candidates {
		scores, mean := c.validate()
		var byID py.Object
		for id, score := range scores {
			byID = append(byID, id, numpyFloat(score))
		}
		ownParents, named := py.List{nil}, "seed"
		if i > 0 {
			ownParents, named = listOf(c.parents), strings.Trim(string(py.Dumps(listOf(c.parents))), "[]")
		}
		texts = append(texts, c.texts())
		parents = append(parents, ownParents)
		examples = append(examples, byID)
		nodes = append(nodes, py.Object{"idx", i, "score", mean, "parents", named, "role", "", "components", c.texts()})
	}
	var log []byte
	for _, message := range g.log {
		log = fmt.Appendf(log, "Iteration %d: %s\n", iteration, message)
	}
	g.log = nil
	state := filepath.Join(g.dir, "gepa_state.bin")
	return errors.Join(
		common.AppendFile(filepath.Join(g.dir, "run_log.txt"), log),
		common.WriteFile(filepath.Join(g.dir, "candidate_tree.html"), fmt.Appendf(nil, "<!-- simulated -->\n<script>\nconst NODES = %s;\n</script>\n", py.Dumps(nodes))),
		common.WriteFile(state+".tmp", pickled(py.Object{
			"program_candidates", texts, "prog_candidate_val_subscores", examples, "parent_program_for_candidate", parents,
			"frontier_type", "instance", "full_program_trace", g.trace, "i", iteration - 1,
		})),
		os.Rename(state+".tmp", state),
		common.WriteFile(filepath.Join(g.dir, "candidates.json"), py.DumpsIndented(texts)),
		common.WriteFile(filepath.Join(g.dir, "run_log.json"), py.DumpsIndented(g.trace)),
	)
}
