package simtest

import (
	"errors"
	"fmt"
	"math"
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

const shinkaDatabase = "programs.sqlite"

// shinkaProgram guesses a number, and scores minus its distance from a target.
type shinkaProgram struct {
	id     string
	guess  float64
	island int
	moves  py.List
}

func (p *shinkaProgram) score() float64 { return -math.Abs(p.guess - 7) }

type shinkaRun struct {
	dir     string
	rng     *rand.Rand
	correct []*shinkaProgram
	best    *shinkaProgram
	rows    int
	// filler lengthens the code, and with it the prompts.
	filler string
	files  map[string][]byte // of the current step
}

// Shinka starts a ShinkaEvolve run on two islands in dir. A step is an iteration: it gives
// a program, an incorrect one or a failed attempt, and now and then changes older rows.
func Shinka(dir string, o sim.Options) (sim.Experiment, error) {
	r := &shinkaRun{dir: dir, rng: common.NewRand(o.Seed, 9), files: map[string][]byte{}}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	now := o.Time()
	err := errors.Join(
		r.log(now, "ASYNC EVOLUTION RUN STARTED"),
		r.log(now, fmt.Sprint("Target generations: ", o.Steps+1)),
		withDatabase(filepath.Join(dir, shinkaDatabase), func(db *database) { r.begin(db, now) }),
		r.log(now, "Program "+r.correct[0].id+" added to DB - score: -7.0."),
	)
	step := func(n int, at time.Time) error {
		now = at
		return r.step(n, at)
	}
	finish := func() error { return r.log(now, "ASYNC EVOLUTION COMPLETED") }
	return sim.Stepped(o, step, finish), err
}

func (r *shinkaRun) log(now time.Time, message string) error {
	line := now.Format(time.DateTime) + " - shinka.core.async_runner - INFO - " + message + "\n"
	return common.AppendFile(filepath.Join(r.dir, "evolution_run.log"), []byte(line))
}

func (r *shinkaRun) step(n int, now time.Time) error {
	err := withDatabase(filepath.Join(r.dir, shinkaDatabase), func(db *database) { r.iterate(db, n, now) })
	for name, data := range r.files {
		err = errors.Join(err, common.WriteFile(filepath.Join(r.dir, fmt.Sprint("gen_", n), name), data))
	}
	clear(r.files)
	return errors.Join(err, r.log(now, fmt.Sprint("Finished generation ", n)))
}

func (r *shinkaRun) code(p *shinkaProgram) string {
	return fmt.Sprintf("# A simulated program.\n%sdef run():\n    return %v", r.filler, p.guess)
}

func (r *shinkaRun) row(p *shinkaProgram, generation int, now time.Time) py.Object {
	r.rows++
	return py.Object{
		"id", p.id, "code", r.code(p), "language", "python", "generation", generation, "timestamp", common.Epoch(now),
		"island_idx", p.island, "migration_history", py.List{},
	}
}

func (r *shinkaRun) evaluation(p *shinkaProgram) py.Object {
	return py.Object{
		"correct", true, "combined_score", p.score(), "text_feedback", fmt.Sprintf("It is off by %.3f.", -p.score()),
		"public_metrics", py.Object{"error", -p.score()}, "private_metrics", py.Object{"guess", p.guess},
	}
}

func (r *shinkaRun) begin(db *database, now time.Time) {
	db.script(shinkaSchema)
	for island := range 2 {
		p := &shinkaProgram{id: common.NewID(r.rng), island: island}
		metadata := py.Object{"patch_type", "init", "embed_cost", 0.0001}
		if island > 0 {
			metadata = append(metadata, "_is_island_copy", true, "_original_program_id", r.correct[0].id)
		}
		db.insert("programs", slices.Concat(r.row(p, 0, now), r.evaluation(p), py.Object{"metadata", metadata}))
		r.keep(db, p)
	}
}

func (r *shinkaRun) keep(db *database, p *shinkaProgram) {
	r.correct = append(r.correct, p)
	if r.best == nil || p.score() > r.best.score() {
		r.best = p
		db.insert("metadata_store", py.Object{"key", "best_program_id", "value", p.id})
	}
}

func (r *shinkaRun) iterate(db *database, n int, now time.Time) {
	parent := common.Pick(r.rng, []*shinkaProgram{r.best, common.Pick(r.rng, r.correct)})
	inspiration := common.Pick(r.rng, r.correct)
	child := &shinkaProgram{id: common.NewID(r.rng), guess: parent.guess + r.rng.NormFloat64(), island: parent.island}
	patch := common.Pick(r.rng, []string{"diff", "diff", "full", "cross"})
	title := fmt.Sprint("guess_", n)
	description := fmt.Sprintf("Guess %.3f in place of %.3f.", child.guess, parent.guess)
	model := common.Pick(r.rng, []string{"simulated-small", "simulated-large"})
	response := fmt.Sprintf("<NAME>\n%s\n</NAME>\n<DESCRIPTION>\n%s\n</DESCRIPTION>\nreturn %v", title, description, child.guess)
	edit := py.Object{"patch_type", patch, "patch_name", title, "patch_description", description, "model_name", model, "api_costs", 0.01}
	if n%7 == 0 {
		why := py.Object{"failure_class", "patch_apply_failed", "failure_reason", "The text to replace is not there", "parent_id", parent.id}
		db.insert("attempt_log", py.Object{"generation", n, "stage", "proposal", "status", "failed", "details", slices.Concat(edit, why), "created_at", common.Epoch(now)})
		r.files["attempts/novelty_1/resample_1/patch_1/llm_response.txt"] = []byte(response)
		return
	}
	row := slices.Concat(r.row(child, n, now), py.Object{
		"parent_id", parent.id, "archive_inspiration_ids", py.List{inspiration.id}, "top_k_inspiration_ids", py.List{},
		"metadata", append(edit, "llm_result", r.exchange(model, patch, parent, inspiration, response), "compute_time", 1.5),
	})
	if n%5 == 0 {
		db.insert("programs", append(row, "correct", false, "combined_score", 0.0))
		r.files["results/correct.json"] = py.DumpsIndented(py.Object{"correct", false, "error", "division by zero"})
		return
	}
	db.insert("programs", append(row, r.evaluation(child)...))
	r.files["results/metrics.json"] = py.DumpsIndented(py.Object{"combined_score", child.score()})
	r.keep(db, child)
	if n%4 == 0 {
		db.run("UPDATE programs SET metadata = json_set(metadata, '$.meta_cost', 0.002) WHERE id = ?", child.id)
		r.migrate(db, common.Pick(r.rng, r.correct[2:]), n, now)
	}
}

func (r *shinkaRun) exchange(model, patch string, parent, inspiration *shinkaProgram, response string) py.Object {
	fenced := func(p *shinkaProgram) string { return "```python\n" + r.code(p) + "\n```\n\n" }
	prompt := "# Prior programs\n\n" + fenced(inspiration) + "# Current program\n\n" + fenced(parent) + "Guess better.\n\n"
	if patch == "cross" {
		prompt += "# Crossover Inspiration Programs\n" + fenced(inspiration)
	}
	return py.Object{
		"content", response, "msg", prompt, "system_msg", "You are a simulated model.", "thought", "A random step will do.",
		"new_msg_history", py.List{py.Object{"role", "user", "content", prompt}, py.Object{"role", "assistant", "content", response}},
		"model_name", model, "input_tokens", len(prompt) / 4, "output_tokens", len(response) / 4,
	}
}

func (r *shinkaRun) migrate(db *database, p *shinkaProgram, n int, now time.Time) {
	p.moves = append(p.moves, py.Object{"generation", n, "from", p.island, "to", 1 - p.island, "timestamp", common.Epoch(now)})
	p.island = 1 - p.island
	db.run("UPDATE programs SET island_idx = ?, migration_history = ? WHERE id = ?", p.island, p.moves, p.id)
}

// ShinkaWorkload writes a database of n programs of about 18 KB, most of it their prompts.
func ShinkaWorkload(dir string, n int) (sim.Facts, error) {
	r := &shinkaRun{
		dir: dir, rng: common.NewRand(1, 9), files: map[string][]byte{},
		filler: strings.Repeat("# This line makes the \"program\" as long as a real one.\n", 56),
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return sim.Facts{}, err
	}
	now := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	err := withDatabase(filepath.Join(dir, shinkaDatabase), func(db *database) {
		r.begin(db, now)
		for iteration := 1; r.rows < n && db.err == nil; iteration++ {
			r.iterate(db, iteration, now.Add(time.Duration(iteration)*time.Second))
		}
	})
	return sim.Facts{Programs: r.rows, BestID: r.best.id}, err
}
