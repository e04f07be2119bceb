package records

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"evoscope/model/curves"
	"evoscope/model/format"
	"evoscope/model/jsontree"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

type pageKey struct {
	log    *curves.Log
	starts int // a new one takes the current log's place
	step   float64
	writes int
}

// page is one step's record, and the writes that it was merged from.
type page struct {
	merged, writes *doc.Document
	loaded         []jsontree.Value
}

// shownPage stays on the screen while a further write to its step is loaded.
type shownPage struct {
	log   *curves.Log
	step  float64
	spans []curves.Span
	page  page
}

func isPrefix(some, all []curves.Span) bool {
	return len(some) > 0 && len(some) <= len(all) && some[len(some)-1] == all[len(some)-1]
}

func (v *View) recordPanes() (merged, writes *doc.Pane) {
	// One subject for all steps keeps the reader's place while they step through.
	merged = doc.NewPane(v.env, func(int) (text.Line, *doc.Document, string) {
		entry, p := v.page()
		title := "Record"
		if len(entry.Spans) > 1 {
			title = "Merged record"
		}
		return kit.Title(title, v.log().StepName()+" "+format.Step(entry.Step)), p.merged, "merged"
	})
	writes = doc.NewPane(v.env, func(int) (text.Line, *doc.Document, string) {
		entry, p := v.page()
		return kit.Title(format.Plural(len(entry.Spans), "write"), "as they arrived"), p.writes, "writes"
	})
	return merged, writes
}

func (v *View) page() (curves.Entry, page) {
	entry, ok := v.entry()
	if !ok {
		return entry, page{merged: doc.Nothing(""), writes: doc.Nothing("")}
	}
	store := v.log().Store
	var loaded []jsontree.Value // a further write to the step on the screen is all that must be read
	if shown := v.shown; shown.log == v.log() && shown.step == entry.Step && isPrefix(shown.spans, entry.Spans) {
		loaded = shown.page.loaded
	}
	p, ready := v.pages.Get(v.env.Tasks, pageKey{v.log(), len(v.run.Log.Starts()), entry.Step, len(entry.Spans)}, func(context.Context) page {
		writes, err := store.Load(entry.Spans[len(loaded):])
		if err != nil {
			return page{merged: doc.Nothing(err.Error()), writes: doc.Nothing("")}
		}
		return newPage(entry, slices.Concat(loaded, writes))
	})
	switch {
	case ready:
		v.shown = shownPage{v.log(), entry.Step, entry.Spans, p}
	case v.shown.log != v.log() || v.shown.step != entry.Step: // never another step's numbers under this one's title
		return entry, page{merged: doc.Nothing("Loading…"), writes: doc.Nothing("")}
	}
	return entry, v.shown.page
}

// mostWrites is how many of a step's latest writes are listed.
const mostWrites = 100

func newPage(entry curves.Entry, writes []jsontree.Value) page {
	corrections := map[string][]curves.Correction{}
	// The writes that are not listed count as one.
	first, standing := max(len(writes)-mostWrites, 0), entry.Standing(writes)
	listed := slices.Concat([]jsontree.Value{curves.Merge(standing[:first])}, standing[first:])
	for _, c := range curves.Corrections(listed) {
		c.Write += first - 1
		corrections[c.Name] = append(corrections[c.Name], c)
	}
	was := func(c curves.Correction) text.Line { return text.New(theme.Warn, "was "+c.Old.String()).Clip(60) }
	record := entry.Record(writes)
	p := page{
		loaded: writes,
		merged: &doc.Document{Plain: record.Indented() + "\n", File: "record.json", Prose: true, Empty: "The record is empty."},
		writes: &doc.Document{File: "writes.jsonl", Prose: true},
	}
	p.merged.AddTree(record, func(path string) text.Line {
		if all := corrections[path]; all != nil {
			return was(all[len(all)-1])
		}
		return nil
	})
	var plain strings.Builder
	for _, data := range writes {
		plain.WriteString(data.String() + "\n")
	}
	p.writes.Plain = plain.String()
	if first > 0 {
		p.writes.Add(text.New(theme.Muted, format.Plural(first, "earlier write")+" not listed; a copy has them all"))
	}
	for i := first; i < len(writes); i++ {
		data := writes[i]
		p.writes.Section(text.New(theme.Accent, fmt.Sprint("line ", entry.Spans[i].Line)), "", false, func() {
			p.writes.AddTree(data, func(path string) text.Line {
				all := corrections[path]
				next := sort.Search(len(all), func(n int) bool { return all[n].Write >= i })
				switch {
				case next == len(all):
					return nil
				case all[next].Write == i:
					return was(all[next])
				}
				return text.New(theme.Muted, fmt.Sprint("corrected by line ", entry.Spans[all[next].Write].Line))
			})
		})
	}
	return p
}
