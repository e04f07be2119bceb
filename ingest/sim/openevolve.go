package sim

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"time"

	"evoscope/ingest/sim/internal/common"
	"evoscope/ingest/sim/internal/py"
)

const (
	checkpointEvery = 20
	migrateEvery    = 15
	traceName       = "evolution_trace.jsonl"
)

// OpenEvolve starts a search for a circle-packing program in dir, and writes the
// start of its log. The search is real: edits apply and scores are computed. Only
// the model is scripted. One step is one iteration.
func OpenEvolve(dir string, o Options) (Experiment, error) {
	rng := common.NewRand(o.Seed, 1)
	s := &search{dir: dir, rng: rng, model: model{rng: rng}, db: newPopulation(), now: o.Time()}
	s.rateLimitAt, s.namesModels = o.RateLimitAt, o.NamesModels
	s.logPath = filepath.Join(dir, "logs", s.now.Format("openevolve_20060102_150405.log"))

	seed := &program{id: common.NewID(rng), design: firstDesign, code: firstDesign.code(), evaluation: evaluate(firstDesign), found: s.now}
	s.info("controller", "This run is simulated, with random seed %d", o.Seed)
	s.logEnsemble()
	s.info("controller", "Adding initial program to database")
	s.logEvaluation(seed)
	s.admit(seed)
	s.info("controller", "Using island-based evolution with %d islands", islandCount)
	if o.Steps > 0 {
		s.info("process_parallel", "Starting process-based evolution from iteration 1 for %d iterations (total: %d)", o.Steps, o.Steps+1)
	} else {
		s.info("process_parallel", "Starting process-based evolution from iteration 1")
	}
	if err := common.WriteFile(s.logPath, s.log); err != nil {
		return nil, err
	}
	s.log = nil
	return &experiment{options: o, step: s.step, finish: s.finish}, nil
}

type search struct {
	dir, logPath string
	rng          *rand.Rand
	model        model
	db           *population
	iteration    int
	rateLimitAt  int
	namesModels  bool
	now          time.Time
	log          []byte // lines not yet written
}

func (s *search) logf(logger, level, format string, args ...any) {
	s.log = s.now.AppendFormat(s.log, "2006-01-02 15:04:05,000")
	s.log = fmt.Appendf(s.log, " - openevolve.%s - %s - %s\n", logger, level, fmt.Sprintf(format, args...))
}

func (s *search) info(logger, format string, args ...any) { s.logf(logger, "INFO", format, args...) }

func (s *search) flush() error {
	lines := s.log
	s.log = nil
	return common.AppendFile(s.logPath, lines)
}

// advance moves the clock on by at least a millisecond, the log's resolution,
// because readers order programs by time.
func (s *search) advance(to time.Time) {
	s.now = s.now.Add(time.Millisecond)
	if to.After(s.now) {
		s.now = to
	}
}

func (s *search) step(iteration int, now time.Time) error {
	s.iteration = iteration
	s.advance(now)
	if !s.callModel() {
		s.logModel(noMishap)
		s.logf("process_parallel", "WARNING", "Iteration %d error: LLM generation failed: %s", iteration, rateLimitError)
		return s.flush()
	}
	trouble := s.model.mishapAt(iteration)
	s.logModel(trouble)
	switch trouble {
	case noDiffs:
		s.logf("process_parallel", "WARNING", "Iteration %d error: No valid diffs found in response", iteration)
		return s.flush()
	case overloaded:
		s.logf("process_parallel", "WARNING", "Iteration %d error: LLM generation failed: %s", iteration, overloadedError)
		return s.flush()
	}

	child := s.breed(trouble)
	s.logEvaluation(child)
	s.admit(child)
	s.info("process_parallel", "Iteration %d: Program %s (parent: %s) completed in %.2fs", iteration, child.id, child.parentID, child.seconds)
	s.info("process_parallel", "Metrics: %s", formatMetrics(child.metrics))
	if s.db.best() == child {
		s.info("process_parallel", "🌟 New best solution found at iteration %d: %s", iteration, child.id)
	}
	if iteration%migrateEvery == 0 {
		s.migrate()
	}
	if err := common.AppendFile(filepath.Join(s.dir, traceName), py.AppendLine(nil, child.traceLine())); err != nil {
		return err
	}
	if err := s.flush(); err != nil || iteration%checkpointEvery != 0 {
		return err
	}
	return s.checkpoint()
}

const overloadedError = "Error code: 503 - {'error': {'message': 'Simulated model overloaded, try again later', 'type': 'server_error'}}"

func (s *search) breed(trouble mishap) *program {
	island := (s.iteration - 1) % islandCount
	parent, rivals := s.db.parent(s.rng, island), s.db.ranked(island)
	r := s.model.answer(parent.design, s.iteration, trouble)
	// Like a model shown earlier attempts, it seldom repeats a living program.
	for try := 0; try < 4 && trouble == noMishap && holds(s.db.alive, r.design); try++ {
		r = s.model.answer(parent.design, s.iteration, trouble)
	}
	child := &program{
		id: common.NewID(s.rng), design: r.design, code: r.design.code(), evaluation: evaluate(r.design),
		iteration: s.iteration, island: island, found: s.now, seconds: 3 + 4*s.rng.ExpFloat64(),
		system: systemPrompt, user: userPrompt(parent, rivals[:min(3, len(rivals))]), response: r.text(), changes: r.changes(),
	}
	child.descendFrom(parent)
	if trouble == timeout {
		child.seconds += timeoutSeconds
	}
	return child
}

func holds(programs []*program, d design) bool {
	return slices.ContainsFunc(programs, func(p *program) bool { return p.design == d })
}

func (s *search) logEvaluation(p *program) {
	switch broken := p.design.broken(); broken.fault {
	case crashes:
		s.logf("evaluator", "ERROR", "All evaluation attempts failed for program %s. Last error: %s", p.id, broken.message)
	case hangs:
		s.logf("evaluator", "WARNING", "Evaluation timed out after %ds", timeoutSeconds)
	default:
		s.info("evaluator", "Evaluated program %s in %.2fs: %s", p.id, 0.01+p.features[1]/2e6, formatMetrics(p.metrics))
	}
}

func (s *search) admit(p *program) {
	if cell, won := s.db.add(p); won {
		s.info("database", "Island %d has a new elite in cell {'%s': %d, '%s': %d}", p.island, featureNames[0], cell[0], featureNames[1], cell[1])
	}
}

// migrate copies each island's best native program to the next island.
func (s *search) migrate() {
	s.info("process_parallel", "Performing migration at iteration %d", s.iteration)
	var copies []*program
	for island := range islandCount {
		natives := slices.DeleteFunc(s.db.ranked(island), func(p *program) bool { return p.migrant })
		target := (island + 1) % islandCount
		if len(natives) == 0 || holds(s.db.ranked(target), natives[0].design) {
			continue
		}
		c := *natives[0]
		c.id, c.parentID, c.island, c.iteration, c.migrant, c.response = common.NewID(s.rng), c.id, target, 0, true, ""
		copies = append(copies, &c)
	}
	for _, c := range copies {
		s.advance(s.now)
		c.found = s.now
		s.admit(c)
		s.info("database", "Program %s migrated to island %d", c.id[:8], c.island)
	}
}

func (s *search) checkpoint() error {
	name := fmt.Sprintf("checkpoints/checkpoint_%d", s.iteration)
	dir := filepath.Join(s.dir, name)
	for _, p := range s.db.alive {
		if err := common.WriteFile(filepath.Join(dir, "programs", p.id+".json"), py.Dumps(p.record())); err != nil {
			return err
		}
	}
	if err := common.WriteFile(filepath.Join(dir, "metadata.json"), py.Dumps(s.db.metadata(s.iteration))); err != nil {
		return err
	}
	if err := saveCheckpointBest(dir, s.db.best(), s.iteration, s.now); err != nil {
		return err
	}
	s.info("controller", "Saved checkpoint at iteration %d to %s", s.iteration, name)
	return s.flush()
}

func (s *search) finish() error {
	s.advance(s.now)
	best := s.db.best()
	s.info("controller", "Evolution complete. Best program has metrics: %s", formatMetrics(best.metrics))
	if err := s.flush(); err != nil {
		return err
	}
	return saveBest(filepath.Join(s.dir, "best"), best, py.Object{
		"id", best.id, "generation", best.generation, "iteration", best.iteration, "timestamp", common.Epoch(best.found),
		"parent_id", best.parentOrNull(), "metrics", best.metrics, "language", "python", "saved_at", common.Epoch(s.now),
	})
}

func saveCheckpointBest(dir string, best *program, iteration int, now time.Time) error {
	return saveBest(dir, best, py.Object{
		"id", best.id, "generation", best.generation, "iteration", best.iteration, "current_iteration", iteration,
		"metrics", best.metrics, "language", "python", "timestamp", common.Epoch(best.found), "saved_at", common.Epoch(now),
	})
}

func saveBest(dir string, best *program, info py.Object) error {
	if err := common.WriteFile(filepath.Join(dir, "best_program.py"), []byte(best.code)); err != nil {
		return err
	}
	return common.WriteFile(filepath.Join(dir, "best_program_info.json"), py.DumpsIndented(info))
}
