package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"evoscope/model"
	"evoscope/model/export"
	"evoscope/ui/internal/format"
)

// mostExportNotes bounds each list of messages about an export.
const mostExportNotes = 20

// exportWarnings fails if the runs have lost records, unless those are to be skipped; then it counts them.
func (a *app) exportWarnings(l loaded, sources []export.Source, skipBad bool) (damaged int, err error) {
	var own, mild, bad []model.Warning
	for _, w := range l.Warnings() {
		// A folder that could not be listed belongs to no run, yet may hide part of one.
		if slices.ContainsFunc(sources, func(s export.Source) bool {
			inside, err := filepath.Rel(s.Run.Path, w.File)
			return err == nil && filepath.IsLocal(inside)
		}) {
			own = append(own, w)
		} else {
			mild = append(mild, w)
		}
	}
	for _, s := range sources {
		if own = append(own, s.Run.Warnings()...); s.Run.Lineage != nil && s.Run.Lineage.Provisional() {
			mild = append(mild, model.Warning{File: s.Run.Path, Message: "scores and rewards are provisional: they are a mean that may " +
				"include feature dimensions; choose a metric with --score"})
		}
	}
	for _, w := range own {
		if w.Severity == model.Damaged || w.Severity == model.Pending {
			bad, damaged = append(bad, w), damaged+1+w.More
		} else {
			mild = append(mild, w)
		}
	}
	if skipBad || damaged == 0 {
		a.warn(append(bad, mild...))
		return damaged, nil
	}
	a.warn(mild)
	for _, w := range bad[:min(len(bad), mostExportNotes)] {
		a.say(strings.ReplaceAll(w.String(), "\n", " "))
	}
	return damaged, fmt.Errorf("nothing exported: %s, first at %s; --skip-bad exports the rest",
		format.Plural(damaged, "damaged or unfinished record"), exportPlace(bad[0]))
}

func exportPlace(w model.Warning) string {
	if w.Line == 0 {
		return w.File
	}
	return w.File + ":" + strconv.Itoa(w.Line)
}

// exportSkipper warns once of each of the first few records that cannot be loaded back.
func (a *app) exportSkipper(bar *progressBar) func(error) {
	var said []string
	return func(err error) {
		if len(said) < mostExportNotes && !slices.Contains(said, err.Error()) {
			said = append(said, err.Error())
			bar.clear()
			a.say("warning: " + err.Error())
		}
	}
}

func exportNoun(what export.What) string {
	switch what {
	case export.Chat:
		return "chat"
	case export.Trajectories:
		return "trajectory"
	}
	return strings.TrimSuffix(string(what), "s")
}

// exportCount is format.Plural for nouns that may end in y.
func exportCount(n int, noun string) string {
	if stem, found := strings.CutSuffix(noun, "y"); found && n != 1 {
		return format.Count(n) + " " + stem + "ies"
	}
	return format.Plural(n, noun)
}

func exportLeftOut(reason export.Reason, n int) string {
	switch reason {
	case export.Migrant:
		return exportCount(n, "migrant copy")
	case export.Seed:
		return exportCount(n, "seed")
	case export.Orphan:
		return format.Count(n) + " with no known parent"
	case export.FirstRound:
		return exportCount(n, "first round")
	case export.Filtered:
		return format.Count(n) + " by the filters"
	case export.NoPrompt:
		return format.Count(n) + " with no prompt"
	}
	return format.Count(n) + " that could not be read back"
}

// reportExport ends with the line that accounts for every step, program or attempt.
func (a *app) reportExport(r exportRequest, report export.Report, damaged int) {
	for _, metric := range report.Renamed[:min(len(report.Renamed), mostExportNotes)] {
		keys := ""
		for _, key := range metric.Keys {
			keys += "[" + strconv.Quote(key) + "]"
		}
		a.say(fmt.Sprintf("data%s is in column %q, because its name is taken", keys, metric.Column))
	}
	if more := len(report.Renamed) - mostExportNotes; more > 0 {
		a.say("likewise " + format.Plural(more, "more column"))
	}
	if report.NonFinite > 0 {
		a.say("wrote null for " + format.Plural(report.NonFinite, "non-finite number"))
	}
	if n := report.NoResponse; n == 1 {
		a.say("1 step has no response on record")
	} else if n > 1 {
		a.say(format.Count(n) + " steps have no response on record")
	}
	line := "wrote " + exportCount(report.Rows, exportNoun(r.What))
	switch {
	case r.What == export.Trajectories:
		line += fmt.Sprintf(" (%s, %s distinct)", exportCount(report.Steps, "step"), format.Count(report.Distinct))
	case r.Layout != "":
		line += fmt.Sprintf(" (%s distinct, in %s)", format.Count(report.Distinct), exportCount(report.Trajectories, "trajectory"))
	}
	if !r.toStdout() {
		line += " to " + strings.ReplaceAll(r.output, "\n", " ")
	}
	separator := "; left out "
	for reason, n := range report.LeftOut {
		if n > 0 {
			line, separator = line+separator+exportLeftOut(export.Reason(reason), n), ", "
		}
	}
	if damaged > 0 {
		line += "; skipped " + format.Plural(damaged, "damaged record")
	}
	a.say(line)
}
