package curves

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// play writes a script of steps such as "1 2 val:2 | 1 purge:2". A step with no key is one of "loss", and
// "|" opens a launch. Each value is its write's place in the script. It settles after every write, or only at the end.
func play(repeats Repeats, script string, settleOften bool) *Log {
	l, c, opens := &Log{Repeats: repeats}, NewChunk(), false
	for i, word := range strings.Fields(script) {
		if word == "|" {
			opens = true
			continue
		}
		key, text, hasKey := strings.Cut(word, ":")
		if !hasKey {
			key, text = "loss", word
		}
		step, _ := strconv.ParseFloat(text, 64)
		if key != "purge" {
			c.Cells = append(c.Cells, Cell{Key: int32(len(c.Keys)), Value: float64(i)})
			c.Keys = append(c.Keys, Key{-1, key})
		}
		c.Writes = append(c.Writes, Write{Step: step, Span: Span{Line: int32(i)}, CellsEnd: int32(len(c.Cells)), Opens: opens, Purges: key == "purge"})
		opens = false
		if settleOften {
			l.Add(c)
			l.Settle()
			c = NewChunk()
		}
	}
	l.Add(c)
	l.Settle()
	return l
}

// stepsOf lists each start's steps as a script would, and how many points it abandoned.
func stepsOf(l *Log) string {
	var starts []string
	for _, start := range l.Starts() {
		var words []string
		for _, m := range start.Metrics() {
			for p := range m.Series.From(0) {
				words = append(words, strings.TrimPrefix(fmt.Sprint(m.Name, ":", p.Step), "loss:"))
			}
		}
		if start.Abandoned() > 0 {
			words = append(words, fmt.Sprintf("(-%d)", start.Abandoned()))
		}
		starts = append(starts, strings.Join(words, " "))
	}
	return strings.Join(starts, " | ")
}

func count(from, to, stride int) string {
	var steps []string
	for step := from; step <= to; step += stride {
		steps = append(steps, strconv.Itoa(step))
	}
	return strings.Join(steps, " ")
}

func TestWhatItMeansWhenStepsGoBack(t *testing.T) {
	for _, c := range []struct {
		name         string
		repeats      Repeats
		script, want string
	}{
		{"to the first step", Resumed, "1 2 3 1 2", "1 2 3 | 1 2"},
		{"a launch of one row", Resumed, "1 2 3 1", "1 2 3 | 1"},
		{"several launches of one row", Resumed, "1 2 3 1 1 1 2", "1 2 3 | 1 | 1 | 1 2"},
		{"short launches", Resumed, "0 1 0 1 0 1 2", "0 1 | 0 1 | 0 1 2"},
		{"at a slower pace", Resumed, "10 20 30 40 50 60 25 50 75", "10 20 30 40 50 60 | 25 50 75"},
		{"at a quicker pace", Resumed, "50 100 150 200 10 20", "50 100 150 200 | 10 20"},
		{"where episodes end", Resumed, "17 40 52 90 99 140 23 61 70", "17 40 52 90 99 140 | 23 61 70"},
		{"after a first evaluation", Resumed, "val:0 10 20 30 val:0 10", "val:0 10 20 30 | val:0 10"},
		{"after a warm-up", Resumed, count(1, 100, 1) + " 6 7", count(1, 100, 1) + " | 6 7"},
		{"into the run", Resumed, "1 2 3 4 5 val:5 3 4", "1 2 3 4 (-4)"},
		{"at another pace", Resumed, count(10, 100, 10) + " 65 70 75", "10 20 30 40 50 60 65 70 75 (-4)"},
		{"to correct the first step", Resumed, "1 2 3 1 4 5", "1 2 3 4 5"},
		{"to correct two steps", Resumed, count(1, 10, 1) + " 3 6 11", count(1, 11, 1)},
		{"to fill a gap", Resumed, "1 2 6 3 4 5 7", count(1, 7, 1)},
		{"all the time", Resumed, "5 3 9 1 7 2 8 4 6", count(1, 9, 1)},
		{"in a count of validation batches", Resumed, "100 200 val:0 val:1 300 400 val:0 val:1 500", "100 200 300 400 500 val:0 val:1"},
		{"within a later stage", Resumed, "pre:1 pre:2 pre:3 pre:4 pre:5 1 2 3 4 2 3", "pre:1 pre:2 pre:3 pre:4 pre:5 1 2 3 (-3)"},
		{"not at all", ResumedByKey, "1 epoch:1 epoch:1 2 epoch:2 epoch:2", "1 2 epoch:1 epoch:2"},
		{"in a new file", ResumedByKey, "1 2 3 | new:0 1", "1 2 3 | new:0 1"},
		{"after a launch of one step", ResumedByKey, "5 | 5 10", "5 | 5 10"},
		{"for a closing evaluation", ResumedByKey, "1 2 val:2 | val:2", "1 2 val:2"},
		{"for a test at step 0", ResumedByKey, "5 epoch:5 9 epoch:9 | epoch:0 test:0", "5 9 epoch:0 epoch:5 epoch:9 test:0"},
		{"in one key", ResumedByKey, "1 2 3 4 5 val:5 | 3 4", "1 2 3 4 val:5 (-3)"},
		{"among workers", ResumedByKey, "10 20 30 28 40 50 47 60", "10 20 28 30 40 47 50 60"},
		{"as the writer says", ResumedByKey, "1 val:1 2 3 4 val:4 | purge:3 3", "1 2 3 val:1 (-3)"},
		{"and a purged key is written again", ResumedByKey, "1 2 3 4 val:4 | purge:3 3 4 5 val:5", "1 2 3 4 5 val:5 (-3)"},
		{"in a log that merges", Merged, "1 2 3 1 2", "1 2 3"},
		{"under a new header", Merged, "1 2 3 | 1 2", "1 2 3 | 1 2"},
	} {
		for _, settleOften := range []bool{false, true} {
			if got := stepsOf(play(c.repeats, c.script, settleOften)); got != c.want {
				t.Errorf("%s: %s gives %s, want %s", c.name, c.script, got, c.want)
			}
		}
	}
}

// Whatever the steps do, a record holds just what the curves do, and neither depends on how the file was cut into reads.
func TestRecordsAgreeWithCurvesAcrossLaunches(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		var words []string
		step := 0
		for range 60 {
			switch step++; random.IntN(16) {
			case 0:
				step = random.IntN(step)
			case 1:
				step = random.IntN(2)
			case 2:
				words = append(words, "|")
			case 3, 4, 5:
				words = append(words, fmt.Sprint("val:", step))
			}
			words = append(words, strconv.Itoa(step))
		}
		script, repeats := strings.Join(words, " "), []Repeats{Resumed, ResumedByKey}[seed%2]
		l := play(repeats, script, false)
		if often := stepsOf(play(repeats, script, true)); often != stepsOf(l) {
			t.Fatalf("%s gives %s, or %s", script, stepsOf(l), often)
		}
		writes := 0
		for _, start := range l.Starts() {
			writes += start.Writes()
			checkRecords(t, start, words)
		}
		if want := len(words) - strings.Count(script, "|"); writes != want {
			t.Fatalf("%s: %d writes, want %d", script, writes, want)
		}
	}
}

func checkRecords(t *testing.T, l *Log, words []string) {
	t.Helper()
	var inRecords, inCurves []string
	for i := range l.Steps().Len() {
		entry := l.Entry(i)
		var writes []value
		for _, span := range entry.Spans {
			key := "loss"
			if strings.HasPrefix(words[span.Line], "val") {
				key = "val"
			}
			writes = append(writes, object("", number(key, float64(span.Line))))
		}
		for _, member := range entry.Record(writes).Items {
			inRecords = append(inRecords, fmt.Sprint(member.Key, entry.Step, member.Float()))
		}
	}
	for _, m := range l.Metrics() {
		for p := range m.Series.From(0) {
			inCurves = append(inCurves, fmt.Sprint(m.Name, p.Step, p.Value))
		}
	}
	slices.Sort(inRecords)
	slices.Sort(inCurves)
	if !slices.Equal(inRecords, inCurves) {
		t.Fatalf("%v: the records hold %q, and the curves %q", words, inRecords, inCurves)
	}
}

func TestPlannedEpochs(t *testing.T) {
	for script, want := range map[string]bool{"1 2 3": true, "0 1 2": true, "1 2": false, "0 1": false, "1 2 3 4": false, "val:0 1 val:1 2 val:2": false} {
		l := play(Resumed, script, false)
		l.StepKey = "epoch"
		l.Configure(BesideLog, object("", object("trainer", jsontree.Float(3).Named("max_epochs"))))
		if got := l.End().Kind == lineage.Completed; got != want {
			t.Errorf("after epochs %s of 3, finished is %v", script, got)
		}
	}
}

func TestTheLastEpochMustBeAsLongAsTheOthers(t *testing.T) {
	l := new(Log)
	l.Configure(BesideLog, object("", number("epochs", 3)))
	for step := range 12 {
		add(l, float64(step), number("epoch", float64(step/4)))
		if got := l.End().Kind == lineage.Completed; got != (step == 11) {
			t.Errorf("at step %d of 12, finished is %v", step+1, got)
		}
	}
}
