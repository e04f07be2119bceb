package writers

import (
	"cmp"
	"slices"
	"time"

	"evoscope/model"
)

const (
	// confirmAfter is how long a process must live on to count. A command that appends one line is not the run.
	confirmAfter = 200 * time.Millisecond
	// handover is how long the next process has to take a run over, before the last one's end is told.
	handover = 3 * time.Second
)

// member is a process that was seen holding a run's files.
type member struct {
	holder
	// isWorker is true if it has the files on another process's behalf.
	isWorker  bool
	confirmed bool
	seenAt    time.Time
	// closedAt is when it was found to hold them no longer, or zero.
	closedAt time.Time
}

// crew is the processes of one run.
type crew struct {
	members []*member
	// last is the latest process whose end left the run with no writer. It was alive at lastAlive.
	last               *member
	lastAlive, endedAt time.Time
	// relays counts the writers in a row that soon made way for another.
	relays int
	// unexplained is true if the run was written since the last search.
	unexplained bool
	checkedAt   time.Time
	told        model.Writer
}

func (m *member) isWriter() bool  { return !m.isWorker }
func (m *member) isHolding() bool { return m.closedAt.IsZero() }

func (c *crew) hasWriter() bool { return slices.ContainsFunc(c.members, (*member).isWriter) }

// writer returns the oldest writer that holds the files, or nil.
func (c *crew) writer() *member {
	for _, m := range c.members {
		if m.isWriter() && m.isHolding() {
			return m
		}
	}
	return nil
}

func (c *crew) isHeld() bool { return c.writer() != nil }

func (c *crew) hasNewcomer() bool {
	return slices.ContainsFunc(c.members, func(m *member) bool { return !m.confirmed })
}

func (c *crew) isChangingHands(now time.Time) bool {
	return c.last != nil && now.Sub(c.endedAt) < handover
}

// check looks at the processes that are known.
func (c *crew) check(s *system, written bool, now time.Time) {
	const lastFlush = 3 * time.Second
	c.unexplained = c.unexplained || written
	hadWriter := c.hasWriter()
	var ended *member
	c.members = slices.DeleteFunc(c.members, func(m *member) bool {
		if !m.isHolding() && written && now.Sub(m.closedAt) > lastFlush {
			return true // the run goes on without it, so its end would say nothing
		}
		alive := m.check(s, now)
		if !alive && m.confirmed && (ended == nil || m.isWriter()) {
			ended = m
		}
		return !alive
	})
	lostWriter := ended != nil && ended.isWriter() && !c.hasWriter()
	lostLastOrphan := ended != nil && !hadWriter && len(c.members) == 0 && c.last == nil
	if lostWriter || lostLastOrphan {
		c.last = ended
		c.lastAlive = c.checkedAt
		c.endedAt = now
	}
	c.checkedAt = time.Now() // by the clock of processes' beginnings
}

// check reports whether the process is alive.
func (m *member) check(s *system, now time.Time) bool {
	const stateEvery = 5 * time.Second // reading it costs ten times as much
	holds := m.isHolding() && s.stillHolds(m.holder)
	if holds && m.confirmed && now.Sub(m.seenAt) < stateEvery {
		return true
	}
	p, alive := s.process(m.pid)
	if !alive || p.identity != m.identity {
		return false
	}
	m.suspended = p.suspended
	m.name = p.name
	m.confirmed = true
	m.seenAt = now
	if !holds && m.isHolding() {
		m.closedAt = now
	}
	return true
}

// enrol takes in what a search found.
func (c *crew) enrol(holders []holder, now time.Time) {
	c.unexplained = false
	var newcomers []*member
	for _, h := range holders {
		known := slices.IndexFunc(c.members, func(m *member) bool { return m.identity == h.identity })
		switch {
		case known >= 0:
			c.members[known].holder = h
			c.members[known].closedAt = time.Time{}
		case !h.isCommandOfShell(holders):
			newcomers = append(newcomers, &member{holder: h, isWorker: h.worksForOneOf(holders) || c.wasLeftBehind(h), seenAt: now})
		}
	}
	// A job's script holds the console's log, and may outlast the program that has the run's own files.
	if slices.ContainsFunc(newcomers, func(m *member) bool { return m.isWriter() && !m.isShell() }) {
		for _, m := range newcomers {
			m.isWorker = m.isWorker || m.isShell()
		}
	}
	c.members = append(c.members, newcomers...)
	slices.SortFunc(c.members, func(a, b *member) int { return cmp.Or(a.began.Compare(b.began), a.pid-b.pid) })
	if c.last != nil && c.hasWriter() {
		c.countRelay(now)
		c.last = nil
	}
}

// wasLeftBehind reports whether a process is a worker whose parent has ended.
// What a shell leaves behind is a program in its own right, unless it is another shell.
func (c *crew) wasLeftBehind(h holder) bool {
	overlapped := c.last != nil && h.began.Add(tick).Before(c.lastAlive)
	return h.isOrphan() || overlapped && (!c.last.isShell() || h.isShell())
}

func (c *crew) countRelay(now time.Time) {
	const soon, brief = time.Minute, 10 * time.Minute
	if now.Sub(c.endedAt) < soon && c.endedAt.Sub(c.last.began) < brief {
		c.relays++
	} else {
		c.relays = 0
	}
}

// verdict returns what may be said of the run's writer.
func (c *crew) verdict(now time.Time) model.Writer {
	const loop = 2 // relays that show a script which starts a process for each step
	if m := c.writer(); m != nil {
		return model.Writer{State: model.WriterAlive, PID: m.pid, Name: m.name, Began: m.began, Suspended: m.suspended}
	}
	switch {
	case c.last == nil || c.relays >= loop:
		return model.Writer{}
	case c.isChangingHands(now):
		return c.told
	}
	gone := model.Writer{State: model.WriterGone, PID: c.last.pid, Name: c.last.name, Began: c.last.began}
	for _, m := range c.members {
		if m.isHolding() && !m.isShell() {
			gone.Workers++
		}
	}
	return gone
}
