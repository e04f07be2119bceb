// Package edits recovers a program from a model's response: its SEARCH/REPLACE blocks, why
// one matched nothing, and the fenced code of a rewrite or a prompt.
package edits

import (
	"strings"
	"unicode"
)

const (
	searchMarker  = "<<<<<<< SEARCH\n"
	dividerMarker = "=======\n"
	replaceMarker = ">>>>>>> REPLACE"
)

// Block is one SEARCH/REPLACE block of a model's response.
type Block struct {
	// Search and Replace are the two halves, without trailing white space.
	Search, Replace string
	// Start and End are the byte range of the whole block in the response.
	Start, End int
}

// Parse returns the SEARCH/REPLACE blocks of a response exactly as OpenEvolve
// finds them: in particular, a marker need not start its line.
func Parse(response string) []Block {
	var blocks []Block
	for rest := response; ; {
		_, body, _ := strings.Cut(rest, searchMarker)
		search, tail, _ := strings.Cut(body, dividerMarker)
		replace, tail, ok := strings.Cut(tail, replaceMarker)
		if !ok {
			return blocks
		}
		blocks = append(blocks, Block{
			Search:  strings.TrimRightFunc(search, isPythonSpace),
			Replace: strings.TrimRightFunc(replace, isPythonSpace),
			Start:   len(response) - len(body) - len(searchMarker),
			End:     len(response) - len(tail),
		})
		rest = tail
	}
}

// isPythonSpace matches what Python's str.strip removes, which includes the
// four ASCII separators.
func isPythonSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// Apply replays edits in order as OpenEvolve does. Each replaces the first run
// of whole lines equal to its search half, and one that matches nothing is
// skipped. applied says which edits matched.
func Apply(code string, blocks []Block) (result string, applied []bool) {
	applied = make([]bool, len(blocks))
	for i, block := range blocks {
		if at := indexLines(code, block.Search); at >= 0 {
			code = code[:at] + block.Replace + code[at+len(block.Search):]
			applied[i] = true
		}
	}
	return code, applied
}

// Index returns where in some code the edit applies, or -1.
func (b Block) Index(code string) int { return indexLines(code, b.Search) }

// indexLines returns the offset of the first run of whole lines equal to lines,
// or -1. As in Python's split, an empty line follows a final newline.
func indexLines(text, lines string) int {
	// Going by lines is quicker than strings.Index, which stops at every repeat of a letter.
	for start := 0; start+len(lines) <= len(text); {
		end := start + len(lines)
		if (end == len(text) || text[end] == '\n') && text[start:end] == lines {
			return start
		}
		next := strings.IndexByte(text[start:], '\n')
		if next < 0 {
			break
		}
		start += next + 1
	}
	return -1
}
