package charts

import (
	"cmp"
	"math"
	"slices"
)

// tick is a label and the cell of the axis that holds its value.
type tick struct {
	cell  int
	label string
}

// step is a candidate distance between ticks.
type step struct {
	size decimal
	days bool    // size is in days, on an axis of seconds
	cost float64 // lower looks better
}

func (s step) float() float64 {
	if s.days {
		return s.size.float() * day
	}
	return s.size.float()
}

// multiples returns the first and last multiples of size within r.
func multiples(r Range, size float64) (first, last int64) {
	const slack = 1e-9 // 0.3/0.1 is a little under 3
	return int64(math.Ceil(r.Min/size - slack)), int64(math.Floor(r.Max/size + slack))
}

// roundSteps appends the round steps that cut r into between about one and most parts.
func roundSteps(steps []step, r Range, most int, whole bool) []step {
	half := r.halfSpan()
	finest := half / float64(max(most, 1)) * 2
	// Finer steps than this would have multiples that floats cannot tell apart.
	finest = max(finest, 4e-16*max(math.Abs(r.Min), math.Abs(r.Max)), minSpan/100)
	exp := int(math.Floor(log10(finest)))
	if whole {
		exp = max(exp, 0)
	}
	for ; ; exp++ {
		for _, size := range [...]decimal{{1, exp}, {2, exp}, {25, exp - 1}, {5, exp}} {
			v := size.float()
			if !finite(v) {
				return steps
			}
			if v < finest || size.digits == 25 && size.exp < 0 {
				continue
			}
			if steps = append(steps, step{size: size}); v/2 >= half {
				return steps
			}
		}
	}
}

var clockSteps = [...]int64{
	1, 2, 5, 10, 15, 30,
	minute, 2 * minute, 5 * minute, 10 * minute, 15 * minute, 30 * minute,
	hour, 2 * hour, 3 * hour, 6 * hour, 12 * hour,
}

// durationSteps is roundSteps for seconds.
func durationSteps(r Range, most int, whole bool) []step {
	steps := roundSteps(nil, Range{r.Min / day, r.Max / day}, most, true)
	for i := range steps {
		steps[i].days = true
	}
	if max(math.Abs(r.Min), math.Abs(r.Max)) > 1e15 {
		return steps
	}
	for _, seconds := range clockSteps {
		if float64(seconds)*float64(most) >= r.Max-r.Min {
			steps = append(steps, step{size: decimal{seconds, 0}})
		}
	}
	for _, s := range roundSteps(nil, r, most, whole) {
		if s.float() < 1 {
			steps = append(steps, s)
		}
	}
	return steps
}

// ticker chooses the ticks of one axis.
type ticker struct {
	scale           scale
	vertical        bool
	whole, duration bool
	overhang        int // columns to the left of a horizontal axis that labels may use
}

// spacing is the ideal number of cells between ticks: long axes get more air.
func (t *ticker) spacing() float64 {
	if t.vertical {
		return 0.75 * math.Sqrt(float64(t.scale.cells))
	}
	return 1.5 * math.Sqrt(float64(t.scale.cells))
}

// ticks returns the best set of ticks whose labels fit.
func (t *ticker) ticks() []tick {
	if t.scale.log {
		if ticks := t.logTicks(); len(ticks) >= 2 {
			return ticks
		}
	}
	r := t.scale.values
	var space [24]step
	steps := roundSteps(space[:0], r, t.scale.cells+2, t.whole)
	if t.duration {
		steps = durationSteps(r, t.scale.cells, t.whole)
	}
	steps = slices.DeleteFunc(steps, func(s step) bool { return !finite(s.float()) })
	for i := range steps {
		steps[i].cost = t.cost(steps[i])
	}
	slices.SortStableFunc(steps, func(a, b step) int { return cmp.Compare(a.cost, b.cost) })
	for _, s := range steps {
		if ticks := t.ticksEvery(s); len(ticks) > 0 && t.fit(ticks) {
			if t.vertical && !evenlySpaced(ticks) {
				return []tick{ticks[0], ticks[len(ticks)-1]}
			}
			return ticks
		}
	}
	return nil
}

func (t *ticker) cost(s step) float64 {
	cells := s.float() / 2 / t.scale.values.halfSpan() * t.scale.last / float64(t.scale.perCell)
	cost := math.Abs(math.Log(cells / t.spacing()))
	switch first, last := multiples(t.scale.values, s.float()); {
	case last <= first:
		cost += 100 // one label gives no sense of scale
	case last == first+1:
		cost += 0.3
	}
	if s.size.digits == 25 {
		cost += 0.2
	}
	if t.vertical && !t.scale.log && !evenlySpaced(t.ticksEvery(s)) {
		cost += 10 // rows are coarse, and uneven gaps look like a bent scale
	}
	return cost
}

func evenlySpaced(ticks []tick) bool {
	for i := 2; i < len(ticks); i++ {
		if ticks[i].cell-ticks[i-1].cell != ticks[1].cell-ticks[0].cell {
			return false
		}
	}
	return true
}

func (t *ticker) ticksEvery(s step) []tick {
	first, last := multiples(t.scale.values, s.float())
	if last < first || last-first >= int64(t.scale.cells) {
		return nil
	}
	shared := notationFor(s.size.times(max(-first, last, 1)).magnitude(), s.size.exp)
	if first == last {
		only := s.size.times(first).trimmed()
		shared = notationFor(only.magnitude(), only.exp)
	}
	ticks := make([]tick, 0, last-first+1)
	for i := first; i <= last; i++ {
		s := step{size: s.size.times(i), days: s.days}
		if !t.scale.log || i > 0 {
			ticks = append(ticks, tick{t.scale.cell(s.float()), t.label(s, shared)})
		}
	}
	return ticks
}

func (t *ticker) label(at step, shared notation) string {
	switch {
	case t.duration && at.size.digits == 0:
		return "0"
	case at.days:
		return at.size.String() + "d"
	case t.duration && at.size.exp == 0:
		return formatDuration(at.size.digits)
	case t.duration:
		return shared.format(at.size) + "s"
	case !t.vertical && shared.scientific:
		return at.size.scientific()
	case !t.vertical && shared.unit > 0:
		return at.size.String() // side by side, 500k 1M reads better than 0.5M 1.0M
	}
	return shared.format(at.size)
}

// fit reports whether every label has room of its own.
func (t *ticker) fit(ticks []tick) bool {
	free := -t.overhang
	for _, k := range ticks {
		start, end := k.cell, k.cell+1
		if !t.vertical {
			start = k.start(t.scale.cells, t.overhang)
			end = start + len(k.label) + 2
		}
		if start < free {
			return false
		}
		free = end
	}
	return true
}

// start is the column at which a label begins: centred, or moved in from an edge.
func (k tick) start(cells, overhang int) int {
	return min(max(k.cell-(len(k.label)-1)/2, -overhang), cells-len(k.label))
}

// A log axis of fewer than fewestDecades is ticked like a linear one, and one of fewer than halvedDecades twice a decade.
const (
	fewestDecades = 0.8
	halvedDecades = 2
)

// logTicks ticks at 1 and 3, which halve a decade, if there is room, and otherwise at every decade or
// every few. It returns nothing for a range better served by even steps.
func (t *ticker) logTicks() []tick {
	perDecade := t.scale.cellsPer(1)
	decades := 2 * t.scale.levels.halfSpan()
	if decades < fewestDecades {
		return nil
	}
	if decades < halvedDecades || decades < 4 && perDecade >= 2*t.spacing() {
		ticks := t.decadeTicks(1, 1, 3)
		if len(ticks) < 2 {
			ticks = t.decadeTicks(1, 1, 2, 5)
		}
		wholeDecadesDoBetter := decades >= halvedDecades && t.vertical && !evenlySpaced(ticks)
		if t.fit(ticks) && !wholeDecadesDoBetter {
			return ticks
		}
	}
	var best []tick
	for _, stride := range [...]int{1, 2, 3, 5, 10, 20, 50, 100, 200, 300} {
		gap := perDecade * float64(stride)
		if gap < 0.75 {
			continue
		}
		if ticks := t.decadeTicks(stride, 1); len(ticks) >= 2 && t.fit(ticks) {
			best = ticks
		}
		if best != nil && gap >= 0.8*t.spacing() && (!t.vertical || evenlySpaced(best)) {
			break
		}
	}
	return best
}

func (t *ticker) decadeTicks(stride int, leads ...int64) []tick {
	levels := Range{t.scale.levels.Min - 1e-9, t.scale.levels.Max + 1e-9}
	var ticks []tick
	for exp := int(math.Floor(levels.Min/float64(stride))) * stride; float64(exp) <= levels.Max; exp += stride {
		for _, lead := range leads {
			level := float64(exp) + log10(float64(lead))
			if !levels.holds(level) {
				continue
			}
			ticks = append(ticks, tick{t.scale.dot(level) / t.scale.perCell, logLabel(decimal{lead, exp}, levels)})
		}
	}
	return ticks
}

// logLabel writes a tick of an axis that spans some powers of ten.
func logLabel(value decimal, levels Range) string {
	isWide := levels.Min < -4 || levels.Max >= float64(3*len(suffixes))
	if isWide && value.exp != 0 {
		return value.scientific()
	}
	return value.String()
}

// alignedToRows stretches r, if that lets round ticks fall in the middle of evenly
// spaced rows: by a little in any case, and by more if it has too few such ticks.
func alignedToRows(r Range, rows int, whole bool) Range {
	if rows < 3 || r.halfSpan() > 1e300 {
		return r
	}
	t := ticker{scale: newScale(r, false, rows, dotsDown), vertical: true, whole: whole}
	leastFill, bestCost := 0.85, 0.6
	count := len(t.ticks())
	tooFew := count < min(3, rows-1)
	if tooFew {
		leastFill, bestCost = 0.75, 1
	}
	if count < 2 {
		leastFill = 0.5 // one label gives no sense of scale
	}
	best := r
	if rows < 4 && !tooFew {
		return r
	}
	var space [24]step
	for _, s := range roundSteps(space[:0], r, rows, whole) {
		size := s.float()
		exact := t.scale.cellsPer(size)
		gap := math.Floor(exact + 1e-9)
		cost := math.Abs(math.Log(gap / t.spacing()))
		if gap < leastFill*exact || cost >= bestCost {
			continue
		}
		dot := size / gap / dotsDown
		for _, middle := range [...]float64{2, 1} {
			// The bottom dot lies a whole number of rows, and middle dots, below a tick.
			origin := math.Floor(r.Min/size)*size - middle*dot
			spare := t.scale.last*dot - (r.Max - r.Min)
			low := origin + math.Round((r.Min-spare/2-origin)/(dotsDown*dot))*dotsDown*dot
			aligned := Range{low, low + t.scale.last*dot}
			first, last := multiples(r, size)
			if tooFew {
				first, last = multiples(aligned, size)
			}
			if aligned.holds(r.Min) && aligned.holds(r.Max) && finite(aligned.halfSpan()) && last > first {
				best, bestCost = aligned, cost
			}
		}
	}
	return best
}

// logAlignedToRows is alignedToRows for a log axis.
func logAlignedToRows(r Range, rows int) Range {
	decades := log10(r.Max) - log10(r.Min)
	if decades < fewestDecades || r.Min < 1e-100 || r.Max > 1e100 {
		return r
	}
	perDecade := 1.0
	if decades < halvedDecades {
		perDecade = 2
	}
	levels := alignedToRows(Range{log10(r.Min) * perDecade, log10(r.Max) * perDecade}, rows, true)
	return Range{min(math.Pow(10, levels.Min/perDecade), r.Min), max(math.Pow(10, levels.Max/perDecade), r.Max)}
}
