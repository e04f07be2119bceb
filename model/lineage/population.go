package lineage

import (
	"cmp"
	"slices"

	"evoscope/model/series"
)

// maxIslands bounds the table, since island numbers come from the data.
const maxIslands = 4096

// Island sums up one island at one moment.
type Island struct {
	// Size is the number of living programs, or Unknown without a checkpoint.
	Size int
	// Born counts the programs that were ever on it, and Arrivals those that migrated to it.
	Born, Arrivals int
	// Best is the best that was ever on it. Improved is the last child to raise that.
	Best, Improved *Program
}

// Islands describes every island, empty ones too, at a checkpoint, or now if that is nil.
func (s *Start) Islands(at *Checkpoint) []Island {
	var islands []Island
	island := func(number int) *Island {
		for len(islands) <= number {
			islands = append(islands, Island{Size: Unknown})
		}
		return &islands[number]
	}
	sized := at
	if checkpoints := s.Checkpoints(); at == nil && len(checkpoints) > 0 {
		sized = checkpoints[len(checkpoints)-1]
	}
	if sized != nil {
		for number, members := range sized.Islands {
			island(number).Size = len(members)
		}
	}
	logged := map[string]bool{}
	for _, l := range s.launches {
		for _, m := range l.Migrations {
			if m.Island < maxIslands && (at == nil || m.Time+l.zone <= at.Time()) {
				island(m.Island).Arrivals++
				logged[m.Prefix] = true
			}
		}
	}
	for _, p := range s.Programs {
		if at != nil && p.Time > at.Time() {
			break
		}
		if p.Island < 0 || p.Island >= maxIslands {
			continue
		}
		home := island(p.Island)
		home.Born++
		if p.Migrant && !logged[p.ShortID()] {
			home.Arrivals++
		}
		if s.run.beats(p, home.Best) {
			if p.Transition() && (home.Best == nil || s.run.Advantage(p, home.Best) > 0) {
				home.Improved = p
			}
			home.Best = p
		}
	}
	return islands
}

// BestSoFar returns the best score by iteration, as the points at which it
// changes and one at the latest iteration. island is Unknown for the whole start.
func (s *Start) BestSoFar(island int) []series.Point {
	leaders := s.Leaders
	if island != Unknown {
		leaders = nil
		for _, p := range s.Programs {
			if p.Island == island && (len(leaders) == 0 && p.Scored() || len(leaders) > 0 && s.run.beats(p, leaders[len(leaders)-1])) {
				leaders = append(leaders, p)
			}
		}
	}
	// Workers finish out of order: a leader with a later number than a better one never led by number.
	var points []series.Point
	for _, p := range leaders {
		at := float64(p.Place())
		for len(points) > 0 && points[len(points)-1].Step >= at {
			points = points[:len(points)-1]
		}
		points = append(points, series.Point{Step: at, Value: p.Score})
	}
	if n, end := len(points), float64(max(s.highest(), s.Iteration())); n > 0 && points[n-1].Step < end {
		points = append(points, series.Point{Step: end, Value: points[n-1].Value})
	}
	return points
}

// Placed is a program with its values of two metrics.
type Placed struct {
	*Program
	X, Y float64
}

// Scatter returns the programs that have finite values of both metrics, without
// migrants, and those of them that no other beats in both, by rising X.
func (s *Start) Scatter(x, y Ranking) (all, front []Placed) {
	for _, p := range s.Programs {
		at := Placed{p, p.Metrics.Number(x.Metric), p.Metrics.Number(y.Metric)}
		if p.Migrant || !finite(at.X) || !finite(at.Y) {
			continue
		}
		all = append(all, at)
		covers := func(a, b Placed) bool { return x.atLeast(a.X, b.X) && y.atLeast(a.Y, b.Y) }
		// Along the front one metric rises as the other falls, so only a neighbour can cover a point.
		i, _ := slices.BinarySearchFunc(front, at, func(a, b Placed) int { return cmp.Compare(a.X, b.X) })
		if slices.ContainsFunc(front[max(i-1, 0):min(i+1, len(front))], func(other Placed) bool { return covers(other, at) }) {
			continue
		}
		from, to := i, i
		for from > 0 && covers(at, front[from-1]) {
			from--
		}
		for to < len(front) && covers(at, front[to]) {
			to++
		}
		front = slices.Replace(front, from, to, at)
	}
	return all, front
}

func (r Ranking) atLeast(a, b float64) bool { return a == b || a > b != r.Minimize }
