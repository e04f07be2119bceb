package doc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evoscope/ui/internal/syntax"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// AddCode appends code in colour, with line numbers.
func (d *Document) AddCode(content string, language syntax.Language) {
	all := lines(content)
	source, width := &code{language: language}, len(strconv.Itoa(len(all)))
	d.Prose = d.Prose || language.Plain() || language.Extension == ".md"
	for i, line := range all {
		cell := source.add(theme.Plain, line)
		cell.Gutter = text.New(theme.Faint, fmt.Sprintf("%*d ", width, i+1))
		d.AddRow(Row{Cell: cell})
	}
}

// AddMarkdown appends a prompt or a response, with fenced code in colour and a fold at
// each heading. Long sections start folded, so that the outline shows.
func (d *Document) AddMarkdown(content string) {
	const short, long = 12, 60
	type heading struct {
		row, level int
		nested     bool
	}
	var open []heading
	all := lines(content)
	closeDownTo := func(level int) {
		for ; len(open) > 0 && open[len(open)-1].level >= level; open = open[:len(open)-1] {
			h := open[len(open)-1]
			row := &d.Rows[h.row]
			row.Holds = len(d.Rows) - h.row - 1
			row.Folded = len(all) > long && !h.nested && (row.Holds > long || row.Holds > short && h.level > 1)
		}
	}
	var fenced *code
	for i, line := range all {
		tag, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		level := headingLevel(line)
		switch {
		case fenced != nil && isFence && tag == "":
			fenced = nil
			d.Add(text.New(theme.Faint, line))
		case fenced != nil:
			d.AddRow(Row{Cell: fenced.add(theme.Plain, line)})
		case isFence && !strings.Contains(tag, "```"):
			fenced = new(code)
			if tag != "" {
				fenced.language = syntax.For(tag, strings.Join(all[i:min(i+80, len(all))], "\n"))
			}
			d.Add(text.New(theme.Faint, line))
		case level > 0 && !insideEdit(all, i):
			if closeDownTo(level); len(open) > 0 {
				open[len(open)-1].nested = true
			}
			d.AddRow(Row{Cell: Cell{Line: text.New(theme.Bold, line)}, Stop: true, Key: strings.TrimRight(line, "0123456789.():- ")})
			open = append(open, heading{row: len(d.Rows) - 1, level: level})
		default:
			d.Add(text.New(theme.Plain, line))
		}
	}
	closeDownTo(0)
}

func headingLevel(line string) int {
	rest := strings.TrimLeft(line, "#")
	if level := len(line) - len(rest); level <= 6 && strings.HasPrefix(rest, " ") {
		return level
	}
	return 0
}

// insideEdit reports whether a line is in the example of an edit that prompts give, where # begins a comment.
func insideEdit(all []string, at int) bool {
	const reach = 12
	for _, line := range slices.Backward(all[max(at-reach, 0):at]) {
		if strings.HasPrefix(line, ">>>>>>>") {
			return false
		} else if strings.HasPrefix(line, "<<<<<<<") {
			return true
		}
	}
	return false
}
