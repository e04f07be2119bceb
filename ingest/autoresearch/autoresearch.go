// Package autoresearch reads agent loops: a coding agent edits a program in a git repository, keeps
// what measures better, and notes each try in a table or a JSON log. The rows give the lineage, and
// git gives the code.
package autoresearch

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/lineage"
)

const (
	kind model.Kind = "autoresearch"
	// hiddenFolder is where pi-autoresearch keeps its log, its prompt and its harness.
	hiddenFolder = ".auto"
)

// usualLogs are where a loop's folder has its log. The first speaks for a folder that has several.
var usualLogs = []string{filepath.Join(hiddenFolder, "log.jsonl"), "autoresearch.jsonl", "results.tsv", "autoresearch-results.tsv"}

// New returns the producer.
func New() source.Producer { return &producer{missedAt: map[string]time.Time{}} }

// producer has, for each loop's folder, when its log was found gone, or zero while it is there.
type producer struct{ missedAt map[string]time.Time }

func (*producer) Describe() *model.Producer {
	return &model.Producer{
		Kind:     kind,
		Part:     model.LineagePart,
		Title:    "agent loops",
		Rules:    lineage.Rules{NotesOnly: true, OpensStart: func(*lineage.Program) bool { return true }},
		Gridless: true,
		Advise:   advise,
		Remedies: remedies,
		RunName: func(parent, name string) string {
			if slices.Contains(usualLogs, name) {
				return parent
			}
			return name
		},
	}
}

func advise(gap model.Gap) string {
	switch gap.Part {
	case "code":
		if gap.Written&inGit == 0 {
			return "Code comes from git, and no repository around the log has the loop's commits."
		}
		return "This row has no commit of its own in the repository. A discard may never have been committed; " +
			"one that was reset away is in no clone, and goes when git prunes it."
	case "prompt":
		return "The agent's standing instructions would be in program.md or prompt.md, beside the log."
	case "system", "response":
		return "A loop does not log the agent's conversation. The row's description is its reason."
	}
	return ""
}

func remedies(*model.Run) model.Remedies {
	return model.Remedies{
		Failing: "add what the crashes share to the agent's instructions, and have it try a short run first",
		Plateau: "give the agent new directions in its instructions, with what has been tried",
	}
}

// Claim takes a loop's whole folder, so that its source tree is not searched. A log with no rows yet hides nothing.
func (p *producer) Claim(e *source.Entry) (model.Key, source.Source) {
	if e.IsDir {
		return p.claimFolder(e)
	}
	mayBeLog := e.Named() || filepath.Ext(e.Path) == ".tsv" || isLogName(e.Name())
	if !mayBeLog {
		return model.Key{}, nil
	}
	if isLoop, _ := recognise(e.Name(), e.Head()); !isLoop {
		return model.Key{}, nil
	}
	e.Undecided = true
	path, dir := e.Path, filepath.Dir(e.Path)
	if log := logIn(dir); log == e.Path || log == "" && slices.Contains(usualLogs, e.Name()) {
		path = e.Within(dir) // the folder is claimed next, as the same run
	}
	return model.Key{Path: path, Kind: kind}, newReader(e.File)
}

func (p *producer) claimFolder(e *source.Entry) (model.Key, source.Source) {
	const rewriting = 2 * time.Second // for which a log may be gone, as in a git reset
	if logIn(e.Path) != "" {
		p.missedAt[e.Path] = time.Time{}
	} else if since, wasLoop := p.missedAt[e.Path]; wasLoop && since.IsZero() {
		p.missedAt[e.Path] = time.Now()
	} else if time.Since(since) > rewriting {
		delete(p.missedAt, e.Path)
		return model.Key{}, nil
	}
	e.Undecided = true
	return model.Key{Path: e.Path, Kind: kind}, &folder{path: e.Path}
}

func isLogName(name string) bool {
	return strings.HasSuffix(name, ".jsonl") && (name == "log.jsonl" || strings.Contains(name, "autoresearch"))
}

// Enclosing opens the loop for its hidden folder.
func (*producer) Enclosing(dir string) string {
	if parent := source.Parent(dir); source.BaseName(dir) == hiddenFolder && logIn(parent) != "" {
		return parent
	}
	return ""
}

// logIn returns the log that makes a folder a loop's, or "".
func logIn(dir string) string {
	for _, name := range usualLogs {
		path := filepath.Join(dir, name)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if isLoop, hasBegun := recognise(name, tail.NewFile(path).Head()); isLoop && hasBegun {
			return path
		}
	}
	return ""
}

// recognise takes a table that has no rows yet, but not one whose statuses are of something else.
func recognise(name string, head *tail.Head) (isLoop, hasBegun bool) {
	if len(head.Records) > 0 {
		return slices.ContainsFunc(head.Records, func(record tail.Outline) bool {
			return record.Has("type", "metricName") || record.Has("commit", "metric", "status", "description")
		}), true
	}
	log := parseTable(head.Text)
	if len(log.starts) == 0 || !log.namesCommits && !strings.Contains(name, "autoresearch") {
		return false, false
	}
	rows, known, usual := log.starts[0].rows, 0, 0
	for _, r := range rows {
		if r.verdict != undecided {
			known++
		}
		if usualStatus.MatchString(r.status) {
			usual++
		}
	}
	onlyCrashes := !slices.ContainsFunc(rows, func(r row) bool { return r.status != "crash" })
	return onlyCrashes || usual > 0 && 2*known >= len(rows), len(rows) > 0
}

// usualStatus matches the words that tell a loop from a table of tests, which may also fail or crash.
var usualStatus = regexp.MustCompile(`(?i)^(keep|kept|discard|baseline$)`)
