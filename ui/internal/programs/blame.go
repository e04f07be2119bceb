package programs

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"evoscope/model/lineage"
	"evoscope/model/series"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/format"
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
			if d.origins = append(d.origins, o); series.Finite(p.Gain) {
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
		d := b.code(new(b.run.Change(b.own.program)))
		blamed, err := b.run.Blame(ctx, path)
		if err != nil || len(blamed) == 0 {
			return d
		}
		byProgram := make(map[*lineage.Program]origin, len(path))
		for _, o := range origins {
			o.label = cmp.Or(o.label, "#"+strconv.Itoa(o.iteration))
			byProgram[o.program] = o
		}
		annotate(d, blamed, byProgram)
		return d
	}
}

func annotate(d *doc.Document, blamed []lineage.Blamed, origins map[*lineage.Program]origin) {
	labelWidth, gainWidth, uncertain := 0, 0, false
	for _, by := range blamed {
		o := origins[by.Program]
		labelWidth, gainWidth, uncertain = max(labelWidth, text.Width(o.label)), max(gainWidth, len(format.Gain(o.gain))), uncertain || by.OrEarlier
	}
	line := -1
	for i := range d.Rows {
		row := &d.Rows[i]
		if strings.TrimSpace(row.Gutter.String()) != "" { // or it continues a very long line
			line = min(line+1, len(blamed)-1)
		}
		by := blamed[line]
		o, prefix := origins[by.Program], " "
		if by.OrEarlier {
			prefix = "<"
		}
		row.Target, row.Stop = o.id, line == 0 || blamed[line-1] != by
		gutter := text.New(theme.Faint, prefix+o.label).Fit(labelWidth + gainWidth + 2)
		if row.Stop {
			gutter = append(text.New(theme.Plain, prefix+o.label).Fit(labelWidth+2), words.Gain(o.gain).Right(gainWidth)...)
		}
		row.Gutter = append(gutter.Add(theme.Plain, " "), row.Gutter...)
	}
	if uncertain {
		d.Notes = d.Notes.Then(" · ", text.New(theme.Muted, "<: that step or an earlier one"))
	}
}
