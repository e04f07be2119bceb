package writers

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"evoscope/model"
)

// fileID is the same for a file by whatever path it is reached, as from inside a container.
type fileID struct{ device, inode uint64 }

func idOf(info os.FileInfo) fileID {
	stat := info.Sys().(*syscall.Stat_t)
	return fileID{stat.Dev, stat.Ino}
}

// runFile is one of a run's files.
type runFile struct {
	run  model.Key
	path string
}

// search is one pass over some processes.
type search struct {
	*system
	names    map[string]bool
	byID     func() map[fileID][]runFile
	examined map[int]bool
	known    map[int]process
	found    map[model.Key][]holder
}

// search returns the holders of each run's files, among all processes or only the newest.
func (s *system) search(files map[model.Key][]string, all bool) map[model.Key][]holder {
	const newest = 100
	pass := search{
		system:   s,
		names:    map[string]bool{},
		byID:     sync.OnceValue(func() map[fileID][]runFile { return indexByID(files) }),
		examined: map[int]bool{os.Getpid(): true},
		known:    map[int]process{},
		found:    map[model.Key][]holder{},
	}
	for _, paths := range files {
		for _, path := range paths {
			pass.names[filepath.Base(path)] = true
		}
	}
	pids := s.list()
	if !all {
		pids = pids[max(len(pids)-newest, 0):]
	}
	for _, pid := range pids {
		pass.examine(pid)
	}
	return pass.found
}

func indexByID(files map[model.Key][]string) map[fileID][]runFile {
	index := map[fileID][]runFile{}
	for run, paths := range files {
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				index[idOf(info)] = append(index[idOf(info)], runFile{run, path})
			}
		}
	}
	return index
}

// examine notes the runs that a process holds. If there are any, it may have them from an ancestor, so those come next.
func (s *search) examine(pid int) {
	if s.examined[pid] {
		return
	}
	s.examined[pid] = true
	open := slices.DeleteFunc(s.openFiles(pid, s.names), func(file openFile) bool { return s.byID()[idOf(file.info)] == nil })
	if len(open) == 0 {
		return
	}
	p, alive := s.process(pid)
	if !alive || p.isBystander() {
		return
	}
	ancestors := s.ancestorsOf(p)
	held := map[model.Key]holder{}
	for _, file := range open {
		if file.mayOnlyRead && file.info.ModTime().Before(p.began) {
			continue
		}
		for _, own := range s.byID()[idOf(file.info)] {
			held[own.run] = holder{p, ancestors, append(held[own.run].files, own.path), file.link, file.target}
		}
	}
	for run, h := range held {
		s.found[run] = append(s.found[run], h)
	}
	for _, ancestor := range ancestors {
		s.examine(ancestor.pid)
	}
}

func (s *search) ancestorsOf(p process) (ancestors []process) {
	const deepest = 64 // ids that are reused during the walk could make it loop
	for p.parent > 0 && len(ancestors) < deepest {
		parent, alive := s.known[p.parent]
		if !alive {
			parent, alive = s.process(p.parent)
		}
		if !alive {
			break
		}
		s.known[parent.pid] = parent
		ancestors = append(ancestors, parent)
		p = parent
	}
	return ancestors
}
