package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"evoscope/charts"
	"evoscope/model"
	"evoscope/model/compare"
	"evoscope/model/curves"
	"evoscope/model/lineage"
	"evoscope/model/rounds"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

func (a *app) summaryCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "summary PATH...",
		Short:   "Say how each run went",
		Example: "  evoscope summary openevolve_output\n  evoscope summary multirun --json",
		Args:    needs(1, -1),
		RunE:    func(cmd *cobra.Command, paths []string) error { return a.summary(cmd.Context(), paths, asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (a *app) summary(ctx context.Context, paths []string, asJSON bool) error {
	l, err := a.load(ctx, paths...)
	if err != nil {
		return err
	}
	starts, err := a.startsOf(l.Runs)
	if err != nil {
		return err
	}
	a.warn(l.allWarnings())
	if asJSON {
		return printJSON(a, summaryJSON(l.Workspace, starts))
	}
	settings := compare.New(l.Runs)
	for i, run := range l.Runs {
		if i > 0 {
			a.print(nil)
		}
		a.print(text.New(theme.Bold, settings.FullName(run)).Add(theme.Muted, fmt.Sprintf("  %s, %s  %s", run.Kind, run.State(time.Now()), run.Path)))
		var lines []text.Line
		switch run.Kind {
		case model.OpenEvolve:
			lines = evolutionSummary(starts[run], a.ascii)
		case model.Metrics:
			lines = logSummary(run, len(l.Runs), a.ascii)
		case model.AlphaApollo:
			lines = studySummary(run.Study)
		}
		for _, line := range lines {
			a.print(append(text.New(theme.Plain, "  "), line...))
		}
	}
	return nil
}

// startsOf applies --start to each OpenEvolve run. One with too few starts, such
// as a nested run, keeps its default, as long as some run has that start.
func (a *app) startsOf(runs []*model.Run) (map[*model.Run]*lineage.Start, error) {
	starts, found := map[*model.Run]*lineage.Start{}, false
	var failure error
	for _, run := range runs {
		if run.Lineage == nil {
			continue
		}
		start, err := a.startOf(run, false)
		if found = found || err == nil; err != nil {
			start = run.Lineage.Current()
			if failure == nil {
				failure = err
			}
		}
		starts[run] = start
	}
	if found {
		failure = nil
	}
	return starts, failure
}

// facts is a list of labelled lines.
type facts [][]text.Line

func (f *facts) add(label string, style theme.Style, value string) {
	if value != "" {
		*f = append(*f, []text.Line{text.New(theme.Muted, label), text.New(style, value)})
	}
}

func describeBest(p *lineage.Program) string {
	if p.Label() == p.ShortID() {
		return format.Score(p.Score) + " (" + p.ID + ")"
	}
	return fmt.Sprintf("%s at %s (%s)", format.Score(p.Score), p.Label(), p.ID)
}

func evolutionSummary(start *lineage.Start, ascii bool) []text.Line {
	run, best := start.Run(), start.Best()
	var f facts
	f.add("showing", theme.Plain, model.StartName(start))
	f.add("programs", theme.Plain, countPrograms(start))
	if start.Number > 0 {
		f.add("iteration", theme.Plain, format.Count(start.Iteration()))
		if start.Resumed() {
			f.add("", theme.Muted, "it was resumed, so iteration numbers may repeat")
		}
	}
	metric := run.ScoreMetric()
	if best != nil && len(run.MeanOf(best)) > 0 && !run.Provisional() {
		metric = "mean of " + strings.Join(run.MeanOf(best), ", ")
	}
	if run.Ranking().Minimize {
		metric += ", lower is better"
	}
	f.add("score", theme.Plain, metric)
	f.add("", theme.Warn, words.Provisional(start))
	if best == nil {
		f.add("best", theme.Muted, "no program has a score")
	} else {
		f.add("best", theme.Best, describeBest(best))
		addProgress(&f, start, ascii)
	}
	if recorded := start.RecordedBest(); recorded != nil && run.Advantage(best, recorded) != 0 {
		f.add("recorded best", theme.Warn, describeBest(recorded)+", the run's own choice")
	} else if recorded != nil {
		f.add("recorded best", theme.Plain, describeBest(recorded)+", a tie")
	}
	if all := run.All.Best(); len(run.Starts) > 1 && all != nil {
		f.add("best of all starts", theme.Plain, fmt.Sprintf("%s in start %d", describeBest(all), all.Start.Number))
	}
	addHealth(&f, start)
	return text.Columns("", f)
}

func countPrograms(start *lineage.Start) string {
	stubs := 0
	for _, p := range start.Programs {
		if p.Stub() {
			stubs++
		}
	}
	if stubs == 0 {
		return format.Count(len(start.Programs))
	}
	return format.Count(len(start.Programs)) + ", of which " + format.Count(stubs) + " known only as parents"
}

func addProgress(f *facts, start *lineage.Start, ascii bool) {
	if start.Number == 0 {
		return
	}
	newBests := 0
	for _, p := range start.Leaders {
		if p.NewBest {
			newBests++
		}
	}
	values := plots.Stairs(model.BestPanel(start, lineage.Unknown).Series, 24)
	f.add("progress", theme.Plain, fmt.Sprintf("%s  from %s, %s, %s since", charts.Sparkline(values, len(values), ascii),
		format.Score(start.Leaders[0].Score), format.Plural(newBests, "new best"), format.Plural(start.SinceBest(), "iteration")))
}

func addHealth(f *facts, start *lineage.Start) {
	label, total := "iterations", start.Iterations()
	for _, share := range start.Breakdown() {
		if share.Count > 0 {
			f.add(label, theme.Plain, fmt.Sprintf("%*s %4s  %s", len(format.Count(total)), format.Count(share.Count),
				format.Percent(float64(share.Count)/float64(total)), share.Name))
			label = ""
		}
	}
	if !start.Logged() {
		f.add(label, theme.Muted, "without a log, failed iterations are not known")
	}
	label = "failures"
	causes := start.Causes()
	for _, cause := range causes[:min(len(causes), 3)] {
		f.add(label, theme.Plain, text.New(theme.Plain, fmt.Sprintf("%*s × %s", len(format.Count(total)), format.Count(cause.Count), cause.Text)).Clip(100).String())
		label = ""
	}
	if len(causes) > 3 {
		f.add("", theme.Muted, "and "+format.Plural(len(causes)-3, "other cause"))
	}
	if count, cause := start.Failing(); count > 0 {
		f.add("failing", theme.Bad, fmt.Sprintf("the last %s iterations failed: %s", format.Count(count), cause))
	}
	f.add("noise", theme.Plain, words.Noise(start.Noise()))
	f.add("", theme.Warn, words.LastRealGain(start))
}

func logSummary(run *model.Run, runs int, ascii bool) []text.Line {
	most := 16
	if runs > 1 {
		most = 4
	}
	log := run.Log
	about := format.Plural(log.Steps().Len(), "step") + " from " + format.Plural(log.Writes(), "write")
	if log.StepKey == "" {
		about += "; no step field, so the step is the line number"
	} else {
		about += fmt.Sprintf("; the step is %q", log.StepKey)
	}
	if n := log.Corrections().Len(); n > 0 {
		about += "; " + format.Plural(n, "step") + " corrected"
	}
	rows, hidden := [][]text.Line{text.Cells(theme.Muted, "metric", "last", "min", "max", "count", "")}, 0
	for _, panel := range log.Panels() {
		if stats := panel.Series.Stats(); panel.Shape == curves.Curve && len(rows) > most {
			hidden++
		} else if panel.Shape == curves.Curve && stats.Count > 0 {
			name := panel.Name
			if panel.Low != nil {
				name = strings.TrimSuffix(name, " (mean)") + "/mean"
			}
			last := plots.Last(panel.Series, theme.Plain).String()
			rows = append(rows, text.Cells(theme.Plain, name, last, format.Short(stats.Min.Value),
				format.Short(stats.Max.Value), format.Count(stats.Count), charts.Sparkline(panel.Series.Sample(64), 16, ascii)))
		}
	}
	lines := append([]text.Line{text.New(theme.Plain, about)}, text.Columns("lrrrr", rows)...)
	if hidden > 0 {
		lines = append(lines, text.New(theme.Muted, format.Plural(hidden, "more metric")+"; --json has them all"))
	}
	return lines
}

func studySummary(study *rounds.Study) []text.Line {
	tally := study.Tally("")
	var f facts
	f.add("size", theme.Plain, words.Problems(tally)+", "+format.Plural(tally.Attempts, "attempt"))
	var settings []string
	for _, setting := range study.Settings() {
		settings = append(settings, setting.Key+"="+setting.String())
	}
	f.add("settings", theme.Plain, strings.Join(settings, " "))
	for _, branch := range study.Branches() {
		if branch.ID == "" {
			f.add("model", theme.Plain, branch.Model)
		} else {
			f.add(fmt.Sprintf("branch b%d", branch.Number), theme.Plain, branch.ID+": "+branch.Model)
		}
	}
	f.add("crashes", theme.Bad, words.Crashes(study))
	if v := tally.Verifier; v.Total() > 0 {
		f.add("verifiers", theme.Plain, fmt.Sprintf("%s right: %d true and %d false accepts, %d true and %d false rejects",
			format.Percent(v.Accuracy()), v.TrueAccept, v.FalseAccept, v.TrueReject, v.FalseReject))
	}
	rows := [][]text.Line{text.Cells(theme.Muted, "round", "attempts", "correct", "accuracy", "solved by then, in its pass")}
	for _, r := range tally.Rounds {
		rows = append(rows, text.Cells(theme.Plain, format.Count(r.Round), format.Count(r.Attempts), format.Count(r.Correct),
			format.Percent(r.Accuracy()), format.Percent(r.Solved)))
	}
	return append(text.Columns("", f), text.Columns("rrrrr", rows)...)
}
