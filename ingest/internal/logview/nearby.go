package logview

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// IsConsole reports whether a file's name is one that what a job prints is saved under.
func IsConsole(name string) bool {
	name = strings.ToLower(name)
	switch extension := filepath.Ext(name); {
	case strings.HasPrefix(name, "debug"), strings.Contains(name, "tfevents"):
		return false
	case extension == ".log", extension == ".out":
		return true
	case extension == ".txt", extension == "":
		stem := strings.TrimSuffix(name, extension)
		return strings.HasSuffix(stem, "log") || slices.Contains([]string{"stdout", "output", "out", "console"}, stem)
	}
	return false
}

// Nearby returns the console of a run's file or folder, given the names in its folder, or "".
// That is the one named as the run is, or else the newest that is not named as some other file is.
func Nearby(folder string, names []string, run string) Console {
	own := stemOf(filepath.Base(run))
	var newest string
	var written time.Time
	for _, name := range names {
		path := filepath.Join(folder, name)
		if !IsConsole(name) || path == run {
			continue
		}
		isAnothers := slices.ContainsFunc(names, func(other string) bool { return stemOf(other) == stemOf(name) && holdsMetrics(other) })
		if isAnothers && stemOf(name) != own {
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil || !info.Mode().IsRegular():
		case stemOf(name) == own:
			return Console(path)
		case info.ModTime().After(written):
			newest, written = path, info.ModTime()
		}
	}
	return Console(newest)
}

func stemOf(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

func holdsMetrics(name string) bool {
	return slices.Contains([]string{".jsonl", ".ndjson", ".csv", ".tsv"}, filepath.Ext(name))
}
