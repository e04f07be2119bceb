package programs

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"evoscope/charts"
	"evoscope/keymap"
	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// maxBins bounds a heat map, since bin numbers come from the data.
const maxBins = 256

// gridPane is the MAP-Elites grid of each island, at one checkpoint.
type gridPane struct {
	*View
	path         string // of the checkpoint chosen; "" for the latest
	island, x, y int    // the cursor
	features     [2]int // across and upward
	placed       bool   // the user has moved the cursor or chosen the features
	maps         kit.Memo[gridKey, elites]
	first, fit   int // the islands in view
	tileWidth    int
	tileHeight   int
}

type gridKey struct {
	stamp
	checkpoint *lineage.Checkpoint
	features   [2]int
}

// elites is a checkpoint's grids, seen along two features. A cell shows the best of those behind it.
type elites struct {
	names         []string
	low           [2]int
	width, height int
	cells         []map[[2]int]string // by island, from a position to an id
	scale         charts.Range
	beyond        int // cells too far out to draw
}

// checkpoint returns the one shown and its place among all, or nil.
func (g *gridPane) checkpoint() (c *lineage.Checkpoint, index, count int) {
	all := g.start.Checkpoints()
	if len(all) == 0 {
		return nil, 0, 0
	}
	if index = slices.IndexFunc(all, func(c *lineage.Checkpoint) bool { return c.Path == g.path }); index < 0 {
		index = len(all) - 1
	}
	return all[index], index, len(all)
}

func (g *gridPane) elites() elites {
	c, _, _ := g.checkpoint()
	if c == nil {
		return elites{}
	}
	if g.features[0] == g.features[1] {
		g.features[1] = g.features[0] + 1
	}
	e := g.maps.Get(gridKey{g.stamp(), c, g.features}, func() elites { return g.project(c) })
	if !g.placed { // start on the best cell
		var best *lineage.Program
		for island, cells := range e.cells {
			for at, id := range cells {
				if p := g.lineage.Program(id); p != nil && p.Scored() && (best == nil || g.lineage.Advantage(p, best) > 0 || g.lineage.Advantage(p, best) == 0 && p.Before(best)) {
					best, g.island, g.x, g.y = p, island, at[0], at[1]
				}
			}
		}
	}
	g.x, g.y = kit.Clamp(g.x, 0, e.width-1), kit.Clamp(g.y, 0, e.height-1)
	return e
}

func (g *gridPane) bins(cell lineage.Cell) (at [2]int) {
	for axis, feature := range g.features {
		if feature < len(cell.Bins) {
			at[axis] = cell.Bins[feature]
		}
	}
	return at
}

// project takes its bounds and colours from the latest checkpoint too, so that they hold still while the user steps through time.
func (g *gridPane) project(c *lineage.Checkpoint) elites {
	all := g.start.Checkpoints()
	e := elites{names: slices.Clone(c.Features), scale: charts.Range{Min: math.Inf(1), Max: math.Inf(-1)}}
	var high [2]int
	for _, grid := range slices.Concat(c.Grids, all[len(all)-1].Grids) {
		for _, cell := range grid {
			for len(e.names) < len(cell.Bins) {
				e.names = append(e.names, fmt.Sprint("feature ", len(e.names)+1))
			}
			for axis, bin := range g.bins(cell) {
				e.low[axis], high[axis] = max(min(e.low[axis], bin), -maxBins/2), max(high[axis], bin)
			}
			if p := g.lineage.Program(cell.ID); p != nil && p.Scored() && !p.Failed() {
				e.scale = charts.Range{Min: min(e.scale.Min, p.Score), Max: max(e.scale.Max, p.Score)}
			}
		}
	}
	e.width, e.height = min(high[0]-e.low[0]+1, maxBins), min(high[1]-e.low[1]+1, maxBins)
	for _, grid := range c.Grids {
		cells := map[[2]int]string{}
		for _, cell := range grid {
			at := g.bins(cell)
			at = [2]int{at[0] - e.low[0], at[1] - e.low[1]}
			held, p := g.lineage.Program(cells[at]), g.lineage.Program(cell.ID)
			if at[0] < 0 || at[1] < 0 || at[0] >= e.width || at[1] >= e.height {
				e.beyond++
			} else if held == nil || p != nil && !held.Scored() || g.lineage.Advantage(p, held) > 0 {
				cells[at] = cell.ID
			}
		}
		e.cells = append(e.cells, cells)
	}
	return e
}

func (e elites) name(feature int) string {
	if feature < len(e.names) {
		return e.names[feature]
	}
	return ""
}

func (g *gridPane) heatMap(e elites, island int) charts.HeatMap {
	h := charts.HeatMap{
		Width: g.tileWidth, Height: g.tileHeight, Scale: e.scale, Reverse: g.lineage.Ranking().Minimize, ASCII: g.env.Theme.ASCII,
		XName: e.name(g.features[0]), YName: e.name(g.features[1]), XFirst: e.low[0], YFirst: e.low[1],
		SelectedX: g.x, SelectedY: g.y, Unmarked: island != g.shownIsland(e),
	}
	for range e.height {
		h.Cells, h.Unscored = append(h.Cells, slices.Repeat([]float64{math.NaN()}, e.width)), append(h.Unscored, make([]bool, e.width))
		h.Failed = append(h.Failed, make([]bool, e.width))
	}
	for at, id := range e.cells[island] {
		switch p := g.lineage.Program(id); {
		case p != nil && p.Failed():
			h.Failed[at[1]][at[0]] = true
		case p != nil && p.Scored():
			h.Cells[at[1]][at[0]] = p.Score
		default:
			h.Unscored[at[1]][at[0]] = true
		}
	}
	return h
}

func (g *gridPane) shownIsland(e elites) int { return kit.Clamp(g.island, 0, len(e.cells)-1) }

func (g *gridPane) Draw(width, height int, _ bool) kit.Frame {
	const gap = 2
	c, index, count := g.checkpoint()
	e := g.elites()
	frame := kit.Frame{Title: kit.Title("MAP-Elites")}
	if len(e.cells) == 0 {
		why := "No grid is on record.\n" + g.run.Producer().Advice(model.Gap{Part: "grid"})
		if c != nil {
			why = filepath.Base(c.Path) + " has no feature map."
		}
		frame.Body = kit.Empty(why, width, height)
		return frame
	}
	frame.Title = kit.Title("MAP-Elites", filepath.Base(c.Path), fmt.Sprintf("%d of %d", index+1, count))
	if len(e.names) > 2 {
		behind := slices.DeleteFunc(slices.Clone(e.names), func(name string) bool { return name == e.name(g.features[0]) || name == e.name(g.features[1]) })
		frame.Title = frame.Title.Add(theme.Muted, " · the best over "+strings.Join(behind, ", "))
	}
	frame.Note = g.key(e)
	g.fit = kit.Clamp((width+gap)/(max(2*e.width+4, 20)+gap), 1, len(e.cells))
	g.tileWidth, g.tileHeight = (width+gap)/g.fit-gap, max(height-1, 0)
	g.first = kit.Clamp(kit.Clamp(g.first, g.shownIsland(e)-g.fit+1, g.shownIsland(e)), 0, len(e.cells)-g.fit)
	frame.Body = make([]text.Line, g.tileHeight+1)
	for island := g.first; island < g.first+g.fit; island++ {
		title := text.New(theme.Bold, fmt.Sprint("island ", island))
		if c.SharedGrid {
			title = text.New(theme.Bold, "all islands")
		}
		title = title.Add(theme.Muted, "  "+format.Plural(len(c.Grids[island]), "cell"))
		for y, line := range append([]text.Line{title}, kit.Chart(g.heatMap(e, island).Draw())...) {
			frame.Body[y] = append(frame.Body[y], line.Fit(g.tileWidth)...).Add(theme.Plain, text.Spaces(min(gap, (g.first+g.fit-1-island)*gap)))
		}
	}
	frame.Foot = g.describeCell(e)
	return frame
}

// key shows which colours are which scores.
func (g *gridPane) key(e elites) text.Line {
	if e.scale.Min > e.scale.Max {
		return nil
	}
	worst, best := e.scale.Min, e.scale.Max
	if g.lineage.Ranking().Minimize {
		worst, best = best, worst
	}
	decimals := format.Decimals([]float64{worst, best}, 8)
	key := text.New(theme.Muted, format.ScoreTo(worst, 0, decimals)+" ")
	for level := range charts.HeatLevels {
		key = key.Add(theme.Heat(level), "■")
	}
	return key.Add(theme.Muted, " "+format.ScoreTo(best, 0, decimals))
}

func (g *gridPane) describeCell(e elites) text.Line {
	id, occupied := e.cells[g.shownIsland(e)][[2]int{g.x, g.y}]
	line := text.New(theme.Muted, fmt.Sprintf("cell %d,%d: ", g.x+e.low[0], g.y+e.low[1]))
	switch p := g.lineage.Program(id); {
	case p != nil && p.Failed():
		line = line.Add(theme.Bold, p.Label()).Add(theme.Bad, " failed")
	case p != nil:
		line = line.Add(theme.Bold, p.Label()+" "+format.Score(p.Score))
	case occupied:
		line = line.Add(theme.Muted, "a program that is not on record")
	default:
		line = line.Add(theme.Muted, "empty")
	}
	if g.fit < len(e.cells) {
		line = line.Then(" · ", text.New(theme.Muted, fmt.Sprintf("islands %d to %d of %d", g.first, g.first+g.fit-1, len(e.cells))))
	}
	if e.beyond > 0 {
		line = line.Then(" · ", text.New(theme.Warn, format.Plural(e.beyond, "cell")+" too far out to draw"))
	}
	return line
}

func (*gridPane) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Grid, keymap.Moving} }

func (g *gridPane) Hides(action keymap.Action) bool {
	return action == keymap.XAxis && len(g.elites().names) <= 2
}

func (g *gridPane) Do(action keymap.Action) bool {
	e := g.elites()
	if g.stepTime(action) {
		return true
	}
	if len(e.cells) == 0 {
		return false
	}
	g.island = g.shownIsland(e)
	switch delta, vertical := kit.Step(action, e.height); {
	case vertical:
		g.y = kit.Clamp(g.y-delta, 0, e.height-1)
	case action == keymap.Left && g.x == 0 && g.island > 0:
		g.island, g.x = g.island-1, e.width-1
	case action == keymap.Right && g.x == e.width-1 && g.island < len(e.cells)-1:
		g.island, g.x = g.island+1, 0
	case action == keymap.Left:
		g.x = max(g.x-1, 0)
	case action == keymap.Right:
		g.x = min(g.x+1, e.width-1)
	case action == keymap.XAxis:
		g.pickFeature(e, 0)
	case action == keymap.YAxis:
		g.pickFeature(e, 1)
	case action == keymap.Open:
		g.open(g.lineage.Program(e.cells[g.island][[2]int{g.x, g.y}]))
	default:
		return false
	}
	g.placed = true
	return true
}

// stepTime handles going to another checkpoint. On the latest, the pane follows new ones.
func (g *gridPane) stepTime(action keymap.Action) bool {
	_, index, count := g.checkpoint()
	switch {
	case count == 0:
		return false
	case action == keymap.PreviousTab:
		index = max(index-1, 0)
	case action == keymap.NextTab:
		index++
	default:
		return false
	}
	if g.path, g.placed = "", true; index < count-1 {
		g.path = g.start.Checkpoints()[index].Path
	}
	return true
}

func (g *gridPane) pickFeature(e elites, axis int) {
	g.env.Pick([]string{"Feature across", "Feature upward"}[axis], e.names, g.features[axis], func(i int) {
		if g.features[1-axis] == i {
			g.features[1-axis] = g.features[axis]
		}
		g.features[axis] = i
	})
}

func (g *gridPane) Click(x, y int) {
	e := g.elites()
	island := g.first + x/max(g.tileWidth+2, 1)
	if x < 0 || island >= len(e.cells) {
		return
	}
	if cellX, cellY, ok := g.heatMap(e, island).CellAt(x%max(g.tileWidth+2, 1), y-1); ok {
		if island == g.island && cellX == g.x && cellY == g.y {
			g.Do(keymap.Open)
		}
		g.island, g.x, g.y, g.placed = island, cellX, cellY, true
	}
}
