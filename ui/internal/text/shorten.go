package text

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"evoscope/ui/internal/theme"
)

// word is a part of a name with the separators after it. A setting stays whole with its value.
var word = regexp.MustCompile(`[^/ ,_-]*[/ ,_-]*`)

// Shorten fits names into a width so that they can still be told apart: first by leaving
// out the words that all of them have, and only then by cutting in the middle.
func Shorten(names []string, width int) []string {
	short := slices.Clone(names)
	if !slices.ContainsFunc(names, func(name string) bool { return Width(name) > width }) {
		return short
	}
	shared := sharedWords(names)
	alike := map[string][]int{}
	for i, name := range names {
		short[i] = withoutShared(name, shared, width)
		short[i] = New(theme.Plain, short[i]).ClipMiddle(width).String()
		alike[short[i]] = append(alike[short[i]], i)
	}
	// Names that have come out the same have more in common with each other than with the rest.
	for _, indexes := range alike {
		if len(indexes) == 1 || len(indexes) == len(names) {
			continue
		}
		group := make([]string, len(indexes))
		for i, index := range indexes {
			group[i] = names[index]
		}
		for i, name := range Shorten(group, width) {
			short[indexes[i]] = name
		}
	}
	return short
}

// sharedWords returns those that every name has, or none if the names are all the same.
func sharedWords(names []string) map[string]bool {
	if slices.Min(names) == slices.Max(names) {
		return nil
	}
	shared := map[string]bool{}
	for _, w := range word.FindAllString(names[0], -1) {
		shared[w] = true
	}
	for _, name := range names[1:] {
		own := word.FindAllString(name, -1)
		maps.DeleteFunc(shared, func(w string, _ bool) bool { return !slices.Contains(own, w) })
	}
	return shared
}

// withoutShared leaves out shared words from the start on, until the name fits.
func withoutShared(name string, shared map[string]bool, width int) string {
	kept, rest := "", name
	for _, w := range word.FindAllString(name, -1) {
		if Width(kept+rest) <= width {
			break
		}
		rest = rest[len(w):]
		if !shared[w] {
			kept += w
		} else if !strings.HasSuffix(kept, "…") {
			kept += "…"
		}
	}
	return kept + rest
}

// ClipMiddle cuts a line that is too wide in its middle, and keeps more of its end.
func (l Line) ClipMiddle(width int) Line {
	excess := l.Width() - width
	if excess <= 0 || width < 3 {
		return l.Clip(width)
	}
	head, used, _ := l.Split(width / 3)
	_, _, tail := l.Split(used + excess + 1)
	return append(head.Add(theme.Muted, "…"), tail...).Clip(width)
}
