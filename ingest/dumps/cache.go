package dumps

import (
	"io/fs"
	"os"
	"slices"
	"sync"
)

// cache keeps the last few files that can only be decoded whole. Users and searches go through their samples in turn.
type cache struct {
	mu      sync.Mutex
	entries []*cacheEntry // the latest first
}

type cacheEntry struct {
	path   string
	look   fs.FileInfo
	decode func() (any, error) // at most once
}

// cached returns what decode gave for a path, unless the file that it depends on has changed since.
func cached[T any](c *cache, path, dependsOn string, decode func() (T, error)) (decoded T, err error) {
	const kept = 10 // more than a search reads at once
	look, err := os.Stat(dependsOn)
	if err != nil {
		return decoded, err
	}
	c.mu.Lock()
	entry := &cacheEntry{path, look, sync.OnceValues(func() (any, error) { return decode() })}
	if i := slices.IndexFunc(c.entries, func(e *cacheEntry) bool { return e.path == path }); i >= 0 {
		if old := c.entries[i]; old.look.Size() == look.Size() && old.look.ModTime().Equal(look.ModTime()) {
			entry = old
		}
		c.entries = slices.Delete(c.entries, i, i+1)
	}
	c.entries = slices.Insert(c.entries[:min(len(c.entries), kept-1)], 0, entry)
	c.mu.Unlock()
	value, err := entry.decode()
	decoded, _ = value.(T) // a path is always decoded the same way
	return decoded, err
}
