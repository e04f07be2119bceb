package ingest

import (
	"cmp"
	"path/filepath"
	"slices"

	"evoscope/ingest/internal/source"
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
	}
	if len(c.job.claims) == 0 {
		delete(s.jobs, c.job.folder)
	}
}

// chooseCopies decides which sources are read, in every job that has one due.
func (s *Session) chooseCopies() {
	seen := map[*job]bool{}
	for _, c := range s.due {
		if c.job != nil && !seen[c.job] && len(c.job.claims) > 0 {
			seen[c.job] = true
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
	read := map[model.Key]bool{}
	var setAside []*claim
	for i, c := range claims {
		if owned && standings[i].Family != standings[best].Family {
			setAside = append(setAside, c)
			continue
		}
		read[c.key] = true
		if c.aside {
			c.aside = false
			s.setSkipped(c.node, "")
			s.schedule(c)
		}
	}
	name, err := filepath.Rel(claims[best].job.folder, claims[best].node.path)
	if err != nil {
		name = claims[best].node.path
	}
	for _, c := range setAside {
		s.setSkipped(c.node, "a copy or side file of the job that is read from "+name)
		if !c.aside && c.begun {
			c.source.Retract(s.sink(c.key))
			if !read[c.key] {
				s.send(model.Batch{Run: c.key, Gone: true})
			}
		}
		c.aside, c.begun = true, false
	}
}

// setSkipped records why a file that looks like results is not read or, given "", that it is.
func (s *Session) setSkipped(n *node, reason string) {
	if reason != n.skipped {
		n.skipped = reason
		s.send(model.Batch{Apply: func(r *model.Run) { r.SetSkipped(n.path, reason) }})
	}
}
