package diff

import (
	"math/bits"
	"slices"
)

// bitLCS holds the buffers of Hirschberg's method, with the table of common
// subsequence lengths computed 64 cells at a time. Its cost does not depend on
// how unlike the sequences are, which is where Myers's search is at its worst.
type bitLCS struct {
	// first and next list where each id occurs in b. Positions are 1-based, so
	// that zero ends a list.
	first, next   []int32
	reverseA      []int32
	reverseB      []int32
	upper, lower  []uint64
	mask          []uint64
	frequentMasks map[int32][]uint64
}

func wordsFor(n int) int { return (n + 63) / 64 }

// cut returns where a longest common subsequence crosses the middle of a.
func (s *bitLCS) cut(a, b []int32, symbols int) (x, y int) {
	if s.first == nil {
		s.first, s.frequentMasks = make([]int32, symbols), map[int32][]uint64{}
	}
	x = len(a) / 2
	s.reverseA, s.reverseB = append(s.reverseA[:0], a[x:]...), append(s.reverseB[:0], b...)
	slices.Reverse(s.reverseA)
	slices.Reverse(s.reverseB)
	s.upper = s.lastRow(s.upper, a[:x], b)
	s.lower = s.lastRow(s.lower, s.reverseA, s.reverseB)

	gain, best := 0, 0
	for j := range b {
		gain += rise(s.upper, j) - rise(s.lower, len(b)-1-j)
		if gain > best {
			best, y = gain, j+1
		}
	}
	return x, y
}

// rise returns 1 if item j of b lengthens the common subsequence in row.
func rise(row []uint64, j int) int { return int(^row[j/64] >> (j % 64) & 1) }

// lastRow returns the table's last row for rise to read, reusing row.
func (s *bitLCS) lastRow(row []uint64, a, b []int32) []uint64 {
	s.next = resized(s.next, len(b))
	for j, id := range b {
		s.next[j], s.first[id] = s.first[id], int32(j+1)
	}
	row, s.mask = resized(row, wordsFor(len(b))), resized(s.mask, wordsFor(len(b)))
	for w := range row {
		row[w] = ^uint64(0)
	}
	for _, id := range a {
		if s.first[id] == 0 {
			continue
		}
		mask := s.occurrences(id)[:len(row)]
		var sum, carry uint64
		for w, v := range row {
			sum, carry = bits.Add64(v, v&mask[w], carry)
			row[w] = sum | v&^mask[w]
		}
	}
	for _, id := range b {
		s.first[id] = 0
	}
	clear(s.frequentMasks)
	return row
}

// occurrences returns a bit for each place that id has in b. Keeping every mask
// would take quadratic space, so only those dearer to build than to use are kept.
func (s *bitLCS) occurrences(id int32) []uint64 {
	if mask, ok := s.frequentMasks[id]; ok {
		return mask
	}
	clear(s.mask)
	n := 0
	for j := s.first[id]; j != 0; j = s.next[j-1] {
		s.mask[(j-1)/64] |= 1 << ((j - 1) % 64)
		n++
	}
	if n > max(len(s.mask), 8) {
		s.frequentMasks[id] = slices.Clone(s.mask)
	}
	return s.mask
}
