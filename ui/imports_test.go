package ui

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// mayImport gives the other top-level packages that each may use.
var mayImport = map[string][]string{
	"main.go": {"ui"},
	"ui":      {"ingest", "model", "charts", "keymap"},
	"ingest":  {"model"},
	"model":   {},
	"charts":  {},
	"keymap":  {},
}

func TestImportsPointOneWay(t *testing.T) {
	files := 0
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != ".." && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		files++
		top := strings.Split(filepath.ToSlash(path), "/")[1]
		allowed, known := mayImport[top]
		if !known {
			t.Errorf("%s is outside the packages", path)
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			if parts := strings.Split(imported, "/"); parts[0] == "evoscope" && parts[1] != top && !slices.Contains(allowed, parts[1]) {
				t.Errorf("%s imports %s", path, imported)
			}
			if top == "model" && (imported == "os" || strings.Contains(imported, "charmbracelet")) {
				t.Errorf("%s imports %s, but the model has no files and no terminal", path, imported)
			}
		}
		return nil
	})
	if err != nil || files < 100 {
		t.Fatalf("looked at %d files: %v", files, err)
	}
}
