package plots

import (
	"math"
	"slices"

	"evoscope/charts"
	"evoscope/model/lineage"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/theme"
)

// Scores are the layers of a lineage's chart of score by iteration, on the screen and in the report.
type Scores struct {
	Resumes, Abandoned, Programs, Failures charts.Layer
	// Apart has the programs that the caller set apart, to be drawn in its own way.
	Apart charts.Layer
	// BestSoFar has a line for each of Starts.
	BestSoFar []charts.Layer
	Starts    []*lineage.Start
}

// ScoresOf sorts the programs of a start, or of all starts, into layers.
func ScoresOf(start *lineage.Start, setApart func(*lineage.Program) bool) Scores {
	faint := charts.Layer{Shape: charts.Dots, Ink: kit.Ink(theme.Faint), Glyph: '.', Backdrop: true}
	s := Scores{
		Resumes:   charts.Layer{Shape: charts.Rules, Ink: kit.Ink(theme.Warn), Backdrop: true},
		Abandoned: faint,
		Apart:     faint,
		Programs:  charts.Layer{Shape: charts.Dots, Ink: kit.Ink(theme.Accent), Glyph: 'o', Backdrop: true},
		Failures:  charts.Layer{Shape: charts.Floor, Ink: kit.Ink(theme.Bad), Glyph: '✗'},
		Starts:    StartsShown(start),
	}
	s.Programs.Points = make([]charts.Point, 0, len(start.Programs))
	for _, p := range start.Programs {
		layer := &s.Programs
		switch {
		case p.Migrant, p.Stub() && !p.Seed(): // neither was made at an iteration that is known
			continue
		case p.Failed():
			layer = &s.Failures
		case p.Abandoned:
			layer = &s.Abandoned
		case setApart(p):
			layer = &s.Apart
		}
		layer.Points = append(layer.Points, PlaceOf(p))
	}
	for _, iteration := range start.Resumes() {
		s.Resumes.Points = append(s.Resumes.Points, charts.Point{X: float64(iteration)})
	}
	for i, shown := range s.Starts {
		line := charts.Layer{Shape: charts.Steps, Ink: kit.Ink(theme.Best), Glyph: '*'}
		if start.Number == 0 {
			line.Ink = kit.Ink(theme.Series(i))
		}
		for _, p := range shown.BestSoFar(lineage.Unknown) {
			line.Points = append(line.Points, charts.Point{X: p.Step, Y: p.Value})
		}
		s.BestSoFar = append(s.BestSoFar, line)
	}
	return s
}

// StartsShown returns the start itself or, for all starts together, those that bred a program.
func StartsShown(start *lineage.Start) []*lineage.Start {
	if start.Number > 0 {
		return []*lineage.Start{start}
	}
	return slices.DeleteFunc(slices.Clone(start.Run().Starts), func(s *lineage.Start) bool { return !s.Bred() })
}

// PlaceOf returns where a program is drawn. Failures have a row of their own, or their zeros would flatten the rest.
func PlaceOf(p *lineage.Program) charts.Point {
	if p.Failed() {
		return charts.Point{X: float64(p.Place()), Y: math.Inf(-1)}
	}
	return charts.Point{X: float64(p.Place()), Y: p.Score}
}
