// Package diff compares versions of a text by lines and by words, and follows lines through many versions.
//
// The comparison is written here because go-udiff is either loose or unbounded:
// its default showed 100 changed lines as 512, and its exact algorithm took
// 563 MB on a 3,000-line rewrite.
package diff

import (
	"slices"
	"strings"
)

// Op says what happened to a line.
type Op uint8

// The fates of a line.
const (
	Same Op = iota
	Removed
	Added
)

// Line is one line of a Diff.
type Line struct {
	Op Op
	// Old and New are 1-based line numbers, 0 on the side that lacks the line.
	Old, New int
	// Text is the line without its "\n".
	Text string
}

// Diff is the difference between two texts.
type Diff struct {
	// Lines holds every line of both texts. Within a changed block, removals
	// come before additions.
	Lines          []Line
	Added, Removed int
	// Approximate reports that the work bound was hit: the diff is correct,
	// but may not be minimal.
	Approximate bool
}

// Split returns the lines of text. A final "\n" does not start another line,
// and "" has none.
func Split(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Lines compares two texts line by line. A last line that differs only in its
// final newline counts as changed.
func Lines(before, after string) Diff {
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	removed, added, approximate := compareLines(a, b)
	d := Diff{Removed: count(removed), Added: count(added), Approximate: approximate}
	d.Lines = make([]Line, 0, len(a)+d.Added)
	for i, j := 0, 0; i < len(a) || j < len(b); {
		var line Line
		switch {
		case i < len(a) && removed[i]:
			line = Line{Op: Removed, Old: i + 1, Text: a[i]}
			i++
		case j < len(b) && added[j]:
			line = Line{Op: Added, New: j + 1, Text: b[j]}
			j++
		default:
			line = Line{Op: Same, Old: i + 1, New: j + 1, Text: a[i]}
			i++
			j++
		}
		line.Text = strings.TrimSuffix(line.Text, "\n")
		d.Lines = append(d.Lines, line)
	}
	return d
}

// compareLines is Compare with ambiguous blocks moved to where they read best.
func compareLines(a, b []string) (removed, added []bool, approximate bool) {
	removed, added, approximate = Compare(a, b)
	slide(a, removed, added)
	slide(b, added, removed)
	return removed, added, approximate
}

func count(marks []bool) int {
	n := 0
	for _, marked := range marks {
		if marked {
			n++
		}
	}
	return n
}
