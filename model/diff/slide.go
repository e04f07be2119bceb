package diff

import "strings"

// maxSlide bounds how far a block is moved, which keeps sliding linear on long
// runs of equal lines.
const maxSlide = 100

// slide moves each block of changed lines that could equally stand elsewhere,
// because the line after it equals its first, to where it reads best: joined to
// a neighbouring block, else opposite a change in the other text, else between
// paragraphs. The number of changed lines stays the same.
func slide(lines []string, changed, other []bool) {
	// opposite[k] says whether the other text changes after k unchanged lines.
	opposite := make([]bool, len(other)+1)
	kept := 0
	for _, marked := range other {
		if marked {
			opposite[kept] = true
		} else {
			kept++
		}
	}
	b := block{lines: lines, changed: changed}
	for b.end < len(lines) {
		if !changed[b.end] {
			b.end++
			b.kept++
			continue
		}
		b.start = b.end
		b.absorb()
		for moved := 0; moved < maxSlide && b.canRise(); moved++ {
			b.rise()
			b.absorb()
		}
		b.settle(opposite)
	}
}

// block is the run of changed lines [start, end), after kept unchanged ones.
type block struct {
	lines            []string
	changed          []bool
	start, end, kept int
}

func (b *block) canRise() bool { return b.start > 0 && b.lines[b.start-1] == b.lines[b.end-1] }
func (b *block) canSink() bool { return b.end < len(b.lines) && b.lines[b.start] == b.lines[b.end] }

func (b *block) rise() {
	b.start, b.end, b.kept = b.start-1, b.end-1, b.kept-1
	b.changed[b.start], b.changed[b.end] = true, false
}

func (b *block) sink() {
	b.changed[b.start], b.changed[b.end] = false, true
	b.start, b.end, b.kept = b.start+1, b.end+1, b.kept+1
}

// absorb takes in the changed lines that b touches, and reports if there were any.
func (b *block) absorb() bool {
	size := b.end - b.start
	for b.start > 0 && b.changed[b.start-1] {
		b.start--
	}
	for b.end < len(b.lines) && b.changed[b.end] {
		b.end++
	}
	return b.end-b.start > size
}

// settle tries each position from here downwards, and stays at the last best.
func (b *block) settle(opposite []bool) {
	best, bestEnd := b.cost(opposite), b.end
	for moved := 0; moved < 2*maxSlide && b.canSink(); moved++ {
		b.sink()
		joined := b.absorb()
		if cost := b.cost(opposite); joined || cost <= best {
			best, bestEnd = cost, b.end
		}
	}
	for b.end > bestEnd {
		b.rise()
	}
}

func (b *block) cost(opposite []bool) int {
	if opposite[b.kept] {
		return -1
	}
	return boundaryCost(b.lines, b.start) + boundaryCost(b.lines, b.end)
}

// boundaryCost is low if the place before line i is a natural break: after a
// blank line, and before a line with little indentation.
func boundaryCost(lines []string, i int) int {
	const blankNext, noBlankBefore = 12, 6
	if i == 0 || i == len(lines) {
		return 0
	}
	cost := len(lines[i]) - len(strings.TrimLeft(lines[i], " \t"))
	if isBlank(lines[i]) {
		cost = blankNext
	}
	if !isBlank(lines[i-1]) {
		cost += noBlankBefore
	}
	return cost
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }
