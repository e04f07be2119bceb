package tensorboard

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

// run joins event files into one log. What a resume abandons depends on their order, so
// when a file goes, or comes or grows out of turn, the log is made again from the others.
type run struct {
	mu     sync.Mutex
	name   string
	folder *training.Folder
	files  []*eventFile // in order of name
	store  *store       // nil if the log must be made again
	order  order
	// countsOn says that some tags start again while others go on, so that theirs are counted on.
	countsOn bool
}

// join adds a file, in the place of any earlier one with its path.
func (r *run) join(f *eventFile) {
	at, found := slices.BinarySearchFunc(r.files, f, func(a, b *eventFile) int {
		return cmp.Or(cmp.Compare(filepath.Base(a.file.Path), filepath.Base(b.file.Path)), cmp.Compare(a.file.Path, b.file.Path))
	})
	switch {
	case found && r.files[at] == f:
	case found:
		r.files[at] = f
		r.store = nil
	case at == len(r.files) && r.store != nil:
		r.files = append(r.files, f)
		r.store.mu.Lock()
		r.store.files = append(r.store.files, f)
		r.store.mu.Unlock()
	default:
		r.files = slices.Insert(r.files, at, f)
		r.store = nil
	}
}

// read brings one file up to date, and before it any that have never been read.
func (r *run) read(ctx context.Context, out tail.Sink, wanted *eventFile) (changed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.join(wanted)
	const tries = 4 // a file that keeps being rewritten waits for the next look
	for range tries {
		if r.store == nil {
			r.restart(out)
		}
		for i, f := range r.files {
			if r.store != nil && (f == wanted || !f.begun) {
				f.begun = true
				changed = f.file.ReadFramed(ctx, out, framing{f, int32(i), r.countsOn}) || changed
			}
		}
		if r.store != nil {
			break
		}
	}
	r.folder.ReadBeside(out, changed)
	return changed
}

func (r *run) restart(out tail.Sink) {
	for _, f := range r.files {
		f.begun, f.counts = false, counts{}
		f.file.Rewind(out, framing{eventFile: f})
	}
	r.store, r.order = &store{files: slices.Clone(r.files)}, order{}
	const flushSeconds = 120 // the writers' default
	log := &curves.Log{StepKey: "step", Name: r.name, Repeats: curves.ResumedByKey, Store: r.store, HeldBack: flushSeconds * time.Second}
	if r.countsOn {
		log.Reading = "some tags count their steps afresh while others go on, and are counted on"
	}
	log.Describe("train/train_runtime", curves.Meta{Closes: true}) // Hugging Face's
	log.Describe("ray/tune/done", curves.Meta{Closes: true})
	training.Replace(out, log)
}

// leave takes a file out. The session then reads the job's other files, which makes the log again.
func (r *run) leave(out tail.Sink, f *eventFile) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.files = slices.DeleteFunc(r.files, func(other *eventFile) bool { return other == f })
	f.file.Rewind(out, framing{eventFile: f})
	r.folder.ForgetBeside()
}

// framing is one file as package tail sees it.
type framing struct {
	*eventFile
	part     int32
	countsOn bool
}

func (f framing) Retract(tail.Sink) { f.run.store = nil }

func (framing) Cut(data []byte, _ int64, atEnd bool) (int, string) { return cutRecords(data, atEnd) }

func (f framing) Parse(data []byte, offset int64) (int, func(tail.Sink, int)) {
	b := parseBlock(data, offset, f.naming, f.countsOn)
	return b.records, func(out tail.Sink, firstLine int) { f.send(out, b, firstLine) }
}

func (f framing) send(out tail.Sink, b *block, firstLine int) {
	for i := range b.chunk.Writes {
		span := &b.chunk.Writes[i].Span
		span.Line += int32(firstLine)
		span.Part = f.part
	}
	if f.run.store == nil || !f.run.order.admits(b.chunk, f.part) {
		f.run.store = nil
		return
	}
	if hasCounter := f.counts.follow(b.chunk, f.countsOn); hasCounter && !f.countsOn {
		f.run.store, f.run.countsOn = nil, true
		return
	}
	path := f.file.Path
	out.Apply(func(r *model.Run) {
		for _, p := range b.problems {
			r.Warn(model.Warning{File: path, Line: firstLine + p.line, Message: p.err.Error()})
		}
		training.Add(r, b.chunk, path) // first, so that a start that it ends keeps its own settings
		for _, settings := range b.settings {
			known := r.Log.Settings(curves.InRecords)
			known.Kind = jsontree.Object
			r.Log.Configure(curves.InRecords, known.Merge(settings))
			if planned := settings.Get("max_steps").Float(); planned > 0 && planned < training.MaxStep {
				r.Log.PlannedStep = planned
			}
		}
	})
}
