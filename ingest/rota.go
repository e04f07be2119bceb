package ingest

// manyFiles is how many unrelated files one poll looks at.
const manyFiles = 2000

// rota lets unrelated files take turns at being polled. Their events are still heard at once,
// so it only delays noticing, where there are no events, that one has become a log.
type rota struct {
	polling bool
	from    int // the first file whose turn it is
	passed  int // files so far in this poll
}

// isUnrelated reports whether a node is a file that was looked at, and that no producer wanted.
func (n *node) isUnrelated() bool {
	return !n.isDir && n.claim == nil && n.stamp.Exists() && !n.undecided && n.trouble == ""
}

func (r *rota) begin() {
	r.polling = true
	r.passed = 0
}

// isDue reports whether it is the next file's turn.
func (r *rota) isDue() bool {
	if !r.polling {
		return true
	}
	r.passed++
	return r.passed > r.from && r.passed <= r.from+manyFiles
}

func (r *rota) end() {
	r.polling = false
	r.from += manyFiles
	if r.from >= r.passed {
		r.from = 0
	}
}
