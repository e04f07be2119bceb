package saved

import "time"

// relistAfter is how long a checkpoint goes unlisted while nothing shows that it has changed.
const relistAfter = 30 * time.Second

// listing is what a checkpoint's programs looked like when they were last listed. A file that is
// edited in place changes no folder, and these folders are too many to watch, so they are listed again now and then.
type listing struct {
	at     time.Time
	count  int
	newest time.Time // by the file system's clock, which may not be ours
}

// isStale reports whether it is time to list a checkpoint of this folder again. A very large run waits longer, to stay idle.
func (r *Folder) isStale(l listing) bool {
	const restPerFile = time.Millisecond
	r.mu.Lock()
	files := len(r.folders) * l.count
	r.mu.Unlock()
	return time.Since(l.at) > max(relistAfter, time.Duration(files)*restPerFile)
}

// forgetEdited has the files read again that were written since the last listing, which it updates. While
// files are still being added, a new one is most likely a copy, and its name and size are left to tell.
func (c *checkpoint) forgetEdited(l *listing, files []programFile, written []time.Time) {
	const settled = 5 * time.Second
	before := *l
	*l = listing{at: time.Now(), count: len(files), newest: before.newest}
	if len(files) == before.count && time.Since(before.at) < settled {
		return // the last file is being finished, or else the next listing will see the edit
	}
	for i, file := range files {
		if written[i].After(l.newest) {
			l.newest = written[i]
		}
		if len(files) == before.count && written[i].After(before.newest) {
			state, unlock := c.lock(file)
			state.read = false
			unlock()
		}
	}
}
