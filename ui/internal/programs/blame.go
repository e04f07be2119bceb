package programs

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"evoscope/model/explain"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/model/series"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// origin is a copy of what blame says about an ancestor.
type origin struct {
	program   *lineage.Program
	id, label string // the label is "" for an iteration, which is written only if it is needed
	iteration int
	gain      float64
}

// lineOfDescent is the ancestors of one program, seed first.
type lineOfDescent struct {
	origins []origin
	gains   float64 // their sum, which tells when one has changed
}

func (v *View) descent(p *lineage.Program) lineOfDescent {
	return v.descended.Get(storyKey{v.stamp(), p}, func() (d lineOfDescent) {
		for d.origins = make([]origin, 0, max(p.Generation, 0)+1); p != nil; p = p.Parent {
			o := origin{program: p, id: p.ID, iteration: p.Iteration, gain: p.Gain}
			if !p.Transition() || p.Iteration == lineage.Unknown {
				o.label = shortLabel(p)
			}
			d.origins = append(d.origins, o)
			if series.Finite(p.Gain) {
				d.gains += p.Gain
			}
		}
		slices.Reverse(d.origins)
		return d
	})
}

// blame returns a builder of the code with, beside each line, the ancestor that wrote it and that step's gain.
func (b builder) blame(origins []origin) func(context.Context) *doc.Document {
	return func(ctx context.Context) *doc.Document {
		path := make([]*lineage.Program, len(origins))
		for i, o := range origins {
			path[i] = o.program
		}
		change := b.run.Change(b.own.program)
		d := b.code(&change)
		blamed, err := b.run.Blame(ctx, path)
		if err != nil || len(blamed) == 0 {
			return d
		}
		byProgram := make(map[*lineage.Program]origin, len(path))
		for _, o := range origins {
			o.label = cmp.Or(o.label, "#"+strconv.Itoa(o.iteration))
			byProgram[o.program] = o
		}
		lenders, err := explain.Lenders(ctx, b.run, change.Code.Text, blamed)
		if err == nil {
			annotate(d, authorsOf(blamed, lenders, byProgram))
		}
		return d
	}
}

// The marks before an author's label.
const (
	orEarlierMark = "<"
	borrowedMark  = "↩"
)

// author is what stands beside a line.
type author struct {
	id, mark, label string
	gain            float64
}

// authorsOf names for each line the ancestor that added it or, if that one borrowed it, the program that wrote it.
func authorsOf(blamed []lineage.Blamed, lenders []lineage.Ref, origins map[*lineage.Program]origin) []author {
	authors := make([]author, len(blamed))
	for i, by := range blamed {
		o := origins[by.Program]
		authors[i] = author{id: o.id, mark: " ", label: o.label, gain: o.gain}
		if lender := lenders[i]; lender.Program != nil {
			authors[i] = author{id: lender.ID, mark: borrowedMark, label: lender.Label, gain: lender.Gain}
		} else if by.OrEarlier {
			authors[i].mark = orEarlierMark
		}
	}
	return authors
}

func annotate(d *doc.Document, authors []author) {
	labelWidth, gainWidth := 0, 0
	marks := map[string]bool{}
	for _, a := range authors {
		labelWidth = max(labelWidth, text.Width(a.label))
		gainWidth = max(gainWidth, len(format.Gain(a.gain)))
		marks[a.mark] = true
	}
	line := -1
	for i := range d.Rows {
		row := &d.Rows[i]
		if line < 0 || strings.TrimSpace(row.Gutter.String()) != "" { // or it continues a very long line
			line = min(line+1, len(authors)-1)
		}
		a := authors[line]
		row.Target = a.id
		row.Stop = line == 0 || authors[line-1].id != a.id || authors[line-1].mark != a.mark
		gutter := text.New(theme.Faint, a.mark+a.label).Fit(labelWidth + gainWidth + 2)
		if row.Stop {
			gutter = append(text.New(theme.Plain, a.mark+a.label).Fit(labelWidth+2), words.Gain(a.gain).Right(gainWidth)...)
		}
		row.Gutter = append(gutter.Add(theme.Plain, " "), row.Gutter...)
	}
	if marks[orEarlierMark] {
		d.Notes = d.Notes.Then(" · ", text.New(theme.Muted, orEarlierMark+": that change or an earlier one"))
	}
	if marks[borrowedMark] {
		d.Notes = d.Notes.Then(" · ", text.New(theme.Muted, borrowedMark+": written there, and borrowed from a prompt (inferred)"))
	}
}
