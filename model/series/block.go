package series

import (
	"slices"
	"sort"
)

// blockSize trades the cost of inserting out of order, and of a chart column
// that ends inside a block, against the number of blocks to walk.
const blockSize = 256

type block struct {
	values []float64
	steps  []float64 // nil while the steps are first, first+stride, …
	first  float64
	stride float64
	summed bool // stats is up to date
	stats  Stats
}

// newBlock starts a block. In a long series it will fill, so it gets its full size at once.
func newBlock(step, value float64, long bool) *block {
	size := 4
	if long {
		size = blockSize
	}
	return &block{first: step, values: append(make([]float64, 0, size), value)}
}

func (b *block) step(i int) float64 {
	if b.steps != nil {
		return b.steps[i]
	}
	return b.first + float64(b.stride*float64(i)) // the conversion forbids a fused multiply-add
}

func (b *block) point(i int) Point { return Point{b.step(i), b.values[i]} }

func (b *block) search(step float64) (int, bool) {
	n := len(b.values)
	var i int
	if b.steps != nil {
		i = sort.SearchFloat64s(b.steps, step)
	} else {
		i = sort.Search(n, func(i int) bool { return b.step(i) >= step })
	}
	return i, i < n && b.step(i) == step
}

// push adds a point after all the others.
func (b *block) push(step, value float64) {
	if b.steps == nil {
		if len(b.values) == 1 {
			b.stride = step - b.first
		}
		if b.step(len(b.values)) != step {
			b.spellSteps()
		}
	}
	if b.steps != nil {
		b.steps = append(b.steps, step)
	}
	b.values = append(b.values, value)
	b.summed = false
}

func (b *block) insert(i int, step, value float64) {
	if i == 0 && b.steps == nil && len(b.values) == 1 {
		b.stride = b.first - step
	}
	// Only with whole numbers does moving the first step leave the others exact.
	extends := i == 0 && b.steps == nil && b.first-step == b.stride && isSmallWhole(step) && isSmallWhole(b.first)
	if !extends {
		b.spellSteps()
		b.steps = slices.Insert(b.steps, i, step)
	}
	if i == 0 {
		b.first = step
	}
	b.values, b.summed = slices.Insert(b.values, i, value), false
}

func isSmallWhole(f float64) bool { return f > -1<<40 && f < 1<<40 && f == float64(int64(f)) }

func (b *block) remove(i int) {
	b.spellSteps()
	b.steps, b.values = slices.Delete(b.steps, i, i+1), slices.Delete(b.values, i, i+1)
	b.first, b.summed = b.steps[0], false
}

// split moves the upper half of the points to a new block.
func (b *block) split() *block {
	b.spellSteps()
	half := len(b.values) / 2
	upper := &block{
		first:  b.steps[half],
		steps:  append(make([]float64, 0, blockSize), b.steps[half:]...),
		values: append(make([]float64, 0, blockSize), b.values[half:]...),
	}
	b.steps, b.values, b.summed = b.steps[:half], b.values[:half], false
	return upper
}

func (b *block) spellSteps() {
	if b.steps != nil {
		return
	}
	steps := make([]float64, len(b.values), cap(b.values))
	for i := range steps {
		steps[i] = b.step(i)
	}
	steps[0] = b.first
	b.steps = steps
}
