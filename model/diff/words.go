package diff

import (
	"unicode"
	"unicode/utf8"
)

// Range is the bytes [Start, End) of a string.
type Range struct{ Start, End int }

// maxWordsBytes bounds the stretch of a line, from its first change to its
// last, that Words compares.
const maxWordsBytes = 16 << 10

// Words returns the changed words of two paired lines, in order. It returns
// nil, nil if the lines are too unlike for emphasis to help, or if their changes
// are spread over more than 16 KB.
func Words(before, after string) (removed, added []Range) {
	head, tail := commonWords(before, after)
	a, b := before[head:len(before)-tail], after[head:len(after)-tail]
	if max(len(a), len(b)) > maxWordsBytes {
		return nil, nil
	}
	wordsA, wordsB := splitWords(a), splitWords(b)
	inA, inB, _ := compareWithin(wordsA, wordsB, pieceWork)
	removed, added = ranges(wordsA, inA, head), ranges(wordsB, inB, head)

	// Indentation is no evidence of likeness. The shorter line is the measure,
	// so that a long addition to an intact line is still picked out.
	kept := ink(before)
	shorter := min(kept, ink(after))
	for _, r := range removed {
		kept -= ink(before[r.Start:r.End])
	}
	if kept*5 < shorter*2 || kept == 0 && (!isBlank(before) || !isBlank(after)) {
		return nil, nil
	}
	return removed, added
}

// commonWords returns the bytes in a common prefix and suffix of whole words.
func commonWords(a, b string) (head, tail int) {
	for head < len(a) && head < len(b) {
		n := wordLen(a[head:])
		if n != wordLen(b[head:]) || a[head:head+n] != b[head:head+n] {
			break
		}
		head += n
	}
	// Words cannot be read backwards, so the suffix starts at a separator.
	for n := 1; n <= min(len(a), len(b))-head && a[len(a)-n] == b[len(b)-n]; n++ {
		if c := a[len(a)-n]; c == ' ' || c == ',' || c == ';' {
			tail = n
		}
	}
	return head, tail
}

func splitWords(s string) []string {
	var words []string
	for s != "" {
		n := wordLen(s)
		words, s = append(words, s[:n]), s[n:]
	}
	return words
}

// wordLen returns the length of the name, number or single other character that
// starts s. Combining marks stay with their base.
func wordLen(s string) int {
	first, n := utf8.DecodeRuneInString(s)
	word, number := isWordRune(first), unicode.IsDigit(first)
	for n < len(s) {
		r, size := utf8.DecodeRuneInString(s[n:])
		if joins := word && isWordRune(r) || number && r == '.' || r >= utf8.RuneSelf && unicode.IsMark(r); !joins {
			break
		}
		n += size
	}
	return n
}

// isWordRune leaves out Han, which has no spaces to end a word.
func isWordRune(r rune) bool {
	return r == '_' || unicode.IsDigit(r) || unicode.IsLetter(r) && (r < utf8.RuneSelf || !unicode.Is(unicode.Han, r))
}

// ranges returns the changed words, the first word being at offset. Words with
// only white space between them make one range.
func ranges(words []string, changed []bool, offset int) []Range {
	var out []Range
	open := false
	for i, word := range words {
		end := offset + len(word)
		switch {
		case changed[i] && open:
			out[len(out)-1].End = end
		case changed[i]:
			out, open = append(out, Range{offset, end}), true
		case !isBlank(word):
			open = false
		}
		offset = end
	}
	return out
}

// ink weighs the visible words of s. Length counts only up to a point, so that
// one long name does not outweigh the rest of its line.
func ink(s string) int {
	weight := 0
	for s != "" {
		n := wordLen(s)
		if s[0] > ' ' {
			weight += min(n, 3)
		}
		s = s[n:]
	}
	return weight
}
