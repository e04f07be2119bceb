package simtest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"time"

	"evoscope/ingest/sim"
	"evoscope/ingest/sim/internal/common"
	"evoscope/ingest/sim/internal/py"
)

// skyProgram guesses one constant. Its score falls with the distance from the right one.
type skyProgram struct {
	id                    string
	parent                *skyProgram
	guess                 float64
	iteration, generation int
	found                 time.Time
	metadata              py.Object
	context               py.List
	isCopy                bool
}

func (p *skyProgram) code() string { return fmt.Sprintf("# simulated\nGUESS = %.4f\n", p.guess) }

func (p *skyProgram) score() float64 { return 1 / (1 + math.Abs(p.guess-7)) }

func (p *skyProgram) metrics() py.Object { return py.Object{"combined_score", p.score()} }

func (p *skyProgram) parentID() any {
	if p.parent == nil {
		return nil
	}
	return p.parent.id
}

func (p *skyProgram) record() py.Object {
	var prompts any
	if p.parent != nil && !p.isCopy {
		prompt := "# Current Solution Information\nGuess better.\n\n# Current Solution\n```python\n" + p.parent.code() + "\n```\n\n# Task\nEdit it."
		response := fmt.Sprintf("Try another value for the constant.\n<<<<<<< SEARCH\nGUESS = %.4f\n=======\nGUESS = %.4f\n>>>>>>> REPLACE", p.parent.guess, p.guess)
		prompts = py.Object{"diff_user_message", py.Object{"system", "You guess a number.", "user", prompt, "responses", py.List{response}}}
	}
	return py.Object{
		"id", p.id, "solution", p.code(), "language", "python", "metrics", p.metrics(), "iteration_found", p.iteration,
		"parent_id", p.parentID(), "other_context_ids", p.context, "timestamp", common.Epoch(p.found), "metadata", p.metadata,
		"artifacts", py.Object{}, "prompts", prompts, "generation", p.generation,
	}
}

type skyDiscover struct {
	dir, log, statistics string
	rng                  *rand.Rand
	islands              [2][]*skyProgram // the best first
	best                 *skyProgram
	now                  time.Time
	iteration            int
}

// SkyDiscover starts a simulated run of SkyDiscover's AdaEvolve in dir. A step is one iteration.
func SkyDiscover(dir string, o sim.Options) (sim.Experiment, error) {
	s := &skyDiscover{dir: dir, rng: common.NewRand(o.Seed, 8), now: o.Time()}
	stamp := s.now.Format("20060102_150405")
	s.log = filepath.Join(dir, "logs", "adaevolve_"+stamp+".log")
	s.statistics = filepath.Join(dir, "adaevolve_iteration_stats_"+stamp+".jsonl")
	s.best = &skyProgram{id: common.NewID(s.rng), found: s.now, metadata: py.Object{}}
	s.admit(0, s.best)
	s.admit(1, &skyProgram{id: common.NewID(s.rng), found: s.now.Add(time.Millisecond), metadata: py.Object{"seeded_to_island", 1}, isCopy: true})
	if err := os.MkdirAll(filepath.Dir(s.log), 0o755); err != nil {
		return nil, err
	}
	return sim.Stepped(o, s.step, s.finish), s.say("INFO", "AdaEvolve: Running %d iterations across 2 islands", o.Steps)
}

func (s *skyDiscover) say(level, format string, values ...any) error {
	line := fmt.Sprintf("%s - skydiscover.runner - %s - %s\n", s.now.Format("2006-01-02 15:04:05,000"), level, fmt.Sprintf(format, values...))
	return common.AppendFile(s.log, []byte(line))
}

func (s *skyDiscover) admit(island int, p *skyProgram) {
	const size = 6
	members := append(slices.Clone(s.islands[island]), p)
	slices.SortStableFunc(members, func(a, b *skyProgram) int { return cmp.Compare(b.score(), a.score()) })
	s.islands[island] = members[:min(len(members), size)]
	if p.score() > s.best.score() {
		s.best = p
	}
}

func (s *skyDiscover) step(n int, now time.Time) error {
	s.now = now
	s.iteration = n
	island := (n - 1) % 2
	result, err := s.breed(island)
	line := py.Object{"iteration", n, "timestamp", now.Format("2006-01-02T15:04:05.000000"), "global", py.Object{"current_island_idx", island}, "iteration_result", result}
	err = errors.Join(err, common.AppendFile(s.statistics, py.AppendLine(nil, line)))
	if n%10 != 0 {
		return err
	}
	migrant := *s.islands[0][0]
	migrant.id = common.NewID(s.rng)
	migrant.parent = s.islands[0][0]
	migrant.found = now.Add(time.Millisecond)
	migrant.metadata = py.Object{"migrated_from", 0, "migrated_to", 1}
	migrant.context = nil
	migrant.isCopy = true
	s.admit(1, &migrant)
	return errors.Join(err, s.checkpoint())
}

func (s *skyDiscover) breed(island int) (result py.Object, err error) {
	if s.iteration%7 == 0 {
		const cause = "All 1 attempts failed: the response has no code"
		return py.Object{"success", false, "error", cause}, s.say("WARNING", "Iteration %d: %s", s.iteration, cause)
	}
	parent := common.Pick(s.rng, s.islands[island])
	child := &skyProgram{
		id: common.NewID(s.rng), parent: parent, guess: parent.guess + 0.5 + s.rng.NormFloat64(), iteration: s.iteration, generation: parent.generation + 1,
		found: s.now, metadata: py.Object{"changes", "Change 1: GUESS", "parent_metrics", parent.metrics()}, context: py.List{s.islands[1-island][0].id},
	}
	s.admit(island, child)
	result = py.Object{
		"success", true, "error", nil, "iteration_time_seconds", 1.5, "llm_generation_time_seconds", 1.25, "eval_time_seconds", 0.25,
		"child_program", py.Object{"id", child.id, "metrics", child.metrics(), "generation", child.generation, "parent_id", parent.id},
	}
	return result, s.say("INFO", "Iteration %d: Program %.8s (parent: %.8s) completed in 1.50s (llm: 1.25s, eval: 0.25s)", s.iteration, child.id, parent.id)
}

func (s *skyDiscover) checkpoint() (err error) {
	dir := filepath.Join(s.dir, "checkpoints", fmt.Sprint("checkpoint_", s.iteration))
	var islands py.List
	for _, members := range s.islands {
		var ids py.List
		for _, p := range members {
			ids = append(ids, p.id)
			err = errors.Join(err, common.WriteFile(filepath.Join(dir, "programs", p.id+".json"), py.Dumps(p.record())))
		}
		islands = append(islands, ids)
	}
	return errors.Join(
		err,
		common.WriteFile(filepath.Join(dir, "metadata.json"), py.Dumps(py.Object{"best_program_id", s.best.id, "last_iteration", s.iteration})),
		common.WriteFile(filepath.Join(dir, "adaevolve_metadata.json"), py.DumpsIndented(py.Object{"num_islands", 2, "islands", islands})),
		s.saveBest(dir, s.best.metrics()),
		s.say("INFO", "Checkpoint %d: best=combined_score=%.4f", s.iteration, s.best.score()),
	)
}

func (s *skyDiscover) saveBest(dir string, metrics py.Object) error {
	p := s.best
	info := py.Object{
		"id", p.id, "generation", p.generation, "iteration", p.iteration, "timestamp", common.Epoch(p.found), "parent_id", p.parentID(),
		"metrics", metrics, "language", "python", "saved_at", common.Epoch(s.now.Add(time.Second)),
	}
	return errors.Join(common.WriteFile(filepath.Join(dir, "best_program.py"), []byte(p.code())), common.WriteFile(filepath.Join(dir, "best_program_info.json"), py.DumpsIndented(info)))
}

func (s *skyDiscover) finish() error {
	return errors.Join(
		s.checkpoint(),
		s.say("INFO", "Discovery completed. Best: combined_score=%.4f", s.best.score()),
		s.saveBest(filepath.Join(s.dir, "best"), append(s.best.metrics(), "test_combined_score", s.best.score())),
	)
}
