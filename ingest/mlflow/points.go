package mlflow

import (
	"cmp"
	"slices"

	"evoscope/model/curves"
)

// point is one logged value. Its line is that in its metric's file, or its row in the database.
type point struct {
	step, value float64
	time        float64 // in epoch seconds
	key, line   int32
}

// metric is how the steps of one key have gone. MLflow records step 0 where none was given, and
// keeps steps in any order, so:
//   - points at step 0 that no other step follows are successive, and go on from the step before them;
//   - steps that go back but never repeat came out of order, and are sorted;
//   - any other going back is a resume or a new start, which the log tells apart.
type metric struct {
	name string
	// lastStepped is the index of its last point with a step other than 0, or -1.
	lastStepped int
	// latest is the step given to the last point that was sent, once one was.
	latest             float64
	begun              bool
	sorted, renumbered bool
	lastWrite          int // one more than the index of the last write of this chunk that has it
}

// points is all of a run's points, in the order in which they were logged.
type points struct {
	// inOrder compares points by when they were logged.
	inOrder func(a, b point) int
	metrics []*metric
	byName  map[string]int32
	all     []point
	sent    int
}

func byLine(a, b point) int { return cmp.Compare(a.line, b.line) }

// byTime keeps the order of each file, as long as its times never fall.
func byTime(a, b point) int {
	if a.time != b.time {
		return cmp.Compare(a.time, b.time)
	}
	return cmp.Or(byLine(a, b), cmp.Compare(a.key, b.key))
}

func (p *points) keyOf(name string) int32 {
	key, known := p.byName[name]
	if !known {
		if p.byName == nil {
			p.byName = map[string]int32{}
		}
		key = int32(len(p.metrics))
		p.byName[name] = key
		p.metrics = append(p.metrics, &metric{name: name, lastStepped: -1})
	}
	return key
}

// continues puts the new points in order, and reports whether they leave the meaning of those that were sent as it was.
func (p *points) continues() bool {
	fresh := p.all[p.sent:]
	slices.SortFunc(fresh, p.inOrder)
	latest := map[int32]float64{}
	for i, at := range fresh {
		m := p.metrics[at.key]
		before, begun := latest[at.key]
		if !begun {
			before, begun = m.latest, m.begun
		}
		latest[at.key] = at.step
		if at.step != 0 {
			m.lastStepped = p.sent + i
		}
		goesBack := begun && (m.sorted && at.step <= before || at.step != 0 && at.step < before)
		if goesBack || at.step != 0 && m.renumbered {
			return false
		}
	}
	return true
}

// arrange starts afresh, with a copy of the points, since those that were sent may be being read. It also frees their spare room.
func (p *points) arrange() {
	p.all = slices.Clone(p.all)
	p.sent = 0
	slices.SortFunc(p.all, p.inOrder)
	wentBack := make([]bool, len(p.metrics))
	for _, m := range p.metrics {
		*m = metric{name: m.name, lastStepped: -1}
	}
	for i, at := range p.all {
		if m := p.metrics[at.key]; at.step != 0 {
			wentBack[at.key] = wentBack[at.key] || m.lastStepped >= 0 && at.step < p.all[m.lastStepped].step
			m.lastStepped = i
		}
	}
	if !slices.Contains(wentBack, true) {
		return
	}
	places := make([][]int, len(p.metrics))
	for i, at := range p.all {
		if wentBack[at.key] {
			places[at.key] = append(places[at.key], i)
		}
	}
	for key, own := range places {
		if own != nil {
			p.sortUnlessRepeated(p.metrics[key], own)
		}
	}
}

func (p *points) sortUnlessRepeated(m *metric, places []int) {
	own := make([]point, len(places))
	for i, place := range places {
		own[i] = p.all[place]
	}
	slices.SortFunc(own, func(a, b point) int { return cmp.Compare(a.step, b.step) })
	if own = slices.CompactFunc(own, func(a, b point) bool { return a.step == b.step }); len(own) < len(places) {
		return
	}
	for i, place := range places {
		p.all[place] = own[i]
	}
	m.sorted = true
	m.lastStepped = places[len(places)-1]
}

// chunk returns the points that have not been sent. Neighbours with one step are one write, whose span is their indexes.
func (p *points) chunk() *curves.Chunk {
	c := curves.NewChunk()
	for _, m := range p.metrics {
		c.Keys = append(c.Keys, curves.Key{Parent: -1, Name: m.name})
		m.lastWrite = 0
	}
	for ; p.sent < len(p.all); p.sent++ {
		at := p.all[p.sent]
		m := p.metrics[at.key]
		if p.sent > m.lastStepped && m.begun && m.latest >= 0 {
			at.step = m.latest + 1
			m.renumbered = true
		}
		m.latest, m.begun = at.step, true
		if n := len(c.Writes); n == 0 || c.Writes[n-1].Step != at.step || m.lastWrite == n {
			c.Writes = append(c.Writes, curves.Write{Step: at.step, Time: at.time, Span: curves.Span{Offset: int64(p.sent), Line: at.line}})
		}
		c.Cells = append(c.Cells, curves.Cell{Key: at.key, Value: at.value})
		m.lastWrite = len(c.Writes)
		w := &c.Writes[len(c.Writes)-1]
		w.Span.Length++
		w.CellsEnd = int32(len(c.Cells))
	}
	return c
}
