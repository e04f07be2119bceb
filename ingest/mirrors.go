package ingest

import (
	"maps"
	"slices"
	"time"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/training"
	"evoscope/model"
)

// mirroring knows which trackers' runs repeat a trainer's own log. Since that log has the
// trainer's steps and does not lag, it stays the run, and the tracker's joins it.
type mirroring struct {
	mirrors   map[*claim]*mirror
	originals map[*claim]*original
	// stale says that the pairs may have changed. Among thousands of runs, they are not made again before notBefore.
	stale     bool
	notBefore time.Time
}

type mirror struct {
	likeness *source.Likeness // nil until it is needed
	of       *claim
}

// join has each mirror read into the run of the log that it repeats, or else into its own.
func (m *mirroring) join(s *Session) {
	released := m.forgetReleased(s)
	for _, c := range s.due {
		m.stale = c.node.claim == c && m.note(c) || m.stale
	}
	if released || m.stale && time.Now().After(m.notBefore) {
		const quick, rest = 10_000, 10 * time.Second
		m.pair()
		m.stale = false
		if len(m.mirrors)*len(m.originals) > quick {
			m.notBefore = time.Now().Add(rest)
		}
	}
	for c, found := range m.mirrors {
		var joins *joining
		if found.of != nil {
			joins = &joining{run: found.of.runOfJob(), family: c.key.Path}
		}
		if !joins.equal(c.joins) {
			m.move(s, c, joins)
		}
	}
}

func (m *mirroring) forgetReleased(s *Session) bool {
	before := len(m.mirrors) + len(m.originals)
	maps.DeleteFunc(m.originals, func(c *claim, _ *original) bool { return c.node.claim != c })
	for c := range m.mirrors {
		if c.node.claim != c {
			delete(m.mirrors, c)
			m.dropIfUnread(s, c.joins)
		}
	}
	return len(m.mirrors)+len(m.originals) < before
}

// dropIfUnread takes away a run that only the leaving of a mirror has brought back.
func (m *mirroring) dropIfUnread(s *Session, left *joining) {
	if left == nil {
		return
	}
	for c := range m.originals {
		if c.runOfJob() == left.run {
			return
		}
	}
	s.send(model.Batch{Run: left.run, Gone: true})
}

func (m *mirroring) move(s *Session, c *claim, joins *joining) {
	if c.begun {
		s.retract(c)
		m.dropIfUnread(s, c.joins)
		if c.joins == nil {
			s.send(model.Batch{Run: c.key, Gone: true})
		}
	}
	c.joins = joins
	c.source.(source.Mirror).SetJoined(joins != nil)
	s.schedule(c)
}

// runOfJob returns the run that a source fills, or that is read in its place.
func (c *claim) runOfJob() model.Key {
	if c.aside && c.job != nil {
		if i := slices.IndexFunc(c.job.claims, func(other *claim) bool { return !other.aside }); i >= 0 {
			return c.job.claims[i].filledRun()
		}
	}
	return c.filledRun()
}

// note takes in a source that is about to be read, and reports whether the pairs may have changed.
func (m *mirroring) note(c *claim) bool {
	if m.mirrors == nil {
		m.mirrors, m.originals = map[*claim]*mirror{}, map[*claim]*original{}
	}
	tracker, isMirror := c.source.(source.Mirror)
	switch {
	case isMirror && m.mirrors[c] == nil:
		m.mirrors[c] = new(mirror)
		return true
	case isMirror:
		return m.mirrors[c].likeness != nil && m.mirrors[c].likeness != tracker.Likeness()
	case c.key.Kind != training.Kind || c.node.isDir || c.node.ended != nil:
		return false
	case m.originals[c] == nil:
		m.originals[c] = &original{path: c.node.path}
		return true
	}
	return m.originals[c].hasGrown()
}

// pair gives each mirror the log that is most like it. Launches with one seed begin alike, so where
// two runs are equally like it, it stays alone. Of two mirrors of one run, the later is taken.
func (m *mirroring) pair() {
	if len(m.mirrors) == 0 {
		return
	}
	byFolder := map[string][]*claim{}
	for c, o := range m.originals {
		for _, folder := range o.folders() {
			byFolder[folder] = append(byFolder[folder], c)
		}
	}
	type bid struct {
		mirror model.Key
		score  int
	}
	bids := map[model.Key]bid{}
	for c, found := range m.mirrors {
		found.of = nil
		if len(m.originals) == 0 {
			continue
		}
		found.likeness = c.source.(source.Mirror).Likeness()
		var score int
		if found.of, score = m.mostLike(found.likeness, byFolder); found.of == nil {
			continue
		}
		best := bids[found.of.runOfJob()]
		if score > best.score || score == best.score && c.key.Path > best.mirror.Path {
			bids[found.of.runOfJob()] = bid{c.key, score}
		}
	}
	for c, found := range m.mirrors {
		if found.of != nil && bids[found.of.runOfJob()].mirror != c.key {
			found.of = nil
		}
	}
}

func (m *mirroring) mostLike(likeness *source.Likeness, byFolder map[string][]*claim) (best *claim, bestScore int) {
	tied := false
	for _, folder := range slices.Concat(likeness.Synced, likeness.Named, []string{likeness.Near}) {
		for _, c := range byFolder[folder] {
			switch score := m.originals[c].likenessTo(likeness); {
			case score > bestScore:
				best, bestScore, tied = c, score, false
			case score == bestScore && best != nil && c.runOfJob() != best.runOfJob():
				tied = true
			}
		}
	}
	if tied {
		return nil, 0
	}
	return best, bestScore
}
