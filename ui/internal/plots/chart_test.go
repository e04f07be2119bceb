package plots

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unicode/utf8"

	"evoscope/charts"
	"evoscope/model/curves"
	"evoscope/model/series"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/theme"
)

func member(shape curves.Shape, points ...float64) Member {
	s := new(series.Series)
	for pair := range slices.Chunk(points, 2) {
		s.Set(pair[0], pair[1])
	}
	return Member{Panels: []*curves.Panel{{Name: "m", Shape: shape, Series: s}}}
}

func chartOf(members ...Member) Chart { return NewChart([]Line{{Members: members}}, "m", "", Find) }

func TestAGroupIsAlignedByStep(t *testing.T) {
	c := chartOf(member(curves.Curve, 0, 0, 10, 10, 20, 20), member(curves.Curve, 0, 4, 5, 1, 10, 30), member(curves.Curve, 10, math.NaN()))
	for x, want := range map[float64]Reading{
		0:           {Step: 0, Value: 2, Low: 0, High: 4, Count: 2},
		4:           {Step: 5, Value: 3, Low: 1, High: 5, Count: 2, Estimated: true},
		10:          {Step: 10, Value: 20, Low: 10, High: 30, Count: 2},
		math.Inf(1): {Step: 20, Value: 25, Low: 20, High: 30, Count: 2}, // each member's last, as in the table
		20:          {Step: 20, Value: 20, Low: 20, High: 20, Count: 1},
	} {
		if r := c.Read(x)[0]; r.Step != want.Step || r.Value != want.Value || r.Low != want.Low || r.High != want.High || r.Count != want.Count || r.Estimated != want.Estimated {
			t.Errorf("at %v: got %+v, want %+v", x, r, want)
		}
	}
}

func TestBestSoFarHoldsBetweenItsPoints(t *testing.T) {
	if r := chartOf(member(curves.Stairs, 0, 1, 10, 5, 20, 5)).Read(9.2)[0]; r.Step != 9 || r.Value != 1 {
		t.Errorf("got %+v", r)
	}
}

func TestASpikeAmongManyPointsIsDrawnAndReadExactly(t *testing.T) {
	const n, at, spike = 200_000, 77_777, 123.456789
	spiky, calm := member(curves.Curve), member(curves.Curve)
	for step := range n {
		spiky.Panels[0].Series.Set(float64(step), 1)
		calm.Panels[0].Series.Set(float64(step), 1)
	}
	spiky.Panels[0].Series.Set(at, spike)
	for name, c := range map[string]Chart{"alone": chartOf(spiky), "in a group": chartOf(calm, spiky)} {
		if picture := c.Draw(60, 12, charts.Range{Max: n}, Look{}); picture.Y.Max < spike {
			t.Errorf("%s, the chart reaches only %v", name, picture.Y.Max)
		}
		if picture := c.Draw(60, 12, charts.Range{Max: n}, Look{Smoothing: 0.99}); picture.Y.Max > spike/10 {
			t.Errorf("%s and smoothed, the chart still reaches %v", name, picture.Y.Max)
		}
	}
	if r := chartOf(spiky).Read(at + 0.4)[0]; r.Value != spike {
		t.Errorf("the cursor reads %v", r.Value)
	}
}

func TestMatching(t *testing.T) {
	names := []string{"eval/returns", "train/loss", "train/actor_loss", "lr"}
	for filter, want := range map[string][]string{
		"": names, "loss actor": {"train/actor_loss"}, "^l|ns$": {"eval/returns", "lr"}, "evret": {"eval/returns"}, "zzz": {},
	} {
		if got, err := Matching(names, filter); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v", filter, got, err)
		}
	}
	if _, err := Matching(names, "("); err == nil {
		t.Error("a broken expression was accepted")
	}
}

// cellsIn counts the cells of a picture in a line's own colour.
func cellsIn(picture *charts.Picture, colour int) (count int) {
	for _, row := range picture.Rows() {
		for _, span := range row {
			if span.Ink == kit.Ink(theme.Series(colour)) {
				count += utf8.RuneCountInString(span.Text)
			}
		}
	}
	return count
}

func TestADenseRunDoesNotHideAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := []Line{{Members: []Member{member(curves.Curve)}}, {Colour: 1, Members: []Member{member(curves.Curve)}}}
	for step := range 20_000 {
		for i, line := range lines {
			line.Members[0].Panels[0].Series.Set(float64(step), float64(i)+random.NormFloat64())
		}
	}
	picture := NewChart(lines, "m", "", Find).Draw(60, 24, charts.Range{Max: 20_000}, Look{})
	if first, last := cellsIn(picture, 0), cellsIn(picture, 1); first < 50 || last > 4*60 {
		t.Errorf("the runs have %d and %d cells", first, last)
	}
}

func TestProgramsAreNotJoined(t *testing.T) {
	m := member(curves.Curve, 0, 0, 1, 10, 2, 0)
	m.Scattered = true
	if cells := cellsIn(chartOf(m).Draw(60, 12, charts.Range{Max: 2}, Look{}), 0); cells != 3 {
		t.Errorf("three programs take %d cells", cells)
	}
}
