package logview

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// isConsole reports whether a file's name is one that what a job prints is saved under.
func isConsole(name string) bool {
	name = strings.ToLower(name)
	switch extension := filepath.Ext(name); {
	case name[0] == '.', strings.HasPrefix(name, "debug"), strings.Contains(name, "tfevents"), stemOf(name) == "changelog":
		return false
	case extension == ".log", extension == ".out":
		return true
	case extension == ".txt", extension == "":
		return strings.HasSuffix(stemOf(name), "log") || slices.Contains([]string{"stdout", "output", "out", "console"}, stemOf(name))
	}
	return false
}

// Consoles are those in one folder.
type Consoles struct {
	byStem map[string]string
	// loose are those that are not named as some file of metrics is, the newest first.
	loose []string
}

// ConsolesIn lists a folder.
func ConsolesIn(folder string) Consoles {
	entries, _ := os.ReadDir(folder) // one that cannot be listed has none
	ofMetrics := map[string]bool{}
	for _, entry := range entries {
		if slices.Contains([]string{".jsonl", ".ndjson", ".csv", ".tsv"}, filepath.Ext(entry.Name())) {
			ofMetrics[stemOf(entry.Name())] = true
		}
	}
	found := Consoles{byStem: map[string]string{}}
	written := map[string]time.Time{}
	for _, entry := range entries {
		if !isConsole(entry.Name()) {
			continue
		}
		path, stem := filepath.Join(folder, entry.Name()), stemOf(entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			found.byStem[stem], written[path] = path, info.ModTime()
			if !ofMetrics[stem] {
				found.loose = append(found.loose, path)
			}
		}
	}
	slices.SortStableFunc(found.loose, func(a, b string) int { return written[b].Compare(written[a]) })
	return found
}

// Of returns the console that is named as a run's file is, or else the newest that is no other's, or "".
// isRun tells the files that are read as runs themselves.
func (c Consoles) Of(run string, isRun func(path string) bool) Console {
	if named := c.byStem[stemOf(filepath.Base(run))]; named != "" && !isRun(named) {
		return Console(named)
	}
	if i := slices.IndexFunc(c.loose, func(path string) bool { return !isRun(path) }); i >= 0 {
		return Console(c.loose[i])
	}
	return ""
}

func stemOf(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
