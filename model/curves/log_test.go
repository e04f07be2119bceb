package curves

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"evoscope/model/jsontree"
)

type value = jsontree.Value

func object(key string, members ...value) value {
	return value{Kind: jsontree.Object, Key: key, Items: members}
}
func number(key string, f float64) value { return jsontree.Float(f).Named(key) }
func array(key string) value             { return value{Kind: jsontree.Array, Key: key} }

func add(l *Log, step float64, members ...value) []int {
	defer l.Settle()
	return send(l, step, members...)
}

// send writes one record, as a reader would. The string "noon" is a time.
func send(l *Log, step float64, members ...value) []int {
	c := NewChunk()
	var walk func(parent int32, members []value)
	walk = func(parent int32, members []value) {
		for _, m := range members {
			cell := Cell{Key: int32(len(c.Keys)), Value: m.Float()}
			switch m.Kind {
			case jsontree.Object:
				cell.Kind = Object
			case jsontree.Array:
				cell.Kind, cell.Value = Array, 1
			case jsontree.String:
				if cell.Kind, cell.Value = Text, 2; m.Text == "noon" {
					cell.Kind, cell.Value = Clock, 1.8e9+60*step
				}
			}
			c.Keys, c.Cells = append(c.Keys, Key{parent, m.Key}), append(c.Cells, cell)
			walk(cell.Key, m.Items)
		}
	}
	walk(-1, members)
	c.Writes = append(c.Writes, Write{Step: step, Span: Span{Line: int32(l.Writes())}, CellsEnd: int32(len(c.Cells))})
	return l.Add(c)
}

func randomMembers(random *rand.Rand, depth int) (members []value) {
	for _, i := range random.Perm(3)[:1+random.IntN(3)] {
		key := []string{"a", "b", "a/b"}[i]
		choices := []value{number(key, float64(random.IntN(3))), {Key: key}, array(key), {Kind: jsontree.String, Key: key}}
		if m := choices[max(random.IntN(7)-3, 0)]; depth == 0 || random.IntN(2) == 0 {
			members = append(members, m)
		} else {
			members = append(members, object(key, randomMembers(random, depth-1)...))
		}
	}
	return members
}

func TestSeriesEqualMergedRecords(t *testing.T) {
	for seed := range uint64(300) {
		random, l := rand.New(rand.NewPCG(seed, 0)), new(Log)
		var raw []value
		for range 25 {
			raw = append(raw, object("", randomMembers(random, 2)...))
			send(l, float64(random.IntN(8)), raw[len(raw)-1].Items...)
		}
		l.Settle()
		for i := range l.Steps().Len() {
			entry := l.Entry(i)
			var writes []value
			for _, span := range entry.Spans {
				writes = append(writes, raw[span.Line])
			}
			want := map[string][]string{} // two spellings of a name may both have a value
			for _, leaf := range Merge(writes).Leaves("/") {
				if leaf.Kind == jsontree.Number || leaf.Kind == jsontree.Null {
					if want[leaf.Key] = append(want[leaf.Key], fmt.Sprint(leaf.Float())); l.Metric(leaf.Key) == nil {
						t.Fatalf("seed %d: no metric %s", seed, leaf.Key)
					}
				}
			}
			for _, m := range l.Metrics() {
				if got, ok := m.Series.Get(entry.Step); ok != (want[m.Name] != nil) || ok && !slices.Contains(want[m.Name], fmt.Sprint(got)) {
					t.Fatalf("seed %d: %s is %v, %v after %v", seed, m.Name, got, ok, writes)
				}
			}
			if _, listed := l.Corrections().Get(entry.Step); listed != entry.Corrected || listed != (Corrections(writes) != nil) {
				t.Fatalf("seed %d: corrected is %v after %v", seed, listed, writes)
			}
		}
	}
}

func TestHoldingLateWritesBackChangesNothing(t *testing.T) {
	describe := func(l *Log) (all []string) {
		for _, m := range l.Metrics() {
			all = append(all, fmt.Sprint(m.Name, slices.Collect(m.Series.From(0))))
		}
		for i := range l.Steps().Len() {
			all = append(all, fmt.Sprint(l.Entry(i)))
		}
		return append(all, fmt.Sprint(slices.Collect(l.Corrections().From(0))))
	}
	for seed := range uint64(4) {
		random, held, direct := rand.New(rand.NewPCG(seed, 0)), new(Log), new(Log)
		for i := range 9000 {
			members := append(randomMembers(random, 1), number("x", float64(i)), number([]string{"x", "y"}[min(random.IntN(50), 1)], -1))
			step := []int{random.IntN(20_000), i - random.IntN(1+i%2*i)}[seed%2]
			send(held, float64(step), members...)
			direct.latest = float64(step) // so that nothing is far, and held back
			add(direct, float64(step), members...)
		}
		if held.Settle(); !slices.Equal(describe(held), describe(direct)) {
			t.Errorf("seed %d: the logs differ", seed)
		}
	}
}

func TestLaterSpellingWinsAndLateStepsAreMarked(t *testing.T) {
	l := new(Log)
	add(l, 2, number("a/b", 1))
	add(l, 1, number("a/b", 5))
	add(l, 2, object("a", number("b", 2)))
	if got := fmt.Sprint(slices.Collect(l.Metric("a/b").Series.From(0)), l.Entry(0).Late, l.Entry(1).Late); got != "[{1 5} {2 2}] true false" {
		t.Error(got)
	}
}

func TestMaxNames(t *testing.T) {
	l := new(Log)
	var members []value
	for i := range MaxNames - 1 {
		members = append(members, object(fmt.Sprint(i)))
	}
	got := fmt.Sprint(add(l, 0, members...), add(l, 1, object("x", number("y", 1))), add(l, 2, number("x", 1)), add(l, 3, number("0", 1), number("x", 2)))
	if got != "[] [1] [] []" || l.Writes() != 3 {
		t.Errorf("refused %s, and kept %d", got, l.Writes())
	}
}

func TestPanels(t *testing.T) {
	l := new(Log)
	add(l, 0, number("sampled_steps", 1), number("lr", 1), object("train", number("loss", 1), number("value_score", 1)),
		object("pop", number("min", 0), number("max", 2), number("mean", 1), array("val")),
		object("table", array("columns"), array("data")), number("val/score", 1))
	var got []string
	for _, p := range l.Panels() {
		got = append(got, p.Name+[...]string{Histogram: "[]", Table: "[][]"}[p.Shape]+map[bool]string{true: "±"}[p.Low != nil])
	}
	if want := "val/score train/value_score train/loss lr pop± pop/val[] table[][] sampled_steps"; strings.Join(got, " ") != want {
		t.Errorf("panels %v, want %s", got, want)
	}
}

func TestANullInPlaceOfAStatisticIsNoCurve(t *testing.T) {
	l := new(Log)
	add(l, 0, value{Key: "pop"})
	add(l, 1, object("pop", number("min", 0), number("max", 2), number("mean", 1)))
	if panels := l.Panels(); len(panels) != 1 || panels[0].Name != "pop" || panels[0].Low == nil {
		t.Errorf("got %+v", panels)
	}
	if add(l, 2, number("pop", 5)); len(l.Panels()) != 2 {
		t.Errorf("a real number there gives %d panels", len(l.Panels()))
	}
}

func TestAxes(t *testing.T) {
	l := new(Log)
	for step := range 4 {
		f := float64(step)
		add(l, f, number("frames", 100*f), number("loss", -f), number("fixed", 1), number("gappy", []float64{0, math.NaN(), 2, 3}[step]),
			value{Kind: jsontree.String, Key: "run/date", Text: "noon"})
	}
	var got []string
	for _, listed := range l.Axes() {
		axis, _ := l.Axis(listed.Name)
		low, high := axis.Extent(l.Metric("loss").Series)
		got = append(got, fmt.Sprint(axis.Name, " ", axis.Time, low, high, axis.X(1.5), axis.Step(axis.X(1.5)), axis.X(9)))
	}
	if want := []string{"frames false 0 300 150 1.5 NaN", "run/date true 0 180 90 1.5 NaN"}; !slices.Equal(got, want) {
		t.Errorf("axes %q, want %q", got, want)
	}
}
