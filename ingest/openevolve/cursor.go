package openevolve

import (
	"strconv"
	"strings"
)

// cursor is the unread part of a text.
type cursor string

func (c *cursor) take(prefix string) bool {
	rest, ok := strings.CutPrefix(string(*c), prefix)
	*c = cursor(rest)
	return ok
}

// until returns the text before a mark and steps past both, or returns "" and stays.
func (c *cursor) until(mark string) string {
	before, after, ok := strings.Cut(string(*c), mark)
	if !ok {
		return ""
	}
	*c = cursor(after)
	return before
}

func (c *cursor) number() (int, bool) {
	rest := strings.TrimLeft(string(*c), "0123456789")
	n, err := strconv.ParseInt(string(*c)[:len(*c)-len(rest)], 10, 32)
	*c = cursor(rest)
	return int(n), err == nil
}

// seconds reads a duration such as "0.12s", or returns 0 and stays.
func (c *cursor) seconds() float64 {
	number, rest, _ := strings.Cut(string(*c), "s")
	seconds, err := strconv.ParseFloat(number, 64)
	if err != nil || !(seconds >= 0 && seconds < 1e9) {
		return 0
	}
	*c = cursor(rest)
	return seconds
}
