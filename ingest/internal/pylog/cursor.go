package pylog

import (
	"strconv"
	"strings"
)

// Cursor is the unread part of a text.
type Cursor string

// Take steps past a prefix, if the text has it.
func (c *Cursor) Take(prefix string) bool {
	rest, ok := strings.CutPrefix(string(*c), prefix)
	*c = Cursor(rest)
	return ok
}

// Until returns the text before a mark and steps past both, or returns "" and stays.
func (c *Cursor) Until(mark string) string {
	before, after, ok := strings.Cut(string(*c), mark)
	if !ok {
		return ""
	}
	*c = Cursor(after)
	return before
}

// Number reads a count.
func (c *Cursor) Number() (int, bool) {
	rest := strings.TrimLeft(string(*c), "0123456789")
	n, err := strconv.ParseInt(string(*c)[:len(*c)-len(rest)], 10, 32)
	*c = Cursor(rest)
	return int(n), err == nil
}

// Seconds reads a duration such as "0.12s", or returns 0 and stays.
func (c *Cursor) Seconds() float64 {
	number, rest, _ := strings.Cut(string(*c), "s")
	seconds, err := strconv.ParseFloat(number, 64)
	if err != nil || !(seconds >= 0 && seconds < 1e9) {
		return 0
	}
	*c = Cursor(rest)
	return seconds
}
