package sim

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"evoscope/ingest/sim/internal/py"
)

const (
	circles = 26
	// targetSum scales the score to about 1 for an excellent packing.
	targetSum = 2.635
	// checkPrice is the score lost per distance check, so that effort has to pay.
	checkPrice     = 2e-7
	timeoutSeconds = 30
)

// evaluation is the evaluator's verdict on one program.
type evaluation struct {
	metrics, artifacts py.Object
	score              float64    // -Inf if the program failed
	features           [2]float64 // in the order of featureNames
}

var featureNames = [2]string{"evenness", "distance_checks"}

func (e evaluation) failed() bool { return math.IsInf(e.score, -1) }

// packer does in Go, operation for operation, what design.code does in Python.
type packer struct {
	design design
	points [circles][2]float64
	checks int
}

func evaluate(d design) evaluation {
	failure := evaluation{score: math.Inf(-1)}
	broken := d.broken()
	switch broken.fault {
	case crashes:
		failure.metrics = py.Object{"error", 0.0}
		failure.artifacts = py.Object{"stderr", broken.message, "failure_stage", "evaluation", "attempt", 1}
		return failure
	case hangs:
		failure.metrics = py.Object{"error", 0.0, "timeout", true}
		failure.artifacts = py.Object{"timeout", true, "timeout_duration", timeoutSeconds, "failure_stage", "evaluation", "error_type", "timeout"}
		return failure
	}
	p := packer{design: d}
	radii := p.pack()
	var sum, area float64
	for _, r := range radii {
		sum += r
		area += math.Pi * r * r
	}
	smallest, largest := slices.Min(radii[:]), slices.Max(radii[:])
	e := evaluation{
		score:     sum/targetSum - checkPrice*float64(p.checks),
		features:  [2]float64{smallest / largest, float64(p.checks)},
		artifacts: py.Object{"radii", fmt.Sprintf("smallest %.4f (circle %d), largest %.4f", smallest, slices.Index(radii[:], smallest), largest)},
	}
	reported := e.score
	if broken.fault == overlaps {
		// fit leaves some circle touching, so any enlargement is invalid.
		e.score, reported, sum, area = failure.score, math.NaN(), math.NaN(), math.NaN()
		e.artifacts = py.Object{"stderr", "invalid packing: a circle crosses a wall or a neighbour\n"}
	}
	e.metrics = py.Object{"combined_score", reported, "sum_radii", sum, "coverage", area, featureNames[0], e.features[0], featureNames[1], p.checks}
	return e
}

func (p *packer) pack() [circles]float64 {
	p.layout()
	step := p.design.value(slotPush)
	for range int(p.design.value(slotRounds)) {
		p.relax(p.fit(), step)
		switch p.design[slotCooling] {
		case 0:
			step *= 0.9
		case 1:
			step *= 0.95
		default:
			step = max(step*0.98, 0.1)
		}
	}
	if p.design[slotResult] == 1 {
		for range 8 {
			p.relax(p.fit(), 0.1)
		}
	}
	return p.fit()
}

func (p *packer) layout() {
	columns, margin, jitter := p.design.value(slotColumns), p.design.value(slotMargin), p.design.value(slotJitter)
	rows := math.Ceil(circles / columns)
	for i := range p.points {
		n := float64(i)
		row, col := math.Floor(n/columns), math.Mod(n, columns)
		x, y := col/(columns-1), row/(rows-1)
		switch p.design[slotGrid] {
		case 1:
			x = (col + math.Mod(row, 2)/2) / (columns - 0.5)
		case 2:
			x = 0.5
			if count := min(columns, circles-row*columns); count > 1 {
				x = col / (count - 1)
			}
		case 3:
			starts := []int{0, 5, 10, 16, 21, circles}
			r := slices.IndexFunc(starts, func(start int) bool { return start > i }) - 1
			x, y = float64(i-starts[r])/float64(starts[r+1]-starts[r]-1), float64(r)/4
		}
		x += jitter * (math.Mod(n*0.618, 1) - 0.5)
		y += jitter * (math.Mod(n*0.755, 1) - 0.5)
		p.points[i] = [2]float64{margin + x*(1-2*margin), margin + y*(1-2*margin)}
	}
}

func (p *packer) gap(i, j int) float64 {
	dx, dy := p.points[i][0]-p.points[j][0], p.points[i][1]-p.points[j][1]
	return math.Sqrt(dx*dx + dy*dy)
}

func (p *packer) fit() (radii [circles]float64) {
	var gaps [circles][circles]float64
	var walls [circles]float64
	var order [circles]int
	for i := range circles {
		gaps[i][i] = 9
		for j := range i {
			gaps[i][j] = p.gap(i, j)
			gaps[j][i] = gaps[i][j]
		}
	}
	for i, at := range p.points {
		walls[i] = min(at[0], at[1], 1-at[0], 1-at[1])
		radii[i], order[i] = walls[i], i
		for _, gap := range &gaps[i] {
			if gap/2 < radii[i] {
				radii[i] = gap / 2
			}
		}
	}
	p.checks += circles * (circles - 1)
	if p.design[slotGrow] == 0 {
		return radii
	}
	if p.design[slotGrow] == 2 {
		slices.SortStableFunc(order[:], func(a, b int) int { return cmp.Compare(radii[a], radii[b]) })
	}
	for _, i := range order {
		room := walls[i]
		for j, gap := range &gaps[i] {
			if gap-radii[j] < room {
				room = gap - radii[j]
			}
		}
		radii[i] = room
	}
	p.checks += circles * (circles - 1)
	return radii
}

func (p *packer) relax(radii [circles]float64, step float64) {
	inflate := p.design.value(slotInflate)
	for i := range circles {
		for j := range i {
			d := p.gap(i, j) + 1e-9
			overlap := inflate*(radii[i]+radii[j]) - d
			if overlap <= 0 {
				continue
			}
			share := 0.5
			switch p.design[slotShare] {
			case 1:
				share = radii[j] / (radii[i] + radii[j])
			case 2:
				share = radii[i] / (radii[i] + radii[j])
			}
			for k := range 2 {
				move := step * overlap * (p.points[i][k] - p.points[j][k]) / d
				p.points[i][k] += move * share
				p.points[j][k] -= move * (1 - share)
			}
		}
	}
	p.checks += circles * (circles - 1) / 2
	for i, r := range radii {
		edge := 0.05
		switch p.design[slotEdge] {
		case 1:
			edge = r
		case 2:
			edge = r * (1 + step*(inflate-1)/2)
		}
		for k, v := range p.points[i] {
			p.points[i][k] = min(max(v, edge), 1-edge)
		}
	}
}
