package edits

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"evoscope/model/diff"
)

// Miss says why an edit matched nothing.
type Miss struct {
	// Why is a few words, such as "only the indentation differs".
	Why string
	// Spacing is true if the edit would have matched but for white space.
	Spacing bool
	// Nearest is the lines most like the search half, or "". Line is the number of the first,
	// in the code as the earlier edits left it.
	Nearest string
	Line    int
}

// Misses replays edits as Apply does, and explains each that matches nothing. The others get the zero Miss.
func Misses(code string, blocks []Block) []Miss {
	misses := make([]Miss, len(blocks))
	current := code
	for i, block := range blocks {
		next, applied := Apply(current, blocks[i:i+1])
		switch {
		case applied[0]:
			current = next
		case block.Index(code) >= 0:
			misses[i] = Miss{Why: "an earlier edit had changed these lines"}
		default:
			misses[i] = nearest(current, block.Search)
		}
	}
	return misses
}

func nearest(code, search string) Miss {
	lines, wanted := diff.Split(code), diff.Split(search)
	if strings.TrimSpace(search) == "" {
		return Miss{Why: "it searches for nothing"}
	}
	if from, to, found := findIgnoringSpace(lines, wanted); found {
		near := strings.Join(lines[from:to], "\n")
		return Miss{Why: spacingDifference(near, search), Spacing: true, Nearest: near, Line: from + 1}
	}
	if at := strings.Index(code, search); at >= 0 {
		from := strings.Count(code[:at], "\n")
		near := strings.Join(lines[from:min(from+len(wanted), len(lines))], "\n")
		return Miss{Why: "it is only part of a line, and whole lines must match", Nearest: near, Line: from + 1}
	}
	from, found := likeliestStart(lines, wanted)
	if !found {
		return Miss{Why: "the parent has nothing like it"}
	}
	near := strings.Join(lines[from:min(from+len(wanted), len(lines))], "\n")
	d := diff.Lines(search+"\n", near+"\n")
	why := fmt.Sprintf("it differs in %d of %d lines", max(d.Removed, 1), len(wanted))
	if len(wanted) == 1 {
		why = "the line differs"
	}
	return Miss{Why: why, Nearest: near, Line: from + 1}
}

// findIgnoringSpace finds a run of lines without regard to white space and blank lines.
func findIgnoringSpace(lines, wanted []string) (from, to int, found bool) {
	solid, numbers := solidLines(lines)
	sought, _ := solidLines(wanted)
	text := strings.Join(solid, "\n")
	at := indexLines(text, strings.Join(sought, "\n"))
	if at < 0 {
		return 0, 0, false
	}
	first := strings.Count(text[:at], "\n")
	return numbers[first], numbers[first+len(sought)-1] + 1, true
}

// solidLines returns the lines that are not blank, without their white space, and the index of each.
func solidLines(lines []string) (solid []string, numbers []int) {
	for i, line := range lines {
		if line = withoutSpace(line); line != "" {
			solid = append(solid, line)
			numbers = append(numbers, i)
		}
	}
	return solid, numbers
}

func spacingDifference(a, b string) string {
	equalAfter := func(tidy func(string) string) bool {
		return mapLines(a, tidy) == mapLines(b, tidy)
	}
	switch {
	case equalAfter(func(line string) string { return strings.TrimRight(line, "\r") }):
		return "only the line endings differ"
	case equalAfter(func(line string) string { return strings.TrimRight(line, " \t\r") }):
		return "only white space at the ends of lines differs"
	case equalAfter(strings.TrimSpace):
		return "only the indentation differs"
	case strings.Count(a, "\n") != strings.Count(b, "\n"):
		return "only blank lines or spacing differ"
	}
	return "only the spacing differs"
}

func mapLines(text string, change func(string) string) string {
	lines := diff.Split(text)
	for i, line := range lines {
		lines[i] = change(line)
	}
	return strings.Join(lines, "\n")
}

// likeliestStart returns where most of the wanted lines stand in their order or, if none does,
// the line that shares most of its words with the first of them.
func likeliestStart(lines, wanted []string) (from int, found bool) {
	const shortest, commonest = 4, 50
	places := map[string][]int{}
	for i, line := range lines {
		line = withoutSpace(line)
		if len(line) >= shortest && len(places[line]) < commonest {
			places[line] = append(places[line], i)
		}
	}
	votes := make([]int, len(lines))
	for offset, line := range wanted {
		for _, place := range places[withoutSpace(line)] {
			start := max(place-offset, 0)
			votes[start]++
			if !found || votes[start] > votes[from] {
				from, found = start, true
			}
		}
	}
	if found {
		return from, true
	}
	return likeliestLine(lines, wanted[0])
}

var wordOrSign = regexp.MustCompile(`[\pL\d_.]+|\S`)

// likeliestLine returns the line that has most of the words of another, if that is more than half.
func likeliestLine(lines []string, wanted string) (index int, found bool) {
	sought := wordOrSign.FindAllString(wanted, -1)
	most := len(sought) / 2
	for i, line := range lines {
		words := wordOrSign.FindAllString(line, -1)
		shared := 0
		for _, word := range sought {
			if slices.Contains(words, word) {
				shared++
			}
		}
		if shared > most {
			most = shared
			index, found = i, true
		}
	}
	return index, found
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
