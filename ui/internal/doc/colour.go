package doc

import (
	"context"
	"slices"

	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/syntax"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// code is the lines of one program or fenced block, which are coloured when they come into view.
type code struct {
	language syntax.Language
	lines    []string
}

// codeLine is where a cell's text comes from. The zero value has no colours.
type codeLine struct {
	*code
	index int
}

// add appends a line, and returns a cell of it.
func (c *code) add(style theme.Style, line string) Cell {
	cell := Cell{Line: text.New(style, line)}
	if !c.language.Plain() {
		cell.source = codeLine{c, len(c.lines)}
		c.lines = append(c.lines, line)
	}
	return cell
}

// The block in view is coloured first, by itself. A later one may begin inside a string or a
// comment, so the whole follows when there is time, unless that would take seconds.
const (
	blockLines   = 48
	longestWhole = 3000
)

// stretch is some lines of code that are coloured together.
type stretch struct {
	*code
	from, to int
}

func (l codeLine) whole() stretch { return stretch{l.code, 0, len(l.lines)} }

func (l codeLine) block() stretch {
	from := l.index / blockLines * blockLines
	return stretch{l.code, from, min(from+blockLines, len(l.lines))}
}

// colours are those of the document shown.
type colours struct {
	loader kit.Loader[stretch, []text.Line]
	ready  map[stretch][]text.Line
}

func newColours() colours {
	return colours{loader: kit.Loader[stretch, []text.Line]{Keep: 64, LowPriority: true}, ready: map[stretch][]text.Line{}}
}

// request asks for the colours of a line in view, and reports whether some have just arrived.
func (c *colours) request(tasks *kit.Tasks, l codeLine) bool {
	if l.code == nil || c.ready[l.whole()] != nil {
		return false
	}
	wanted := l.block()
	if c.ready[wanted] != nil {
		if wanted.from == 0 || len(l.lines) > longestWhole {
			return false
		}
		wanted = l.whole()
	}
	lines, ready := c.loader.Get(tasks, wanted, func(ctx context.Context) []text.Line {
		return wanted.language.Colour(ctx, wanted.lines[wanted.from:wanted.to])
	})
	if ready {
		c.ready[wanted] = lines
		c.request(tasks, l) // the whole, after the block
	}
	return ready
}

// apply returns a cell's line in the colours known so far. It keeps its backgrounds, and its own colour where the syntax has none.
func (c *colours) apply(cell Cell) text.Line {
	l := cell.source
	if l.code == nil {
		return cell.Line
	}
	var tokens text.Line
	if whole := c.ready[l.whole()]; whole != nil {
		tokens = slices.Clone(whole[l.index])
	} else if block := c.ready[l.block()]; block != nil {
		tokens = slices.Clone(block[l.index%blockLines])
	}
	var out text.Line
	for _, span := range cell.Line {
		for span.Text != "" && len(tokens) > 0 {
			token := &tokens[0]
			n, style := min(len(span.Text), len(token.Text)), span.Style
			if token.Style != theme.Plain {
				style = style.In(token.Style)
			}
			out = out.Add(style, span.Text[:n])
			span.Text, token.Text = span.Text[n:], token.Text[n:]
			if token.Text == "" {
				tokens = tokens[1:]
			}
		}
		out = append(out, span)
	}
	return out
}
