package diff

import (
	"fmt"
	"strings"
)

const contextLines = 3

// Unified returns a patch, with three lines of context, that turns before into
// after byte for byte. It returns "" if they are equal.
func Unified(beforeName, afterName, before, after string) string {
	if before == after {
		return ""
	}
	d := Lines(before, after)
	// The numbers of the last lines, where they have no newline.
	bareOld, bareNew := -1, -1
	if !strings.HasSuffix(before, "\n") && before != "" {
		bareOld = len(d.Lines) - d.Added
	}
	if !strings.HasSuffix(after, "\n") && after != "" {
		bareNew = len(d.Lines) - d.Removed
	}
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", quoteName(beforeName), quoteName(afterName))
	for _, hunk := range hunks(d.Lines) {
		var old, updated span
		for _, line := range hunk {
			old.include(line.Old)
			updated.include(line.New)
		}
		fmt.Fprintf(&out, "@@ -%s +%s @@\n", old, updated)
		for _, line := range hunk {
			out.WriteByte(" -+"[line.Op])
			out.WriteString(line.Text)
			out.WriteByte('\n')
			if line.Old == bareOld || line.New == bareNew {
				out.WriteString("\\ No newline at end of file\n")
			}
		}
	}
	return out.String()
}

// hunks returns the changes with their context, joined where contexts touch.
func hunks(lines []Line) [][]Line {
	var out [][]Line
	start, end := 0, -1
	for i, line := range lines {
		if line.Op == Same {
			continue
		}
		if from := max(i-contextLines, 0); from > end {
			start, out = from, append(out, nil)
		}
		end = min(i+1+contextLines, len(lines))
		out[len(out)-1] = lines[start:end]
	}
	return out
}

// span is one side of a hunk header. Because hunks have context, a side has no
// lines only if its file is empty, and then "0,0" is right.
type span struct{ first, count int }

func (s *span) include(number int) {
	if number == 0 {
		return
	}
	if s.count == 0 {
		s.first = number
	}
	s.count++
}

func (s span) String() string {
	if s.count == 1 {
		return fmt.Sprint(s.first)
	}
	return fmt.Sprintf("%d,%d", s.first, s.count)
}

// quoteName quotes, as C does, a name that would otherwise break its header line.
func quoteName(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r == '"' }) {
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		if c < ' ' || c == '"' || c == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(quoted) + `"`
}
