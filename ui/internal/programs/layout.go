package programs

import (
	"cmp"
	"math"
	"slices"

	"evoscope/model/lineage"
)

// row is one line of the tree or the flat list.
type row struct {
	*lineage.Program
	depth int32
	// head is the first program of a side branch, or a root. Only heads fold.
	head, open bool
}

func (r row) folded() bool { return r.head && !r.open && len(r.Children) > 0 }

// layOut lists the rows of a start's trees. Depth must not cost width, so the child
// that leads to the best descendant continues in its parent's column, and the others
// branch off before it.
func layOut(rows []row, shape *lineage.Shape, roots []*lineage.Program, isOpen func(head *lineage.Program, main bool) bool) []row {
	var chain func(p *lineage.Program, depth int32, main bool)
	chain = func(p *lineage.Program, depth int32, main bool) {
		open := len(p.Children) > 0 && isOpen(p, main)
		rows = append(rows, row{p, depth, true, open})
		for open {
			heir := shape.Heir(p)
			for _, child := range p.Children {
				if child != heir {
					chain(child, depth+1, false)
				}
			}
			if heir == nil {
				return
			}
			rows = append(rows, row{Program: heir, depth: depth})
			p = heir
		}
	}
	for _, root := range roots {
		chain(root, 0, root == shape.Roots[0])
	}
	return rows
}

// divideRoots returns the seeds and the root of the best program, and then the branches whose parents are lost, the most successful first.
func divideRoots(start *lineage.Start) (leading, lost []*lineage.Program) {
	shape := start.Shape()
	for _, root := range shape.Roots {
		if root.Seed() {
			leading = append(leading, root)
		} else {
			lost = append(lost, root)
		}
	}
	if len(lost) > 0 && lost[0] == shape.Roots[0] {
		leading = append(leading, lost[0])
		lost = lost[1:]
	}
	merits := make(map[*lineage.Program]float64, len(lost))
	for _, root := range lost {
		merits[root] = math.NaN()
		if best := shape.Best(root); best != nil {
			merits[root] = orders[0].key(start.Run(), best)
		}
	}
	slices.SortFunc(lost, func(a, b *lineage.Program) int {
		if order := cmp.Compare(merits[b], merits[a]); order != 0 {
			return order
		}
		return start.Index(a) - start.Index(b)
	})
	return leading, lost
}

// unfoldedSize returns how many rows opening a branch adds, counting no further than a limit.
func unfoldedSize(shape *lineage.Shape, head *lineage.Program, limit int) (size int) {
	for p := head; p != nil && size <= limit; p = shape.Heir(p) {
		size += len(p.Children)
	}
	return size
}

// heads returns the branches that must be open for a program to be seen.
func heads(shape *lineage.Shape, p *lineage.Program) (found []*lineage.Program) {
	if p.Parent == nil {
		return []*lineage.Program{p}
	}
	for q := p.Parent; q != nil; q = q.Parent {
		if q.Parent == nil || shape.Heir(q.Parent) != q {
			found = append(found, q)
		}
	}
	return found
}

// order is a way to sort the flat list.
type order struct {
	name string
	// key gives the first program the highest value; NaN comes last.
	key func(*lineage.Run, *lineage.Program) float64
}

func known(n int) float64 {
	if n == lineage.Unknown {
		return math.NaN()
	}
	return float64(n)
}

const bySeconds = "seconds it took"

var orders = []order{
	{"score", func(run *lineage.Run, p *lineage.Program) float64 {
		switch {
		case !p.Scored():
			return math.NaN()
		case p.Start.Ranking().Minimize:
			return -p.Score
		}
		return p.Score
	}},
	{"gain", func(_ *lineage.Run, p *lineage.Program) float64 { return p.Gain }},
	{"time", func(_ *lineage.Run, p *lineage.Program) float64 { return -p.Time }},
	{bySeconds, func(_ *lineage.Run, p *lineage.Program) float64 { return p.Seconds() }},
	{"generation", func(_ *lineage.Run, p *lineage.Program) float64 { return known(p.Generation) }},
	{"island", func(_ *lineage.Run, p *lineage.Program) float64 { return -known(p.Island) }},
	{"children", func(_ *lineage.Run, p *lineage.Program) float64 { return float64(len(p.Children)) }},
}

// sorted lists the programs of a start that pass a filter. Ties stay in order of time.
func sorted(rows []row, start *lineage.Start, f filter, by order, reverse bool) []row {
	type keyed struct {
		key   float64
		index int
	}
	keys := make([]keyed, 0, len(start.Programs))
	for i, p := range start.Programs {
		if !f.passes(p) {
			continue
		}
		key := by.key(start.Run(), p)
		if math.IsNaN(key) {
			key = math.Inf(1)
		} else if !reverse {
			key = -key
		}
		keys = append(keys, keyed{key, i})
	}
	slices.SortFunc(keys, func(a, b keyed) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return a.index - b.index
	})
	for _, k := range keys {
		rows = append(rows, row{Program: start.Programs[k.index]})
	}
	return rows
}
