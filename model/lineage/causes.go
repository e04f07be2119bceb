package lineage

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// causeTable numbers the messages of failures from 1, and their kinds from 0,
// so that each is taken apart only once.
type causeTable struct {
	texts         []string
	kinds         []int32
	byText, byKey map[string]int32
}

func (t *causeTable) intern(text string) int32 {
	if id, ok := t.byText[text]; ok {
		return id
	}
	if t.byText == nil {
		t.byText, t.byKey = map[string]int32{}, map[string]int32{}
	}
	key := causeKey(text)
	kind, ok := t.byKey[key]
	if !ok {
		kind = int32(len(t.byKey))
		t.byKey[key] = kind
	}
	t.texts, t.kinds = append(t.texts, text), append(t.kinds, kind)
	t.byText[text] = int32(len(t.texts))
	return int32(len(t.texts))
}

func (t *causeTable) text(id int32) string { return t.texts[id-1] }
func (t *causeTable) kind(id int32) int32  { return t.kinds[id-1] }

var nameList = regexp.MustCompile(`\[('[^']*'(, )?)*\]`)

// causeKey drops what differs between repeats of one failure: ids, sizes, times, line
// numbers and lists of names. A number after "code" is a status, which is part of the cause.
func causeKey(cause string) string {
	if strings.Contains(cause, "[") {
		cause = nameList.ReplaceAllString(cause, "[]")
	}
	words := strings.Fields(cause)
	for i, word := range words {
		if strings.ContainsAny(word, "0123456789") && (i == 0 || !strings.HasPrefix(words[i-1], "code")) {
			words[i] = "#"
		}
	}
	return strings.Join(words, " ")
}

// Cause is a reason for which iterations failed.
type Cause struct {
	// Text is the latest message of its kind.
	Text  string
	Count int
	// Program is the latest that failed in this way, if the iteration gave one.
	Program *Program
}

// Causes groups the failed iterations and evaluations, the most frequent first.
// Each iteration counts once, as in Breakdown.
func (s *Start) Causes() []Cause {
	var causes []Cause
	table := &s.run.causes
	var places []int32 // by kind, from 1
	of := func(kind int32) *Cause {
		if int(kind) >= len(places) {
			places = append(places, make([]int32, len(table.byKey)-len(places))...)
		}
		if places[kind] == 0 {
			causes = append(causes, Cause{})
			places[kind] = int32(len(causes))
		}
		return &causes[places[kind]-1]
	}
	for _, l := range s.launches {
		for _, group := range l.groups {
			cause := of(l.kinds[group.last])
			cause.Text, cause.Count = l.Failures[group.last].Cause, cause.Count+int(group.count)
		}
	}
	for _, e := range s.echoes() {
		of(e.launch.kinds[e.failure]).Count--
	}
	for i := range s.marks {
		if int(s.marks[i].lastFailed) != i {
			continue
		}
		p := s.Programs[i]
		if p.cause == 0 {
			p.cause = table.intern(s.run.Cause(p))
		}
		cause := of(table.kind(p.cause))
		*cause = Cause{table.text(p.cause), cause.Count + 1, p}
	}
	causes = slices.DeleteFunc(causes, func(c Cause) bool { return c.Count == 0 })
	slices.SortStableFunc(causes, func(a, b Cause) int { return b.Count - a.Count })
	return causes
}

// Cause says why a program's evaluation failed, as fully as is known.
func (r *Run) Cause(p *Program) string {
	if crash := r.Crash(p); crash != "" && p.crashed {
		return "evaluation crashed: " + crash
	}
	return p.Failure()
}

// echo is the logged failure of an iteration that left a program all the same,
// as when a producer stores a crashed child and then finds no cell for it. The
// program stands for that iteration, which must not count twice.
type echo struct {
	launch  *launch
	failure int32
}

func (e echo) time() float64 { return e.launch.failureTime(int(e.failure)) }

// echoes returns those of the start, by time.
func (s *Start) echoes() []echo {
	const slack = 1 // seconds; the two clocks are read at different moments
	return s.echoed.get(s.run, func() (found []echo) {
		for _, l := range s.launches {
			failures := slices.Clone(l.echoes)
			// A resume repeats numbers, so the program must date from this launch.
			first, _ := slices.BinarySearchFunc(s.unlogged, l.Began+l.zone, func(p *Program, began float64) int { return cmp.Compare(p.Time, began) })
			for _, p := range s.unlogged[first:] {
				if p.Time > l.last+l.zone+slack {
					break
				}
				if i, failed := l.failedAt[int32(p.Iteration)]; failed && p.Start == l.start && p.Time <= l.failureTime(int(i))+slack {
					failures = append(failures, i)
				}
			}
			slices.Sort(failures)
			for _, i := range slices.Compact(failures) {
				found = append(found, echo{l, i})
			}
		}
		slices.SortStableFunc(found, func(a, b echo) int { return cmp.Compare(a.time(), b.time()) })
		return found
	})
}
