package charts

import (
	"math"
	"strings"
	"testing"
)

func smallHeatMap() HeatMap {
	return HeatMap{
		Width: 32, Height: 6, XName: "length", YName: "novelty", XFirst: 1, SelectedX: 1,
		Cells:    [][]float64{{0.1, 0.5, math.NaN()}, {math.NaN(), 0.7, 0.9}},
		Unscored: [][]bool{nil, {true}},
	}
}

func TestHeatMap(t *testing.T) {
	wantPicture(t, smallHeatMap().Draw(), `
↑ novelty               → length
1│    ?     ▓0.7000▓▓ █0.9000██
 │          ▓▓▓▓▓▓▓▓▓ █████████
0│░0.1000░░ ┏0.5000▒┓     ·
 │░░░░░░░░░ ┗▒▒▒▒▒▒▒┛
      1         2         3`)
}

func TestNarrowASCIIHeatMap(t *testing.T) {
	h := smallHeatMap()
	h.Width, h.Height, h.ASCII = 12, 7, true
	wantPicture(t, h.Draw(), `
^ no~ > len~
1| ? ###@@@
 |   ###@@@
0|:::[*] .
 |:::[*]
   1  2  3
`)
}

func TestHeatFollowsScaleAndReverse(t *testing.T) {
	for reverse, want := range map[bool]Ink{false: InkHeat + 1, true: InkHeat + 4} {
		h := HeatMap{Width: 1, Height: 1, Cells: [][]float64{{2}}, Scale: Range{0, 10}, Reverse: reverse, SelectedX: -1}
		if got := h.Draw()[0][0].Ink; got != want {
			t.Errorf("reverse %v gives ink %d, want %d", reverse, got, want)
		}
	}
}

func TestMapsThatShareAScaleShareTheirDecimals(t *testing.T) {
	for _, cells := range [][]float64{{0.78672, 0.78}, {0.78672, 0.2}} {
		h := HeatMap{Width: 30, Height: 1, Cells: [][]float64{cells}, Scale: Range{0.2, 0.9}, SelectedX: -1}
		if got := asText(h.Draw()); !strings.Contains(got, "0.7867") || strings.Contains(got, "0.78672") {
			t.Errorf("want four decimals in%s", got)
		}
	}
}

func TestHeatMapScrollsToTheSelection(t *testing.T) {
	h := HeatMap{Width: 20, Height: 9, Cells: make([][]float64, 30)}
	for y := range h.Cells {
		h.Cells[y] = make([]float64, 50)
	}
	for h.SelectedY = range 30 {
		for h.SelectedX = range 50 {
			found := false
			for row, spans := range h.Draw() {
				if before, _, ok := strings.Cut(rowText(spans), "◆"); ok {
					x, y, ok := h.CellAt(len([]rune(before)), row)
					found = ok && x == h.SelectedX && y == h.SelectedY
				}
			}
			if !found {
				t.Fatalf("%d,%d is not where CellAt says:%s", h.SelectedX, h.SelectedY, asText(h.Draw()))
			}
		}
	}
}
