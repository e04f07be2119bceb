package ingest

import (
	"cmp"
	"path/filepath"
	"slices"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
)

// job is the sources that may be records of one job.
type job struct {
	folder string
	claims []*claim
}

func (s *Session) joinJob(c *claim) {
	record, ok := c.source.(source.Copy)
	if !ok {
		return
	}
	folder := record.Standing().Job
	if folder == "" {
		return
	}
	if s.jobs[folder] == nil {
		s.jobs[folder] = &job{folder: folder}
	}
	c.job = s.jobs[folder]
	c.job.claims = append(c.job.claims, c)
}

// leaveJob has the job's other sources looked at again, since one may take this one's place.
func (s *Session) leaveJob(c *claim) {
	if c.job == nil {
		return
	}
	c.job.claims = slices.DeleteFunc(c.job.claims, func(other *claim) bool { return other == c })
	for _, other := range c.job.claims {
		s.schedule(other)
		// Its run is about to go, and with it all that has joined it.
		if other.joins != nil && other.joins.run == c.key && s.claims[c.key] == 1 {
			s.retract(other)
		}
	}
	if len(c.job.claims) == 0 {
		delete(s.jobs, c.job.folder)
	}
}

// chooseCopies decides which sources are read, in every job that has one due.
func (s *Session) chooseCopies() {
	seen := map[*job]bool{}
	for _, c := range s.due {
		if c.job == nil && c.node.claim == c { // a file may show its job only once it has some content
			s.joinJob(c)
		}
		if c.job != nil && !seen[c.job] && len(c.job.claims) > 0 {
			seen[c.job] = true
			s.chooseAmong(c.job.claims)
		}
	}
}

// chooseAgain does so once more where sources have joined another, whose reading may have shown that they cannot.
func (s *Session) chooseAgain(read []*claim) {
	isJoined := func(c *claim) bool { return c.joins != nil }
	seen := map[*job]bool{}
	for _, c := range read {
		if c.job == nil || seen[c.job] {
			continue
		}
		seen[c.job] = true
		if slices.ContainsFunc(c.job.claims, isJoined) {
			s.chooseAmong(c.job.claims)
		}
	}
}

func (s *Session) chooseAmong(claims []*claim) {
	standings := make([]source.Standing, len(claims))
	best, owned := 0, false
	for i, c := range claims {
		standings[i] = c.source.(source.Copy).Standing()
		owned = owned || standings[i].Owns
		order := cmp.Or(
			cmp.Compare(standings[i].Rank, standings[best].Rank),
			cmp.Compare(standings[i].Reach, standings[best].Reach),
			cmp.Compare(claims[best].node.path, c.node.path),
		)
		if order > 0 {
			best = i
		}
	}
	chosen := standings[best]
	isRead := func(i int) bool {
		return !owned || standings[i].Family == chosen.Family || chosen.Divided && standings[i].Adds
	}
	read := map[model.Key]bool{}
	for i, c := range claims {
		read[c.key] = read[c.key] || isRead(i) && !standings[i].Divided
	}
	for i, c := range claims {
		var joins *joining
		if !isRead(i) && adds(standings[i], chosen, standings) {
			joins = &joining{run: claims[best].key, family: standings[i].Family, split: standings[i].Split}
		}
		aside := !isRead(i) && joins == nil
		reason := ""
		if aside {
			reason = "a copy or side file of the job that is read from " + claims[best].nameInJob()
		}
		s.setSkipped(c.node, reason)
		if aside == c.aside && joins.equal(c.joins) {
			continue
		}
		if c.begun {
			filled := c.filledRun()
			s.retract(c)
			if !read[filled] {
				s.send(model.Batch{Run: filled, Gone: true})
			}
		}
		c.aside, c.joins = aside, joins
		if !aside {
			s.schedule(c)
		}
	}
}

// adds reports whether a source is read for what it adds to the best. Of successive copies, only the furthest is.
func adds(s, best source.Standing, all []source.Standing) bool {
	isFurther := func(other source.Standing) bool { return other.Rank == s.Rank && other.Reach > s.Reach }
	return s.Adds && !best.Complete && !slices.ContainsFunc(all, isFurther)
}

func (c *claim) nameInJob() string {
	name, err := filepath.Rel(c.job.folder, c.node.path)
	if err != nil {
		return c.node.path
	}
	return name
}

// joining says where a source's log goes, if it is not a run of its own.
type joining struct {
	run           model.Key
	family, split string
}

func (j *joining) equal(other *joining) bool {
	return j == other || j != nil && other != nil && *j == *other
}

func (c *claim) filledRun() model.Key {
	if c.joins != nil {
		return c.joins.run
	}
	return c.key
}

// sinkOf returns where a source's findings go. One that joins another's run sees its own log in the place of the run's.
func (s *Session) sinkOf(c *claim) tail.Sink {
	out := s.sink(c.filledRun())
	j, apply := c.joins, out.Apply
	if c.node.onlyRuns != nil { // the file's own run is not among them
		out.Apply = func(func(*model.Run)) {}
	}
	if j == nil {
		return out
	}
	out.Apply = func(change func(*model.Run)) {
		apply(func(r *model.Run) {
			main := r.Log
			r.Log = main.Other(j.family)
			change(r)
			main.SetOther(j.family, j.split, r.Log)
			r.Log = main
		})
	}
	return out
}

// retract takes back all that a source has said.
func (s *Session) retract(c *claim) {
	j := c.joins
	if j != nil && !c.begun {
		return
	}
	c.source.Retract(s.sinkOf(c))
	c.begun = false
	if j != nil { // any other files of its family are then read afresh
		s.sink(j.run).Apply(func(r *model.Run) { r.Log.SetOther(j.family, "", nil) })
	}
}

// setSkipped records why a file that looks like results is not read or, given "", that it is.
func (s *Session) setSkipped(n *node, reason string) {
	if reason != n.skipped {
		n.skipped = reason
		s.send(model.Batch{Apply: func(r *model.Run) { r.SetSkipped(n.path, reason) }})
	}
}
