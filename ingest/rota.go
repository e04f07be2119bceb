package ingest

import (
	"path/filepath"
	"time"
)

// How many unrelated files, and how many old checkpoints, one poll looks at.
const (
	manyFiles       = 2000
	manyCheckpoints = 200
)

// rota lets what is unlikely to change take turns at being polled. Its events are still heard at once, so it
// only delays noticing, where there are no events, that a file has become a log or a checkpoint was written again.
type rota struct {
	polling            bool
	files, checkpoints turns
}

// turns goes round the things of one kind, in the order in which each poll passes them.
type turns struct {
	from   int // the first whose turn it is
	passed int // so far in this poll
}

// isUnrelated reports whether a node is a file that was looked at, and that no producer wanted.
func (n *node) isUnrelated() bool {
	return !n.isDir && n.claim == nil && n.stamp.Exists() && !n.undecided && n.trouble == ""
}

// isOldCheckpoint reports whether a node is a folder among checkpoints that was written some time ago.
func (n *node) isOldCheckpoint() bool {
	const longEnoughToWrite = 5 * time.Minute
	return n.isDir && n.trouble == "" && filepath.Base(n.parent.path) == "checkpoints" && n.stamp.OlderThan(longEnoughToWrite)
}

func (r *rota) begin() { r.polling = true }

// isDue reports whether the next child of a folder is to be looked at.
func (r *rota) isDue(child *node) bool {
	switch {
	case !r.polling:
		return true
	case child.isUnrelated():
		return r.files.isDue(manyFiles)
	case child.isOldCheckpoint():
		return r.checkpoints.isDue(manyCheckpoints)
	}
	return true
}

func (r *rota) end() {
	r.polling = false
	r.files.moveOn(manyFiles)
	r.checkpoints.moveOn(manyCheckpoints)
}

func (t *turns) isDue(share int) bool {
	t.passed++
	return t.passed > t.from && t.passed <= t.from+share
}

func (t *turns) moveOn(share int) {
	t.from += share
	if t.from >= t.passed {
		t.from = 0
	}
	t.passed = 0
}
