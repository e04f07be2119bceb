package series

import "math"

// Reduce returns few points that draw the same picture as all of them. The edges
// are the rising steps between a chart's columns; each column keeps its first,
// lowest, highest and last point, so no spike is lost. One point beyond each
// end is included, so that the line runs on to the frame.
func (s *Series) Reduce(edges []float64) []Point {
	var points []Point
	s.eachColumn(edges, func(from, to int) {
		if to-from <= 4 {
			for i := from; i < to; i++ {
				points = append(points, s.At(i))
			}
			return
		}
		stats := s.between(from, to)
		points = append(points, s.At(from))
		if stats.Count > 0 {
			early, late := stats.Min, stats.Max
			if early.Step > late.Step {
				early, late = late, early
			}
			for _, p := range [...]Point{stats.First, early, late, stats.Last} {
				if p.Step > points[len(points)-1].Step {
					points = append(points, p)
				}
			}
		}
		if p := s.At(to - 1); p.Step > points[len(points)-1].Step {
			points = append(points, p)
		}
	})
	return points
}

// eachColumn calls visit with the index range of each column that has points.
func (s *Series) eachColumn(edges []float64, visit func(from, to int)) {
	if s.length == 0 || len(edges) < 2 {
		return
	}
	from := s.Search(edges[0])
	if from > 0 {
		visit(from-1, from)
	}
	for i, edge := range edges[1:] {
		to := s.Search(edge)
		if i == len(edges)-2 {
			to = s.After(edge)
		}
		if to > from {
			visit(from, to)
			from = to
		}
	}
	if from < s.length {
		visit(from, from+1)
	}
}

// Smooth returns the smoothed curve at the last point of each column, as Reduce
// divides them. A gap stays a gap where it fills a column.
func (s *Series) Smooth(edges []float64, weight float64) []Point {
	var points []Point
	s.eachColumn(edges, func(from, to int) {
		if len(points) == 0 && to-from > 1 {
			points = append(points, s.smoothed(from, weight))
		}
		last := to - 1
		for last > from && !Finite(s.At(last).Value) {
			last--
		}
		points = append(points, s.smoothed(last, weight))
	})
	return points
}

// smoothed returns the point at an index as an exponential moving average of the
// values up to it; weight, from 0 to below 1, is how much of the past is kept.
// Dividing by the weights really used keeps the start from being pulled toward
// zero, and looking only back means that new points never change it.
func (s *Series) smoothed(index int, weight float64) Point {
	const (
		negligible = 1e-4
		sparsest   = 100 // gaps do not age the past, but looking across them must end
	)
	p := s.At(index)
	if !Finite(p.Value) || weight <= 0 {
		return p
	}
	weight = min(weight, 1-negligible)
	reach := sparsest * (int(math.Log(negligible)/math.Log(weight)) + 1)
	sum, total, w := 0.0, 0.0, 1.0
	at, i := s.locate(index)
	for {
		for values := s.blocks[at].values; i >= 0 && reach > 0 && w >= negligible; i, reach = i-1, reach-1 {
			if v := values[i]; Finite(v) {
				sum += w * (v - p.Value) // as offsets, so that a constant stays exact
				total += w
				w *= weight
			}
		}
		if at--; at < 0 || reach == 0 || w < negligible {
			return Point{p.Step, p.Value + sum/total}
		}
		i = len(s.blocks[at].values) - 1
	}
}

// Interpolate returns the value at a step, on the straight line between the
// points around it. It is NaN outside the series and beside a gap.
func (s *Series) Interpolate(step float64) float64 {
	return s.InterpolateSmoothed(step, 0)
}

// InterpolateSmoothed is Interpolate on the smoothed curve.
func (s *Series) InterpolateSmoothed(step, weight float64) float64 {
	i := s.Search(step)
	if i == s.length {
		return math.NaN()
	}
	after := s.smoothed(i, weight)
	if after.Step == step {
		return after.Value
	}
	if i == 0 {
		return math.NaN()
	}
	before := s.smoothed(i-1, weight)
	return before.Value + (after.Value-before.Value)*(step-before.Step)/(after.Step-before.Step)
}

// Sample returns about n values spread evenly over the points, for a sparkline.
func (s *Series) Sample(n int) []float64 {
	n = min(n, s.length)
	values := make([]float64, n)
	for i := range values {
		values[i] = math.NaN()
		from, to := i*s.length/n, (i+1)*s.length/n
		if last := s.At(to - 1).Value; Finite(last) {
			values[i] = last
		} else if stats := s.between(from, to); stats.Count > 0 {
			values[i] = stats.Last.Value
		}
	}
	return values
}
