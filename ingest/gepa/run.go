package gepa

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// run follows the files of one folder together, since no one of them tells all.
type run struct {
	mu      sync.Mutex
	members int
	reader  *member // the one that reads for all

	state, candidates, trace, page, summary wholeFile
	log                                     *log

	journal *lineage.Source
	sent    []*lineage.Source // of the facts that the model has

	// An exception that has just been logged is withheld until a run that goes on would have saved its state.
	doubtsUntil time.Time
	withheld    bool
}

const timeToSave = 5 * time.Second

func newRunOfState(path string) *run {
	return &run{
		state:   wholeFile{path: path, decode: decodeState},
		log:     &log{},
		journal: &lineage.Source{Path: path, Origin: lineage.FromLog},
	}
}

func newRun(dir string) *run {
	r := newRunOfState(filepath.Join(dir, stateName))
	r.candidates = wholeFile{path: filepath.Join(dir, candidatesName), decode: decodeList}
	r.trace = wholeFile{path: filepath.Join(dir, traceName), decode: decodeList}
	r.page = wholeFile{path: filepath.Join(dir, pageName), decode: decodePage}
	if home := homeOf(dir); home != dir {
		r.summary = wholeFile{path: filepath.Join(home, summaryName), decode: tail.ReadJSON}
	}
	r.log.file = tail.NewFile(filepath.Join(dir, logName))
	r.journal.Path = dir
	return r
}

// member is a claimed file or folder of a run.
type member struct {
	run    *run
	joined bool
}

// Companions implements source.Accompanied.
func (*member) Companions() []string {
	return []string{stateName, candidatesName, traceName, pageName, logName}
}

func (m *member) Read(ctx context.Context, out tail.Sink) bool {
	r := m.run
	r.mu.Lock()
	defer r.mu.Unlock()
	if !m.joined {
		m.joined = true
		r.members++
	}
	if r.reader == nil {
		r.reader = m
	}
	return r.reader == m && r.refresh(ctx, out)
}

func (m *member) Retract(out tail.Sink) {
	r := m.run
	r.mu.Lock()
	defer r.mu.Unlock()
	if !m.joined {
		return
	}
	m.joined = false
	r.members--
	if r.reader == m {
		r.reader = nil
	}
	if r.members > 0 {
		r.refresh(context.Background(), out)
		return
	}
	for _, file := range r.wholeFiles() {
		file.forget()
	}
	r.log.forget(out)
	r.publish(out)
	r.sent = nil
}

func (r *run) wholeFiles() []*wholeFile {
	return []*wholeFile{&r.state, &r.candidates, &r.trace, &r.page, &r.summary}
}

func (r *run) hasWholeState() bool {
	return r.state.value.Kind == jsontree.Object && r.state.warning == nil
}

// refresh reads what has changed, and reports whether anything had.
func (r *run) refresh(ctx context.Context, out tail.Sink) bool {
	changed := r.state.refresh()
	changed = r.page.refresh() || changed
	changed = r.summary.refresh() || changed
	for _, repeat := range []*wholeFile{&r.candidates, &r.trace} {
		if r.hasWholeState() {
			repeat.forget()
		} else {
			changed = repeat.refresh() || changed
		}
	}
	before := r.log.version
	grew := r.log.refresh(ctx, out)
	if r.log.version != before && r.sent != nil {
		r.doubtsUntil = time.Now().Add(timeToSave)
	}
	doubtHasPassed := r.withheld && time.Now().After(r.doubtsUntil)
	if changed || r.log.version != before || r.sent == nil || doubtHasPassed {
		r.publish(out)
	}
	return changed || grew
}

// publish replaces all that was said before. A run has few candidates, and each file is written whole.
func (r *run) publish(out tail.Sink) {
	h := newHistory(r.state.value, r.candidates.value, r.trace.value, r.page.value, r.log)
	store := &store{history: h, log: r.log.file}
	told := store.tell(r.state.path, r.journal)
	r.withheld = told.journal.Ending.Kind == lineage.Aborted && time.Now().Before(r.doubtsUntil)
	if r.withheld {
		told.journal.Ending = lineage.Ending{}
	}
	addSummary(&told.journal, r.summary.value)
	outdated, journal := r.sent, r.journal
	r.sent = told.sources
	var files []wholeFile
	for _, file := range r.wholeFiles() {
		files = append(files, *file)
		if file == &r.page && r.hasWholeState() {
			files[len(files)-1].warning = nil // it is rewritten in place, and nothing is lost without it
		}
	}
	out.Apply(func(run *model.Run) {
		// The new facts come first, so that programs keep their identity.
		run.Lineage.Add(told.facts)
		for _, source := range append(outdated, journal) {
			run.Lineage.Forget(source)
		}
		if len(told.facts) > 0 {
			run.Lineage.Log(journal, told.journal)
			run.Lineage.Add(told.rounded)
		}
		for _, file := range files {
			run.SetFileState(file.path, file.warning)
			run.Touch(file.written)
		}
	})
}
