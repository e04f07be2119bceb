package tables

import (
	"bytes"
	"regexp"
	"strings"
)

// census counts what the first cells of a column hold.
type census struct {
	numbers int
	// doubtful cells, such as NaN and 1e5, are numbers only among numbers.
	doubtful int
	texts    int
	word     string // the first text
	varied   bool   // there is another
}

var doubtfulNumber = regexp.MustCompile(`^(?:\d+[eE]\d+|[A-Za-z]+)$`)

func (c *census) see(cell string) {
	switch _, kind := parseCell([]byte(cell), false); {
	case kind == numberCell && doubtfulNumber.MatchString(cell):
		c.doubtful++
	case kind == numberCell:
		c.numbers++
	case kind == textCell && c.texts == 0:
		c.texts, c.word = 1, cell
	case kind == textCell:
		c.texts++
		c.varied = c.varied || cell != c.word
	}
}

func (c *census) kind() columnKind {
	const repeated = 3
	switch standsIn := !c.varied && c.texts >= repeated; {
	case standsIn: // such as "skipped", until there is something to evaluate
		return blankColumn
	case c.texts > c.numbers:
		return textColumn
	case c.numbers+c.doubtful > 0:
		return numberColumn
	}
	return blankColumn
}

// turningStreak is how many numbers in a row show that a column of text has turned to numbers.
const turningStreak = 10

// streak follows the numbers in a stretch of a column of text.
type streak struct {
	leading, trailing, longest int
	broken                     bool // it has a text
}

func (s *streak) see(cell []byte) {
	if !isPlainNumber(bytes.TrimSpace(cell)) {
		s.broken, s.trailing = true, 0
		return
	}
	if !s.broken {
		s.leading++
	}
	s.trailing++
	s.longest = max(s.longest, s.trailing)
}

// then joins the next stretch on.
func (s streak) then(next streak) streak {
	s.longest = max(s.longest, next.longest, s.trailing+next.leading)
	if next.broken {
		s.trailing = 0
	}
	s.trailing += next.trailing
	return s
}

// places is how the first numbers of a column are written after their decimal mark.
type places struct {
	count    int
	decimals int
	uneven   bool
	padded   bool // one ends in a zero, so that their length is fixed
	bare     bool // one ends in the mark, as NumPy writes them
}

func decimalsOf(cell string) int {
	if mark := strings.LastIndexAny(cell, ".,"); mark >= 0 {
		return len(cell) - mark - 1
	}
	return 0
}

func (p *places) see(cell string) {
	if cell == "" {
		return
	}
	decimals := decimalsOf(cell)
	p.uneven = p.uneven || p.count > 0 && decimals != p.decimals
	p.padded = p.padded || decimals > 0 && strings.HasSuffix(cell, "0")
	p.bare = p.bare || strings.HasSuffix(cell, ".")
	p.decimals = decimals
	p.count++
}

// showsCut reports whether a number plainly lacks its end.
func (p places) showsCut(cell string) bool {
	const telling = 3
	if cell == "" {
		return false
	}
	_, kind := parseCell([]byte(cell), false)
	isFixed := p.count >= telling && !p.uneven && p.padded
	isShort := kind == numberCell && strings.ContainsAny(cell, "0123456789") && decimalsOf(cell) < p.decimals
	return strings.HasSuffix(cell, ".") && !p.bare || kind == textCell || isFixed && isShort
}
