package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"evoscope/model"
	"evoscope/model/export"
	"evoscope/model/format"
	"evoscope/model/lineage"
)

// exportLosses counts what an export would lack.
type exportLosses struct{ records, files int }

// describe calls the records by a noun.
func (l exportLosses) describe(record string) string {
	var parts []string
	if l.records > 0 {
		parts = append(parts, format.Plural(l.records, record))
	}
	if l.files == 1 {
		parts = append(parts, "1 file or folder that cannot be read")
	} else if l.files > 1 {
		parts = append(parts, format.Count(l.files)+" files or folders that cannot be read")
	}
	return strings.Join(parts, " and ")
}

// exportWarnings fails if records or whole runs would be missing, unless those are to be skipped; then it counts them.
func (a *app) exportWarnings(l loaded, sources []export.Source, skipBad bool) (lost exportLosses, err error) {
	own, mild := warningsOfExport(l, sources)
	var bad []model.Warning
	for _, w := range own {
		switch {
		case w.Unreadable:
			lost.files++
		case w.Severity == model.Damaged || w.Severity == model.Pending:
			lost.records += 1 + w.More
		default:
			mild = append(mild, w)
			continue
		}
		bad = append(bad, w)
	}
	if skipBad || len(bad) == 0 {
		a.warn(append(bad, mild...))
		return lost, nil
	}
	a.warn(mild)
	for _, w := range bad[:min(len(bad), mostExportNotes)] {
		a.say(strings.ReplaceAll(w.String(), "\n", " "))
	}
	return lost, fmt.Errorf("nothing exported: %s, first at %s; --skip-bad exports the rest",
		lost.describe("damaged or unfinished record"), exportPlace(bad[0]))
}

// warningsOfExport separates the warnings that may concern the rows from those that are only passed on.
func warningsOfExport(l loaded, sources []export.Source) (own, others []model.Warning) {
	for _, w := range l.Warnings() {
		inRun := slices.ContainsFunc(sources, func(s export.Source) bool {
			inside, err := filepath.Rel(s.Run.Path, w.File)
			return err == nil && filepath.IsLocal(inside)
		})
		// What cannot be read belongs to no run, yet may be one, or part of one.
		if inRun || w.Unreadable {
			own = append(own, w)
		} else {
			others = append(others, w)
		}
	}
	for _, s := range sources {
		own = append(own, s.Run.Warnings()...)
		if isProvisional(s) {
			const message = "scores and rewards are provisional: they are a mean that may include feature dimensions; choose a metric with --score"
			others = append(others, model.Warning{File: s.Run.Path, Message: message})
		}
	}
	return own, others
}

// isProvisional reports whether the score of any exported start is.
func isProvisional(s export.Source) bool {
	return s.Run.Lineage != nil && slices.ContainsFunc(s.Run.Lineage.Starts, func(start *lineage.Start) bool {
		return start.Provisional() && (s.Start == start || s.Start == s.Run.Lineage.All)
	})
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
