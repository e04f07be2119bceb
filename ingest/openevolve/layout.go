package openevolve

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
)

func isDir(path ...string) bool {
	info, err := os.Stat(filepath.Join(path...))
	return err == nil && info.IsDir()
}

func looksLikeRun(dir string) bool {
	traces, _ := filepath.Glob(filepath.Join(escapeGlob(dir), "*_trace.*")) // the pattern is well formed
	logs, _ := filepath.Glob(filepath.Join(escapeGlob(dir), "*", "openevolve*.log*"))
	return isDir(dir, "checkpoints") || len(traces)+len(logs) > 0
}

func escapeGlob(path string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
}

// runAround returns the output folder that a checkpoint is part of.
func runAround(checkpoint string) string {
	parent := source.Parent(checkpoint)
	switch name := source.BaseName(checkpoint); {
	case source.BaseName(parent) == "checkpoints":
		return source.Parent(parent)
	case name == "db" || numberedName.MatchString(name) || looksLikeRun(parent):
		return parent
	}
	return checkpoint
}

// mayBeFinalBest tells the folder in which a run leaves its best from a checkpoint,
// which has the same file, and in a copy may have it before its programs.
func mayBeFinalBest(dir string) bool {
	return !numberedName.MatchString(source.BaseName(dir)) && !isDir(dir, "programs")
}

func (*producer) Enclosing(dir string) string {
	if source.BaseName(dir) == "programs" && holdsPrograms(dir) {
		dir = source.Parent(dir)
	}
	parent := source.Parent(dir)
	switch name := source.BaseName(dir); {
	case holdsPrograms(filepath.Join(dir, "programs")):
		// A checkpoint copied somewhere by itself must not open everything around it.
		if source.BaseName(parent) == "checkpoints" || looksLikeRun(parent) {
			return runAround(dir)
		}
		return dir
	case name == "checkpoints":
		entries, _ := os.ReadDir(dir) // if it cannot be listed, it is not known to be part of a run
		if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return isDir(dir, e.Name(), "programs") }) {
			return parent
		}
	case name == "logs":
		if logs, _ := filepath.Glob(filepath.Join(escapeGlob(dir), "openevolve*")); len(logs) > 0 {
			return parent
		}
	case name == "best" && mayBeFinalBest(dir) && looksLikeRun(parent):
		return parent
	}
	return ""
}

// holdsPrograms looks at a few files of a folder.
func holdsPrograms(dir string) bool {
	const enough = 8
	folder, err := tail.Open(dir)
	if err != nil {
		return false
	}
	defer folder.Close()
	for tried := 0; tried < enough; {
		entries, err := folder.ReadDir(enough)
		for _, entry := range entries {
			if !strings.HasSuffix(entry.Name(), ".json") {
				continue
			}
			tried++
			records := tail.NewFile(filepath.Join(dir, entry.Name())).Head().Records
			if len(records) > 0 && (records[0].Has("id") || records[0].Has("code")) {
				return true
			}
		}
		if err != nil {
			break
		}
	}
	return false
}
