package ingest

import (
	"iter"
	"path/filepath"
)

// searched is the real paths of the roots and of the symbolic links that are followed.
type searched struct {
	at    map[string]*node
	below map[string]int // for a folder, how many of them lie below it
}

func newSearched() searched { return searched{at: map[string]*node{}, below: map[string]int{}} }

func foldersAbove(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for parent := filepath.Dir(path); parent != path && yield(parent); parent = filepath.Dir(path) {
			path = parent
		}
	}
}

// overlaps reports whether a real path is, holds or lies in one that is searched.
func (s searched) overlaps(real string) bool {
	for folder := range foldersAbove(real) {
		if s.at[folder] != nil {
			return true
		}
	}
	return s.at[real] != nil || s.below[real] > 0
}

func (s searched) add(n *node) {
	s.at[n.real] = n
	for folder := range foldersAbove(n.real) {
		s.below[folder]++
	}
}

func (s searched) remove(n *node) {
	if s.at[n.real] != n {
		return
	}
	delete(s.at, n.real)
	for folder := range foldersAbove(n.real) {
		s.below[folder]--
		if s.below[folder] == 0 {
			delete(s.below, folder)
		}
	}
}
