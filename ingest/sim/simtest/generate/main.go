// Generate writes the simulated runs in testdata, or a benchmark workload.
//
//	generate testdata DIR   replace DIR/openevolve, DIR/sweep and DIR/alphaapollo
//	generate KIND DIR N     write a workload and print its facts as JSON
//
// The kinds whole-openevolve, whole-gepa and whole-skydiscover are all the files
// of N simulated iterations, with failures and migrants. They state no facts.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"evoscope/ingest/sim"
	"evoscope/ingest/sim/simtest"
)

var wholeRuns = map[string]func(string, sim.Options) (sim.Experiment, error){
	"whole-openevolve":  sim.OpenEvolve,
	"whole-gepa":        simtest.GEPA,
	"whole-skydiscover": simtest.SkyDiscover,
}

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 2 && args[0] == "testdata" {
		return errors.Join(
			record(sim.OpenEvolve, filepath.Join(args[1], "openevolve"), 60),
			record(sim.Sweep, filepath.Join(args[1], "sweep"), 60),
			record(sim.AlphaApollo, filepath.Join(args[1], "alphaapollo"), 4),
		)
	}
	if len(args) != 3 {
		return errors.New("usage: generate testdata DIR, or generate KIND DIR N")
	}
	n, err := strconv.Atoi(args[2])
	if err != nil {
		return fmt.Errorf("the size must be a whole number, not %q", args[2])
	}
	if start := wholeRuns[args[0]]; start != nil {
		return record(start, args[1], n)
	}
	var facts sim.Facts
	if args[0] == "shinka" {
		facts, err = simtest.ShinkaWorkload(args[1], n)
	} else {
		facts, err = sim.Workload(args[0], args[1], n)
	}
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(facts)
}

func record(start func(string, sim.Options) (sim.Experiment, error), dir string, steps int) error {
	// Programs left by an older simulation would join the new run.
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	now := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	e, err := start(dir, sim.Options{Seed: 1, Steps: steps, Now: func() time.Time {
		now = now.Add(7250 * time.Millisecond)
		return now
	}})
	if err != nil {
		return err
	}
	for !e.Done() {
		if err := e.Step(); err != nil {
			return err
		}
	}
	return e.Finish()
}
