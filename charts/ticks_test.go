package charts

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestTickLabels(t *testing.T) {
	y := func(low, high float64, log bool, rows int) ticker {
		return ticker{scale: newScale(Range{low, high}, log, rows, dotsDown), vertical: true}
	}
	x := func(high float64, whole, duration bool) ticker {
		return ticker{scale: newScale(Range{0, high}, false, 40, dotsAcross), whole: whole, duration: duration}
	}
	for _, c := range []struct {
		axis ticker
		want string
	}{
		{y(0.2, 0.9, false, 8), "0.2 0.4 0.6 0.8"},
		{y(1e-9, 4e-9, false, 7), "1e-9 2e-9 3e-9 4e-9"},
		{y(0, 3e30, false, 7), "0 1e30 2e30 3e30"},
		{y(1000000.1, 1000000.3, false, 3), "1000000.1 1000000.2 1000000.3"},
		{y(0, 1.5e6, false, 7), "0 0.5M 1.0M 1.5M"},
		{y(-1, 1, false, 13), "-1.0 -0.5 0.0 0.5 1.0"},
		{y(0.001, 1000, true, 19), "0.001 0.01 0.1 1 10 100 1k"},
		{y(1, 50, true, 12), "1 3 10 30"},
		{y(1e-12, 1, true, 9), "1e-12 1e-9 1e-6 1e-3 1"},
		{x(1e6, false, false), "0 200k 400k 600k 800k 1M"},
		{x(1.2e6, false, false), "0 250k 500k 750k 1M"},
		{x(2, true, false), "0 1 2"},
		{x(100, false, true), "0 30s 1m 1m30s"},
		{x(8*hour, false, true), "0 2h 4h 6h 8h"},
		{x(3*day, false, true), "0 1d 2d 3d"},
		{x(0.8, false, true), "0 0.2s 0.4s 0.6s 0.8s"},
	} {
		var labels []string
		for _, k := range c.axis.ticks() {
			labels = append(labels, k.label)
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%v has ticks %q, want %q", c.axis.scale.values, got, c.want)
		}
	}
}

// readLabel reads a label back with the standard library's parsers.
func readLabel(t *testing.T, label string, duration bool) float64 {
	t.Helper()
	if rest, ok := strings.CutPrefix(label, "-"); ok {
		return -readLabel(t, rest, duration)
	}
	if days, rest, ok := strings.Cut(label, "d"); ok {
		return readLabel(t, days, false)*day + readLabel(t, "0"+rest, true)
	}
	if duration && strings.ContainsAny(label, "hm") {
		d, err := time.ParseDuration(label)
		if err != nil {
			t.Fatal(err)
		}
		return d.Seconds()
	}
	v, err := strconv.ParseFloat(labelSuffixes.Replace(label), 64)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

var labelSuffixes = strings.NewReplacer("k", "e3", "M", "e6", "B", "e9", "T", "e12", "s", "")

func TestTicksAreTrueAtAnyMagnitude(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 20000 {
		size := math.Pow(10, random.Float64()*24-12)
		if i%5 == 0 {
			size = math.Pow(10, random.Float64()*560-280)
		}
		low := random.NormFloat64() * size * math.Pow(10, float64(random.IntN(9)-1))
		r, log := Range{low, low + size}, false
		axis := ticker{vertical: i%2 == 0, duration: i%6 == 1}
		cells, perCell := 100+random.IntN(100), dotsAcross
		if axis.vertical {
			cells, perCell = 4+random.IntN(40), dotsDown
			if log = i%4 == 0; log {
				r = Range{size, size * math.Pow(10, math.Pow(10, random.Float64()*4-2.7))}
			}
		}
		axis.scale = newScale(r, log, cells, perCell)
		ticks := axis.ticks()
		if len(ticks) < 2 {
			t.Fatalf("%v in %d cells (log %v) has ticks %v", r, cells, log, ticks)
		}
		for j, k := range ticks {
			level := axis.scale.level(readLabel(t, k.label, axis.duration))
			dot := (level - axis.scale.levels.Min) / (2 * axis.scale.levels.halfSpan()) * axis.scale.last
			if math.Abs((dot+0.5)/float64(perCell)-float64(k.cell)-0.5) > 0.501 {
				t.Fatalf("%v in %d cells: %v belongs at dot %v", r, cells, k, dot)
			}
			if j > 0 && (k.cell <= ticks[j-1].cell || k.label == ticks[j-1].label) {
				t.Fatalf("%v in %d cells has ticks %v", r, cells, ticks)
			}
		}
	}
}

func TestAligningKeepsTheDataAndMostOfTheHeight(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 5000 {
		low := random.NormFloat64() * 100
		data := Range{low, low + random.ExpFloat64()*100}
		rows, fill := 1+random.IntN(50), 0.749
		if rows < 8 {
			fill = 0.499
		}
		got := alignedToRows(data, rows, false)
		if !got.holds(data.Min) || !got.holds(data.Max) || data.halfSpan() < fill*got.halfSpan() {
			t.Fatalf("%v became %v", data, got)
		}
	}
}

func TestYTicksAreEvenlySpaced(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	uneven, sparse := 0, 0
	for range 1000 {
		low, rows := random.NormFloat64()*100, 6+random.IntN(40)
		data := Range{low, low + random.ExpFloat64()*100}
		axis := ticker{scale: newScale(alignedToRows(data, rows, false), false, rows, dotsDown), vertical: true}
		ticks := axis.ticks()
		if !evenlySpaced(ticks) {
			uneven++
		}
		if len(ticks) < 3 && rows >= 12 {
			sparse++
		}
	}
	if uneven > 0 || sparse > 30 {
		t.Errorf("of 1,000 axes, %d are uneven and %d tall ones have only two ticks", uneven, sparse)
	}
}
