// Package saved reads the programs that OpenEvolve and its relatives save in an output
// folder: each checkpoint's population, and the copy of the best.
package saved

import (
	"sync"

	"evoscope/ingest/internal/fields"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// Dialect is how a framework's files differ from the others'.
type Dialect struct {
	// CodeKey names the field that holds a program's code.
	CodeKey string
	// IslandsFile, if set, is a checkpoint's file that says where programs live, since they do not.
	IslandsFile string
	// Quoted, if set, finds the parent's code in a prompt that is not OpenEvolve's.
	Quoted func(prompt string) (code, language string, found bool)
	// Extras are further keys, of a program or of its metadata, that Amend is given in one object.
	Extras []string
	// Amend, if set, completes each fact. template is the name of its prompt. Several goroutines call it.
	Amend func(f *lineage.Fact, template string, extras jsontree.Value)
}

// Folder is what the sources of one output folder share.
type Folder struct {
	Fields fields.Table

	path    string
	dialect Dialect

	mu      sync.Mutex
	folders []string // every programs folder, since each repeats the population
	files   map[programFile]*fileState
}

// NewFolder starts on an output folder.
func NewFolder(path string, dialect Dialect) *Folder {
	return &Folder{path: path, dialect: dialect, files: map[programFile]*fileState{}}
}
