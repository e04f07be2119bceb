package series

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func same(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func of(values ...float64) *Series {
	s := new(Series)
	for i, v := range values {
		s.Set(float64(i), v)
	}
	return s
}

func edges(from, to float64, columns int) (all []float64) {
	for i := range columns + 1 {
		all = append(all, from+(to-from)*float64(i)/float64(columns))
	}
	return all
}

func TestAgainstAMap(t *testing.T) {
	for seed := range uint64(48) {
		random := rand.New(rand.NewPCG(seed, 0))
		s, want := new(Series), map[float64]float64{}
		stride, disorder := []float64{1, 0.1, 2048, 1e-3}[seed%4], []float64{0, 0.02, 1}[seed%3]
		direction := float64(random.IntN(2)*2 - 1)
		for i := range 1500 {
			step, value := float64(i)*stride*direction, []float64{math.NaN(), math.Inf(1), float64(random.IntN(999))}[min(random.IntN(20), 2)]
			if random.Float64() < disorder {
				step = float64(random.IntN(i+1)) * stride * direction / float64(1+random.IntN(2))
			}
			was, had := want[step]
			if random.Float64() < disorder/3 {
				if delete(want, step); s.Delete(step) != had {
					t.Fatalf("seed %d: Delete(%v) != %v", seed, step, had)
				}
			} else {
				if old, replaced := s.Set(step, value); replaced != had || !same(old, was) {
					t.Fatalf("seed %d: Set(%v) replaced %v, %v", seed, step, old, replaced)
				}
				want[step] = value
			}
			if i%300 == 299 {
				check(t, s, want)
			}
		}
		for step := range want {
			s.Delete(step)
		}
		check(t, s, nil)
	}
}

func TestContinueAmongOtherChanges(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		s, want := new(Series), map[float64]float64{}
		stride := []float64{1, 2048, 0.1}[seed%3]
		continued := 0
		for i := range 3000 {
			step := float64(i) * stride
			want[step] = random.Float64()
			if s.Continue(step, want[step]) {
				continued++
			} else {
				s.Set(step, want[step])
			}
			switch between := step - stride/2; random.IntN(1200) {
			case 0:
				want[between] = 1
				s.Set(between, 1)
			case 1:
				want[between] = 1
				s.Merge([]Point{{between, 1}})
			case 2:
				delete(want, step)
				s.Delete(step)
			case 3:
				delete(want, step)
				s.Truncate(step)
			case 4, 5, 6:
				check(t, s, want)
			}
		}
		check(t, s, want)
		if stride >= 1 && continued < 1000 {
			t.Errorf("seed %d: only %d steps continued the series", seed, continued)
		}
	}
}

func TestMergeAgainstAMap(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 0))
		s, want := new(Series), map[float64]float64{}
		for round := range 6 {
			var points []Point
			from, stride := []int{random.IntN(3000), -3000 * round}[seed%2], 1+random.IntN(4)
			for i := range random.IntN(700) {
				step := float64(from+i*stride) / 10
				if _, taken := want[step]; !taken {
					want[step] = random.Float64()
					points = append(points, Point{step, want[step]})
				}
			}
			s.Merge(points)
			check(t, s, want)
		}
	}
}

func check(t *testing.T, s *Series, want map[float64]float64) {
	t.Helper()
	points := slices.Collect(s.From(0))
	if len(points) != len(want) || s.Len() != len(want) {
		t.Fatalf("%d points, want %d", len(points), len(want))
	}
	var stats Stats
	for i, step := range slices.Sorted(maps.Keys(want)) {
		p := Point{step, want[step]}
		value, _ := s.Get(step)
		nearest, _ := s.Nearest(math.Nextafter(step, 0))
		if points[i].Step != step || s.At(i).Step != step || nearest.Step != step || !same(value, p.Value) || s.Search(step) != i || s.After(step) != i+1 {
			t.Fatalf("point %d is %v, want %v", i, points[i], p)
		}
		if !Finite(p.Value) {
			continue
		}
		if stats.Count++; stats.Count == 1 {
			stats = Stats{Count: 1, First: p, Last: p, Min: p, Max: p}
		}
		stats.Falls, stats.Last = stats.Falls || p.Value < stats.Last.Value, p
		if p.Value < stats.Min.Value {
			stats.Min = p
		}
		if p.Value > stats.Max.Value {
			stats.Max = p
		}
	}
	stats.total = s.Stats().total // Mean has a test of its own
	if s.Stats() != stats {
		t.Fatalf("stats %v, want %v", s.Stats(), stats)
	}
}

func TestReduceKeepsSpikesAndGaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 100 {
		values := make([]float64, 5000)
		gap, up, down := 2000+random.IntN(900), random.IntN(2000), 4000+random.IntN(1000)
		values[up], values[down] = 9, -9
		for i := range 600 {
			values[gap+i] = math.NaN()
		}
		columns := 10 + random.IntN(300)
		points := of(values...).Reduce(edges(0, 4999, columns))
		for _, want := range []Point{{0, values[0]}, {float64(up), 9}, {float64(down), -9}, {float64(gap - 1), values[gap-1]}, {4999, values[4999]}} {
			if !slices.Contains(points, want) {
				t.Fatalf("%d columns lost %v", columns, want)
			}
		}
		rising := slices.IsSortedFunc(points, func(a, b Point) int { return int(a.Step - b.Step) })
		if !rising || len(points) > 6*columns || !slices.ContainsFunc(points, func(p Point) bool { return math.IsNaN(p.Value) }) {
			t.Fatalf("%d columns: %v", columns, points)
		}
	}
	if got := fmt.Sprint(of(0, 1, 2, 3, 4, 5).Reduce([]float64{2, 3})); got != "[{1 1} {2 2} {3 3} {4 4}]" {
		t.Errorf("zoomed in: %s", got)
	}
}

func TestSmoothing(t *testing.T) {
	for _, weight := range []float64{0, 0.6, 0.99, 1} {
		for _, p := range of(slices.Repeat([]float64{0.1}, 1000)...).Smooth(edges(0, 999, 70), weight) {
			if p.Value != 0.1 {
				t.Fatalf("weight %v turned a constant into %v", weight, p)
			}
		}
	}
	for _, every := range []int{1, 20} { // the others are gaps
		random, s := rand.New(rand.NewPCG(2, 0)), new(Series)
		var drawn []Point
		sum, total := 0.0, 0.0
		for i := range 3000 {
			if s.Set(float64(i), math.NaN()); i%every != 0 {
				continue
			}
			value := 100 + random.Float64()
			s.Set(float64(i), value)
			sum, total, drawn = 0.9*sum+value, 0.9*total+1, append(drawn, s.smoothed(i, 0.9))
			if got := drawn[len(drawn)-1].Value; math.Abs(got-sum/total) > 1e-3 {
				t.Fatalf("every %d: point %d is %v, want %v", every, i, got, sum/total)
			}
		}
		for _, p := range drawn {
			if now := s.smoothed(int(p.Step), 0.9); now != p {
				t.Fatalf("appending changed %v to %v", p, now)
			}
		}
	}
}

func TestInterpolateAndSample(t *testing.T) {
	nan := math.NaN()
	s := of(0, 10, nan, 30)
	for step, want := range map[float64]float64{-1: nan, 0.25: 2.5, 1: 10, 1.5: nan, 3: 30, 4: nan} {
		if got := s.Interpolate(step); !same(got, want) {
			t.Errorf("at %v: %v, want %v", step, got, want)
		}
	}
	sparse := slices.Repeat([]float64{nan}, 60)
	sparse[0], sparse[59] = 1, 2
	if got := fmt.Sprint(of(sparse...).Sample(3)); got != "[1 NaN 2]" {
		t.Errorf("sample %s", got)
	}
}

func BenchmarkSet(b *testing.B) {
	for _, n := range []int{1_000, 1_000_000} {
		shuffled := rand.New(rand.NewPCG(1, 0)).Perm(n)
		for name, step := range map[string]func(int) int{
			"in order": func(i int) int { return i }, "reverse": func(i int) int { return -i }, "random": func(i int) int { return shuffled[i] },
		} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				for b.Loop() {
					var s Series
					for i := range n {
						s.Set(float64(step(i)), 1)
					}
				}
			})
		}
	}
}

func BenchmarkReduce(b *testing.B) {
	for _, n := range []int{1_000, 1_000_000} {
		s, columns := new(Series), edges(0, float64(n), 400)
		for i := range n {
			s.Set(float64(i), math.Sin(float64(i)))
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				s.Reduce(columns)
			}
		})
	}
}
