package writeup

import (
	"slices"
	"testing"

	"evoscope/charts"
	"evoscope/ui/internal/page"
)

func TestATextTakesOnlyItsPartOfTheRoom(t *testing.T) {
	e := evolution{textRoom: 40}
	lines := []string{"123456789", "123456789", "123456789"}
	taken, note := e.take(lines, 2)
	if len(taken) != 2 || e.textRoom != 20 || note[0] != page.Note("1 line left out.") {
		t.Errorf("took %q, left %d bytes, and noted %v", taken, e.textRoom, note)
	}
	if taken, note = e.take(lines[:1], 1); len(taken) != 1 || note != nil {
		t.Errorf("a text that fits became %q, with the note %v", taken, note)
	}
}

func TestWhatAListLosesIsNoted(t *testing.T) {
	w := &writer{about: "run a: "}
	kept := firstOf(w, []int{1, 2, 3}, 1, "row", "see the JSON")
	if len(kept) != 1 || !slices.Equal(w.leftOut, page.List{"run a: 2 more rows; see the JSON."}) {
		t.Errorf("kept %v, and noted %q", kept, w.leftOut)
	}
}

func TestShrinkingEndsWithRoomForOneChapter(t *testing.T) {
	room := allowance{text: largestPage, chapters: 8, steps: 40, rows: 40, charts: 12}
	for range 100 {
		room = room.smaller()
	}
	if want := (allowance{chapters: 1, steps: 2, rows: 1}); room != want {
		t.Errorf("got %+v, want %+v", room, want)
	}
}

func TestAPromptThatGainsALineKeepsTheOneBefore(t *testing.T) {
	patch := patchLines("Be brief.", "Be brief.\nShow your work.")
	if countPrefixed(patch, "+") != 1 || countPrefixed(patch, "-") != 0 {
		t.Errorf("got %q", patch)
	}
}

func TestAPenaltyDoesNotFlattenTheScores(t *testing.T) {
	layer := charts.Layer{Shape: charts.Dots, Points: []charts.Point{{X: 0, Y: -1e6}}}
	for i := 1.0; i < 100; i++ {
		layer.Points = append(layer.Points, charts.Point{X: i, Y: i / 100})
	}
	best := charts.Point{X: 100, Y: 3}
	blocks := withoutOutliers(page.Chart{Plot: charts.Plot{Layers: []charts.Layer{layer}}}, []charts.Point{best})
	if view := blocks[0].(page.Chart).Plot.Y; view.Min < -1 || view.Max < best.Y || len(blocks) != 2 {
		t.Errorf("the view is %v, in %d blocks", view, len(blocks))
	}
}
