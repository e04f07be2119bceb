package sim

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"evoscope/ingest/internal/eventfile"
)

// logWorkloads try the readers of training logs, and the search for runs.
var logWorkloads = []workload{
	{"metrics-repeats", repeatsWorkload},
	{"metrics-huge", hugeRecordWorkload},
	{"events", eventsWorkload},
	{"table", tableWorkload},
	{"sweep", sweepWorkload},
	{"links", linksWorkload},
	{"unrelated", unrelatedWorkload},
}

// writeBuffered leaves errors to the buffer, which keeps the first.
func writeBuffered(path string, write func(w *bufio.Writer)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	write(w)
	return errors.Join(w.Flush(), f.Close())
}

func eventsWorkload(dir string, n int) (Facts, error) {
	const tags, launch = 20, 1_700_000_000
	noise := rand.New(rand.NewPCG(1, 2))
	err := writeBuffered(filepath.Join(dir, fmt.Sprintf("events.out.tfevents.%d.host.1.0", launch)), func(w *bufio.Writer) {
		_, _ = w.Write(eventfile.Opening(launch))
		for i := range n {
			step, tag := i/tags, i%tags
			number := float64(tag+1)*math.Log1p(float64(step)) + noise.Float64()
			_, _ = w.Write(eventfile.Scalar(launch+float64(i)/100, int64(step), fmt.Sprintf("train/metric_%02d", tag), float32(number)))
		}
	})
	return Facts{Steps: (n + tags - 1) / tags}, err
}

func tableWorkload(dir string, n int) (Facts, error) {
	names := strings.Fields("loss reward entropy approx_kl value_loss grad_norm explained_variance clip_fraction")
	noise := rand.New(rand.NewPCG(1, 2))
	err := writeBuffered(filepath.Join(dir, "metrics.csv"), func(w *bufio.Writer) {
		fmt.Fprintln(w, "step,epoch,"+strings.Join(names, ","))
		var row []byte
		for step := range n {
			row = fmt.Appendf(row[:0], "%d,%d", step, step/1000)
			for range names {
				row = strconv.AppendFloat(append(row, ','), noise.Float64(), 'f', -1, 64)
			}
			_, _ = w.Write(append(row, '\n'))
		}
	})
	return Facts{Steps: n}, err
}

// shortLog writes a flat log whose loss falls towards a floor.
func shortLog(path string, steps int, floor float64) error {
	return writeBuffered(path, func(w *bufio.Writer) {
		for step := 1; step <= steps; step++ {
			fmt.Fprintf(w, `{"step": %d, "loss": %g, "grad_norm": %d}`+"\n", step, floor+1/float64(step), step%7)
		}
	})
}

func sweepWorkload(dir string, n int) (Facts, error) {
	const seeds, steps, fixedSettings = 3, 50, 40
	for job := range n * seeds {
		setting, seed := job/seeds, job%seeds
		folder := filepath.Join(dir, fmt.Sprint("job-", job))
		err := writeBuffered(filepath.Join(folder, "config.json"), func(w *bufio.Writer) {
			fmt.Fprintf(w, `{"lr": %g, "width": %d, "seed": %d, "log_dir": "job-%d"`, float64(setting/10+1)/1e4, 64<<(setting%10), seed, job)
			for i := range fixedSettings {
				fmt.Fprintf(w, `, "option_%d": %d`, i, i)
			}
			fmt.Fprintln(w, "}")
		})
		if err = errors.Join(err, shortLog(filepath.Join(folder, "metrics.jsonl"), steps, float64(setting%97+seed)/100)); err != nil {
			return Facts{}, err
		}
	}
	return Facts{Steps: n * seeds * steps}, nil
}

func repeatsWorkload(dir string, n int) (Facts, error) {
	const steps = 3
	err := writeBuffered(filepath.Join(dir, "run.jsonl"), func(w *bufio.Writer) {
		for i := range n {
			fmt.Fprintf(w, `{"step": %d, "data": {"loss": %d, "grad_norm": %d}}`+"\n", i%steps, i, i%7)
		}
	})
	return Facts{Steps: min(n, steps)}, err
}

func hugeRecordWorkload(dir string, n int) (Facts, error) {
	err := writeBuffered(filepath.Join(dir, "run.jsonl"), func(w *bufio.Writer) {
		fmt.Fprint(w, `{"step": 1, "data": {"loss": 1, "weights": [0`)
		for i := 1; i < n; i++ {
			fmt.Fprintf(w, ", %d", i%100)
		}
		fmt.Fprintln(w, "]}}")
	})
	return Facts{Steps: 1}, err
}

// linksWorkload keeps the runs in a folder beside dir, since a link into what is searched anyway is passed over.
func linksWorkload(dir string, n int) (Facts, error) {
	const steps = 10
	targets, err := filepath.Abs(filepath.Clean(dir) + "-targets")
	if err = errors.Join(err, os.MkdirAll(dir, 0o755)); err != nil {
		return Facts{}, err
	}
	for i := range n {
		name := fmt.Sprint("run-", i)
		err := errors.Join(shortLog(filepath.Join(targets, name, "log.jsonl"), steps, 0), os.Symlink(filepath.Join(targets, name), filepath.Join(dir, name)))
		if err != nil {
			return Facts{}, err
		}
	}
	return Facts{Steps: n * steps}, nil
}

func unrelatedWorkload(dir string, n int) (Facts, error) {
	const steps, perFolder = 10, 1000
	for i := range n {
		path := filepath.Join(dir, fmt.Sprint("samples-", i/perFolder), fmt.Sprint(i, ".txt"))
		if err := writeBuffered(path, func(w *bufio.Writer) { fmt.Fprintln(w, "sample", i) }); err != nil {
			return Facts{}, err
		}
	}
	return Facts{Steps: steps}, shortLog(filepath.Join(dir, "log.jsonl"), steps, 0)
}
