package ingest

import (
	"path/filepath"
	"slices"

	"evoscope/ingest/internal/source"
)

// addCompanions lets events on a source's companion files wake it.
func (s *Session) addCompanions(c *claim) {
	accompanied, ok := c.source.(source.Accompanied)
	if !ok || !s.options.Follow {
		return
	}
	folder := filepath.Dir(c.node.path)
	if c.node.real != "" { // its events come under its real path
		folder = filepath.Dir(c.node.real)
	}
	for _, name := range accompanied.Companions() {
		path := filepath.Join(folder, name)
		c.companions = append(c.companions, path)
		s.companions[path] = append(s.companions[path], c)
	}
}

func (s *Session) removeCompanions(c *claim) {
	for _, path := range c.companions {
		s.companions[path] = slices.DeleteFunc(s.companions[path], func(other *claim) bool { return other == c })
		if len(s.companions[path]) == 0 {
			delete(s.companions, path)
		}
	}
}
