package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/curves"
	"evoscope/model/lineage"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

type plotFlags struct {
	metrics             []string
	axis, group, yRange string
	width, height       int
	look                plots.Look
}

func (a *app) plotCommand() *cobra.Command {
	var f plotFlags
	cmd := &cobra.Command{
		Use:   "plot PATH...",
		Short: "Draw metrics of one run or many on standard output",
		Example: `  evoscope plot run.jsonl --metric loss --log --smooth 0.9
  evoscope plot multirun --metric eval/episode_returns --x sampled_timesteps
  evoscope plot run.jsonl --metric train/loss --metric eval/loss --y-range 0:2 --log-x
  evoscope plot out`,
		Args: needs(1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if !(f.look.Smoothing >= 0 && f.look.Smoothing <= 0.999) {
				return usagef("--smooth is from 0 to 0.999")
			}
			if f.width < 0 || f.width > 2000 || f.height < 1 || f.height > 1000 {
				return usagef("--width is up to 2000, and --height from 1 to 1000")
			}
			yRange, err := kit.ParseRange(f.yRange)
			if err != nil {
				return usagef("--y-range %s: %v", f.yRange, err)
			}
			f.look.Y = yRange
			l, err := a.load(cmd.Context(), paths...)
			if err != nil {
				return err
			}
			return a.plot(l, f)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.metrics, "metric", nil, "the metric's `NAME`; repeat it for several on one chart (default: the likely headline)")
	flags.StringVar(&f.axis, "x", "", "a `METRIC` that only rises, to use in place of the step; for an evolution run: dollars, tokens or time")
	flags.StringVar(&f.group, "group", "seed", "draw as one mean the runs that differ only in seed, share a `SETTING`, or none")
	flags.Float64Var(&f.look.Smoothing, "smooth", 0, "the `WEIGHT` of the past in a moving average, such as 0.9")
	flags.BoolVar(&f.look.Log, "log", false, "a logarithmic Y axis")
	flags.BoolVar(&f.look.LogX, "log-x", false, "a logarithmic X axis")
	flags.StringVar(&f.yRange, "y-range", "", "the `LOW:HIGH` of the Y axis; either end may be left out")
	flags.BoolVar(&f.look.Clips, "clip", false, "clip outliers")
	flags.IntVar(&f.width, "width", 0, "`COLUMNS` (default: the terminal's, or 80)")
	flags.IntVar(&f.height, "height", 18, "`ROWS`")
	return cmd
}

// settingNamed finds a setting by its whole name, or by the end of only one, as legends write it.
func settingNamed(name string, settings []string) (string, error) {
	if slices.Contains(settings, name) {
		return name, nil
	}
	if ends := slices.DeleteFunc(slices.Clone(settings), func(s string) bool { return !strings.HasSuffix(s, "."+name) }); len(ends) == 1 {
		return ends[0], nil
	}
	others := slices.DeleteFunc(slices.Clone(settings), func(s string) bool { return s == "seed" })
	return "", usagef("--group %s: choose from %s", name, strings.Join(append([]string{"seed", "none"}, others...), ", "))
}

func (a *app) plotLines(l loaded, group, axis string) ([]plots.Line, error) {
	starts, err := a.startsOf(l.Runs)
	if err != nil {
		return nil, err
	}
	table := compare.New(l.Runs)
	by, named := map[string]string{"seed": compare.BySeed, "none": compare.Apart}[group]
	if !named {
		if by, err = settingNamed(group, table.Differences(l.Runs)); err != nil {
			return nil, err
		}
	}
	var lines []plots.Line
	for _, g := range table.Groups(l.Runs, by) {
		line := plots.Line{Label: g.Label, Colour: len(lines)}
		if run := g.Runs[0]; run.Lineage != nil && starts[run].Number == 0 && len(run.Lineage.Starts) > 1 { // two starts are never one curve
			for _, start := range run.Lineage.Starts {
				if start.Bred() {
					members := []plots.Member{a.memberOf(run, start, axis)}
					lines = append(lines, plots.Line{Label: g.Label + " " + model.StartName(start), Colour: len(lines), Members: members})
				}
			}
			continue
		}
		for _, run := range g.Runs {
			line.Members = append(line.Members, a.memberOf(run, starts[run], axis))
		}
		lines = append(lines, line)
	}
	return lines, nil
}

// memberOf returns a run's curves. If they are to be drawn by tokens that it did not record, it estimates those.
func (a *app) memberOf(run *model.Run, start *lineage.Start, axis string) plots.Member {
	member := plots.MemberOf(run, start)
	if run.Lineage == nil || axis != report.TokensAxis {
		return member
	}
	if start.Number == 0 {
		start = run.Lineage.Current()
	}
	survey := report.Sample(start)
	if report.CostOf(start.Spent(), survey).Estimated {
		a.say("the tokens of " + run.Name() + " are estimated from the text")
		axes := report.AxesOf(start, survey)
		member.Totals = func() []curves.Axis { return axes }
	}
	return member
}

func (a *app) plot(l loaded, f plotFlags) error {
	lines, err := a.plotLines(l, f.group, f.axis)
	if err != nil {
		return err
	}
	a.warn(l.allWarnings())
	var catalogue plots.Catalogue
	catalogue.Update(lines)
	names := catalogue.Names()
	if len(names) == 0 {
		return fmt.Errorf("there are no numbers to draw in %s", l.Runs[0].Path)
	}
	f.metrics = slices.DeleteFunc(f.metrics, func(name string) bool { return name == "" })
	if len(f.metrics) == 0 {
		f.metrics = []string{cmp.Or(report.SharedGoal(l.Runs, a.selection).Metric, names[0])}
	}
	metrics := make([]plots.Chart, len(f.metrics))
	for i, name := range f.metrics {
		metrics[i], err = chartOf(lines, names, name, f.axis)
		if err != nil {
			return err
		}
	}
	chart := plots.Overlay(metrics)
	if f.width == 0 {
		f.width = a.width(80)
	}
	readings, stepName := chart.Read(math.Inf(1)), l.Runs[0].StepName()
	f.look.ASCII = plots.Lettered(theme.ForTerminal(a.stdout, a.theme, a.ascii), len(readings)) || len(readings) > 1 && !isTerminal(a.stdout)
	picture := chart.Draw(f.width, f.height, plots.Extent(lines, f.axis), f.look)
	title := text.New(theme.Bold, strings.Join(f.metrics, ", ")).Add(theme.Muted, " by "+stepName)
	if f.axis != "" {
		title[1].Text = " by " + f.axis
	}
	a.print(slices.Concat([]text.Line{title}, kit.Chart(picture.Rows()), plots.Legend(readings, stepName, f.look.ASCII, max(f.width, 120)))...)
	if picture.Hidden > 0 {
		a.say("values of 0 or less are left out of a log scale")
	}
	if whole := plots.Extent(lines, f.axis); f.look.LogX && whole.Min <= 0 {
		a.say("points at an X of 0 or less have no place on a log scale")
	}
	return nil
}

// chartOf returns the curve of one metric, or says why there is none. names are all the metrics.
func chartOf(lines []plots.Line, names []string, metric, axis string) (plots.Chart, error) {
	chart := plots.NewChart(lines, metric, axis, plots.Find)
	switch {
	case plots.NewChart(lines, metric, "", plots.Find).Empty():
		if near, _ := plots.Matching(names, metric); len(near) > 0 {
			names = near
		}
		return chart, fmt.Errorf("no run has a metric %q; there are: %s", metric, strings.Join(names[:min(len(names), 40)], ", "))
	case chart.Empty():
		return chart, fmt.Errorf("--x %s: no run has that as a metric that only rises", axis)
	case !chart.Drawable():
		return chart, fmt.Errorf("%s is an array or a table, not a curve; the screen shows it", metric)
	}
	return chart, nil
}
