package curves

import "slices"

// DatesInWords reports whether the log's WallTimes were written as text, and not as epoch seconds.
func (l *Log) DatesInWords() bool {
	times, dated := l.WallTimes()
	return dated && slices.ContainsFunc(l.nodes, func(n *node) bool { return n.others == times })
}
