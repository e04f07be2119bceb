package lineage

import (
	"cmp"
	"slices"
	"strings"
)

// EventKind is the kind of thing that happened.
type EventKind uint8

// The kinds of event.
const (
	Launched EventKind = iota
	Born
	Migrated
	Saved
	Failed
)

// Event is one entry of the feed. Failures in a row with one cause are one event.
type Event struct {
	Time float64
	// Program is the child, or the migrant if it is known.
	Program *Program
	// Text is the cause of a failure, or the path of a log or checkpoint.
	Text string
	// First and Last are iterations, or Unknown.
	First, Last int32
	Count       int32
	Island      int16
	Kind        EventKind
}

// Events returns what happened in the start, oldest first.
func (s *Start) Events() []Event {
	var others []Event
	logged := map[string]int{} // a copy's prefix, to its index in others
	for _, l := range s.launches {
		others = append(others, Event{Kind: Launched, Time: l.Began + l.zone, Text: l.source.Path, First: Unknown})
		for _, m := range l.Migrations {
			logged[m.Prefix] = len(others)
			others = append(others, Event{Kind: Migrated, Time: m.Time + l.zone, Text: m.Prefix, First: int32(m.Iteration), Island: int16(m.Island)})
		}
		for _, f := range l.Failures {
			others = append(others, Event{Kind: Failed, Time: f.Time + l.zone, Text: f.Cause, First: f.Iteration, Last: f.Iteration, Count: 1})
		}
	}
	for _, c := range s.Checkpoints() {
		others = append(others, Event{Kind: Saved, Time: c.Time(), Text: c.Path, First: int32(c.Iteration)})
	}
	born := make([]Event, 0, len(s.Programs))
	for _, p := range s.Programs {
		event := Event{Kind: Born, Time: p.Time, Program: p, First: int32(p.Iteration), Island: int16(p.Island)}
		if p.Migrant {
			if i, ok := logged[p.ShortID()]; ok && others[i].Program == nil {
				others[i].Program = p
				continue
			}
			event.Kind = Migrated
		} else if p.Stub() && !p.Seed() {
			continue
		}
		born = append(born, event)
	}
	if byTime := func(a, b Event) int { return cmp.Compare(a.Time, b.Time) }; !slices.IsSortedFunc(others, byTime) {
		slices.SortStableFunc(others, byTime)
	}
	return mergeEvents(born, others)
}

func mergeEvents(born, others []Event) []Event {
	events := make([]Event, 0, len(born)+min(len(others), 1024))
	for len(born) > 0 || len(others) > 0 {
		if len(others) == 0 || len(born) > 0 && born[0].Time <= others[0].Time {
			events, born = append(events, born[0]), born[1:]
			continue
		}
		next, n := others[0], len(events)
		others = others[1:]
		if next.Kind == Failed && n > 0 && events[n-1].Kind == Failed && sameCause(events[n-1].Text, next.Text) {
			group := &events[n-1]
			group.Count, group.First, group.Last = group.Count+1, min(group.First, next.First), max(group.Last, next.Last)
		} else {
			events = append(events, next)
		}
	}
	return events
}

func sameCause(a, b string) bool { return a == b || causeKey(a) == causeKey(b) }

// causeKey drops what differs between repeats of one failure: ids, sizes, times and
// line numbers. Three digits after "code" are an HTTP status, which is part of the cause.
func causeKey(cause string) string {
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
func (s *Start) Causes() []Cause {
	var causes []Cause
	byText, byKey := map[string]int{}, map[string]int{}
	count := func(text string, p *Program) {
		i, ok := byText[text]
		if !ok {
			key := causeKey(text)
			if i, ok = byKey[key]; !ok {
				i, causes = len(causes), append(causes, Cause{})
			}
			byText[text], byKey[key] = i, i
		}
		causes[i] = Cause{text, causes[i].Count + 1, p}
	}
	for _, l := range s.launches {
		for _, f := range l.Failures {
			count(f.Cause, nil)
		}
	}
	for _, p := range s.Programs {
		if p.Outcome == EvaluationFailed {
			count(s.run.Cause(p), p)
		}
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return b.Count - a.Count })
	return causes
}
