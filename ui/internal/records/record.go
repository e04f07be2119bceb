package records

import (
	"context"
	"fmt"

	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/format"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

type pageKey struct {
	log    *curves.Log
	step   float64
	writes int
}

// page is one step's record, and the writes that it was merged from.
type page struct{ merged, writes *doc.Document }

func (v *View) recordPanes() (merged, writes *doc.Pane) {
	// One subject for all steps keeps the reader's place while they step through.
	merged = doc.NewPane(v.env, func(int) (text.Line, *doc.Document, string) {
		entry, p := v.page()
		return kit.Title("Merged record", v.run.StepName()+" "+format.Step(entry.Step)), p.merged, "merged"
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
		return entry, page{doc.Nothing(""), doc.Nothing("")}
	}
	store := v.run.Log.Store
	p, ready := v.pages.Get(v.env.Tasks, pageKey{v.run.Log, entry.Step, len(entry.Spans)}, func(context.Context) page {
		writes, err := store.Load(entry.Spans)
		if err != nil {
			return page{doc.Nothing(err.Error()), doc.Nothing("")}
		}
		return newPage(entry, writes)
	})
	if !ready { // never another step's numbers under this one's title
		return entry, page{doc.Nothing("Loading…"), doc.Nothing("")}
	}
	return entry, p
}

func newPage(entry curves.Entry, writes []jsontree.Value) page {
	corrections := map[string][]curves.Correction{}
	for _, c := range curves.Corrections(writes) {
		corrections[c.Name] = append(corrections[c.Name], c)
	}
	was := func(c curves.Correction) text.Line { return text.New(theme.Warn, "was "+c.Old.String()).Clip(60) }
	record := curves.Merge(writes)
	p := page{
		merged: &doc.Document{Plain: record.Indented() + "\n", File: "record.json", Prose: true, Empty: "The record is empty."},
		writes: &doc.Document{File: "writes.jsonl", Prose: true},
	}
	p.merged.AddTree(record, func(path string) text.Line {
		if all := corrections[path]; all != nil {
			return was(all[len(all)-1])
		}
		return nil
	})
	for i, data := range writes {
		p.writes.Plain += data.String() + "\n"
		p.writes.Section(text.New(theme.Accent, fmt.Sprint("line ", entry.Spans[i].Line)), "", false, func() {
			p.writes.AddTree(data, func(path string) text.Line {
				for _, c := range corrections[path] {
					if c.Write == i {
						return was(c)
					} else if c.Write > i {
						return text.New(theme.Muted, fmt.Sprint("corrected by line ", entry.Spans[c.Write].Line))
					}
				}
				return nil
			})
		})
	}
	return p
}
