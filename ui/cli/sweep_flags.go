package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/export"
	"evoscope/model/report"
)

// addSweepFlags gives the commands that compare runs the flags that say how.
func (a *app) addSweepFlags(root *cobra.Command) {
	sweep := &a.selection.Sweep
	for _, cmd := range root.Commands() {
		flags := cmd.Flags()
		switch cmd.Name() {
		case "summary", "plot", "report":
			flags.StringVar(&sweep.Where, "where", "", "only runs for which `EXPR` holds, such as 'lr>0.0005 accuracy>0.8'")
		case "export":
			cmd.PreRun = func(cmd *cobra.Command, args []string) { // it has a --where of its own, which is mostly about programs
				if export.What(args[0]) == export.Runs {
					sweep.Where = cmd.Flag("where").Value.String()
				}
			}
		default:
			continue
		}
		flags.StringVar(&sweep.GroupBy, "group", "", "average the runs that share these `KEY,...`; or path, or none (default: those that differ only in seed)")
		flags.StringVar(&sweep.Task, "task", "", "rank within each value of this `KEY`; or none (default: the environment or data set)")
		flags.StringVar(&sweep.Axis, "x", "", "compare at equal `SPEND`: steps, samples, calls, tokens, dollars, time or a metric that only rises")
	}
}

// statusOf returns a function that says how each run is now.
func (a *app) statusOf() func(*model.Run) report.Status {
	reporter := report.Reporter{Limits: a.limits}
	now := time.Now()
	return func(run *model.Run) report.Status { return reporter.Of(run, a.selection, now).Status }
}

// settleSweep gives the sweep's flags their full names, and drops the runs that --where does not pass.
func (a *app) settleSweep(w *model.Workspace) (err error) {
	sweep := &a.selection.Sweep
	if sweep.GroupBy == model.OverSeeds {
		sweep.GroupBy = ""
	}
	if *sweep == (model.Sweep{}) {
		return nil
	}
	settings := compare.New(w.Runs)
	if sweep.GroupBy, err = settingsNamed("--group", sweep.GroupBy, settings, w.Runs); err != nil {
		return err
	}
	if sweep.Task, err = settingsNamed("--task", sweep.Task, settings, w.Runs); err != nil {
		return err
	}
	if sweep.Axis != "" {
		axis, choices := report.AxisNamed(sweep.Axis, w.Runs, a.selection)
		if axis == "" {
			return fmt.Errorf("--x %s: no run has that as a metric that only rises; there are: %s", sweep.Axis, strings.Join(choices, ", "))
		}
		sweep.Axis = axis
	}
	passes, err := report.RunFilter{Runs: w.Runs, Settings: settings, Selection: a.selection, StatusOf: a.statusOf()}.Parse(sweep.Where)
	if err != nil {
		return usagef("--where: %w", err)
	}
	w.Runs = slices.DeleteFunc(slices.Clone(w.Runs), func(run *model.Run) bool { return !passes(run) })
	if len(w.Runs) == 0 {
		return fmt.Errorf("no run matches --where '%s'", sweep.Where)
	}
	return nil
}

// settingsNamed returns the whole names of the settings in a list with commas.
func settingsNamed(flag, typed string, settings *compare.Table, runs []*model.Run) (string, error) {
	if typed == "" || typed == model.Ungrouped || typed == model.ByPath && flag == "--group" {
		return typed, nil
	}
	differing := settings.Differences(runs)
	var keys []string
	for name := range strings.SplitSeq(strings.TrimSuffix(typed, ","), ",") {
		name = strings.TrimSpace(name)
		key, found := compare.Named(name, differing)
		if !found {
			key, found = compare.Named(name, settings.Keys(runs))
		}
		if !found {
			return "", usagef("%s %s: choose from %s", flag, name, strings.Join(append([]string{model.Ungrouped}, differing...), ", "))
		}
		keys = append(keys, key)
	}
	return strings.Join(keys, ","), nil
}

// rankFlag is --rank.
type rankFlag model.RankBy

var rankNames = []string{model.ByTail.String(), model.ByLast.String(), model.ByBest.String(), model.ByCommonStep.String()}

func (*rankFlag) Type() string     { return "HOW" }
func (f *rankFlag) String() string { return model.RankBy(*f).String() }

func (f *rankFlag) Set(value string) error {
	for by := range model.RankBy(len(rankNames)) {
		if by.String() == value {
			*f = rankFlag(by)
			return nil
		}
	}
	return errors.New("choose tail, last, best or common")
}
