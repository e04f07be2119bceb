package tail

import (
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

// Sentinel notices whether one file is read, under any of its names. Producers read side files
// as they please, some only when a text is asked for, so no list of them could be trusted.
type Sentinel struct {
	file fs.FileInfo
	read atomic.Bool
}

var sentinels struct {
	sync.RWMutex
	list []*Sentinel
}

// NewSentinel watches a file until Close.
func NewSentinel(file fs.FileInfo) *Sentinel {
	s := &Sentinel{file: file}
	sentinels.Lock()
	defer sentinels.Unlock()
	sentinels.list = append(sentinels.list, s)
	return s
}

// WasRead reports whether the file has been read. Sampling its Head does not count.
func (s *Sentinel) WasRead() bool { return s.read.Load() }

// Close ends the watch.
func (s *Sentinel) Close() {
	sentinels.Lock()
	defer sentinels.Unlock()
	sentinels.list = slices.DeleteFunc(sentinels.list, func(other *Sentinel) bool { return other == s })
}

func anySentinel() bool {
	sentinels.RLock()
	defer sentinels.RUnlock()
	return len(sentinels.list) > 0
}

func noteRead(file fs.FileInfo) {
	sentinels.RLock()
	defer sentinels.RUnlock()
	for _, s := range sentinels.list {
		if os.SameFile(s.file, file) {
			s.read.Store(true)
		}
	}
}
