package diff

import "math"

// myers holds the buffers of Myers's search for a shortest edit script: how far
// along each diagonal the search has come from the start, and from the end.
type myers struct{ forward, backward []int32 }

// cut returns a point halfway along a shortest edit script, unless finding it
// takes more than work steps. a and b must differ at both ends.
func (s *myers) cut(a, b []int32, work int) (x, y int, ok bool) {
	n, m := len(a), len(b)
	depth := min((n+m+1)/2, int(math.Sqrt(float64(work))))
	delta, middle := n-m, depth+1
	if max(delta, -delta) > 2*depth {
		return 0, 0, false
	}
	s.forward, s.backward = resized(s.forward, 2*middle+1), resized(s.backward, 2*middle+1)
	forward, backward := s.forward, s.backward
	forward[middle+1], backward[middle+1] = 0, 0
	odd := delta&1 != 0
	for d := 0; d <= depth && work >= 0; d++ {
		for k := -d; k <= d; k += 2 {
			start := advance(forward, middle, k, d)
			x, y := start, start-k
			for x < n && y < m && a[x] == b[y] {
				x++
				y++
			}
			forward[middle+k] = int32(x)
			work -= 1 + x - start
			if c := delta - k; odd && -d < c && c < d && x+int(backward[middle+c]) >= n {
				return x, y, true
			}
		}
		for k := -d; k <= d; k += 2 {
			start := advance(backward, middle, k, d)
			x, y := start, start-k
			for x < n && y < m && a[n-1-x] == b[m-1-y] {
				x++
				y++
			}
			backward[middle+k] = int32(x)
			work -= 1 + x - start
			if c := delta - k; !odd && -d <= c && c <= d && x+int(forward[middle+c]) >= n {
				return n - x, m - y, true
			}
		}
	}
	return 0, 0, false
}

// advance returns how far along diagonal k the d-th edit can land.
func advance(reach []int32, middle, k, d int) int {
	if k == -d || k != d && reach[middle+k-1] < reach[middle+k+1] {
		return int(reach[middle+k+1])
	}
	return int(reach[middle+k-1]) + 1
}
