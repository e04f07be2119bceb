package tables

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"sync"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

// episodes joins the monitor files of a job's parallel environments in order of time.
// An episode's step is the total length of all up to it.
type episodes struct {
	name   string
	beside *training.Beside

	mu       sync.Mutex
	monitors []*monitor // in order of path
	stale    bool       // the log must be made again
	step     float64
	latest   float64 // when the last episode in the log ended
}

// monitor is the source for one environment's file.
type monitor struct {
	*training.Beside
	run      *episodes
	file     *tableFile
	standing source.Standing
	episodes []episode
	sent     int
}

type episode struct {
	ended, length float64
	span          curves.Span
	cells         []curves.Cell
}

func (p *producer) claimMonitor(e *source.Entry) (model.Key, source.Source) {
	folder := filepath.Dir(e.Path)
	path := folder
	m := &monitor{standing: source.Standing{Job: folder, Family: "monitor", Rank: training.RankEpisodes}}
	if e.Named() {
		path, m.standing = e.Path, source.Standing{}
	}
	if p.monitors[path] == nil {
		p.monitors[path] = &episodes{name: source.BaseName(folder), beside: training.NewBeside(training.FolderOf(e.File))}
	}
	m.run = p.monitors[path]
	m.Beside = m.run.beside
	m.file = &tableFile{File: e.File, options: p.options, receiver: m}
	return model.Key{Path: path, Kind: training.Kind}, m
}

func (m *monitor) Standing() source.Standing { return m.standing }

func (m *monitor) Read(ctx context.Context, out tail.Sink) bool {
	run := m.run
	run.mu.Lock()
	defer run.mu.Unlock()
	at, joined := slices.BinarySearchFunc(run.monitors, m, func(a, b *monitor) int { return cmp.Compare(a.file.Path, b.file.Path) })
	if !joined {
		run.monitors = slices.Insert(run.monitors, at, m)
		run.stale = true
	}
	changed := false
	for _, each := range run.monitors { // all, so that new episodes seldom come out of order
		changed = each.file.read(ctx, out) || changed
	}
	run.send(out)
	run.beside.ReadSettings(out)
	return changed
}

func (m *monitor) Retract(out tail.Sink) {
	m.run.mu.Lock()
	defer m.run.mu.Unlock()
	m.run.monitors = slices.DeleteFunc(m.run.monitors, func(other *monitor) bool { return other == m })
	m.file.Rewind(out, m.file)
	m.ForgetSettings()
}

func (m *monitor) forget(tail.Sink) {
	m.episodes, m.sent = nil, 0
	m.run.stale = true
}

func (m *monitor) receive(out tail.Sink, b *block, firstLine int) {
	out.Apply(b.place(m.file.Path, firstLine))
	lengthKey, timeKey := int32(b.index("l")), int32(b.index("t"))
	from := int32(0)
	for _, w := range b.chunk.Writes {
		e := episode{span: w.Span, cells: b.chunk.Cells[from:w.CellsEnd], ended: b.monitorStart, length: 1}
		from = w.CellsEnd
		for _, cell := range e.cells {
			switch {
			case cell.Kind != curves.Number || !(cell.Value > 0 && cell.Value < 1<<32):
			case cell.Key == lengthKey:
				e.length = cell.Value
			case cell.Key == timeKey:
				e.ended += cell.Value
			}
		}
		m.episodes = append(m.episodes, e)
	}
}

// send adds the new episodes to the log, or makes it again if one ended before the last that it has.
func (run *episodes) send(out tail.Sink) {
	for _, m := range run.monitors {
		run.stale = run.stale || slices.ContainsFunc(m.episodes[m.sent:], func(e episode) bool { return e.ended <= run.latest })
	}
	if run.stale {
		run.restart(out)
	}
	var fresh []episode
	chunk := curves.NewChunk()
	firstKeys := make([]int32, len(run.monitors))
	for part, m := range run.monitors {
		firstKeys[part] = int32(len(chunk.Keys))
		for _, e := range m.episodes[m.sent:] {
			e.span.Part = int32(part)
			fresh = append(fresh, e)
		}
		if m.sent < len(m.episodes) {
			for _, c := range m.file.layout.columns {
				chunk.Keys = append(chunk.Keys, curves.Key{Parent: -1, Name: c.name})
			}
		}
		m.sent = len(m.episodes)
	}
	if len(fresh) == 0 {
		return
	}
	if len(run.monitors) > 1 { // one file keeps its own order, even if it was appended to by another launch
		slices.SortStableFunc(fresh, func(a, b episode) int { return cmp.Compare(a.ended, b.ended) })
	}
	for _, e := range fresh {
		for _, cell := range e.cells {
			cell.Key += firstKeys[e.span.Part]
			chunk.Cells = append(chunk.Cells, cell)
		}
		run.step += e.length
		run.latest = e.ended
		chunk.Writes = append(chunk.Writes, curves.Write{Step: run.step, Span: e.span, CellsEnd: int32(len(chunk.Cells))})
	}
	path := run.monitors[0].file.Path
	out.Apply(func(r *model.Run) {
		for i, w := range chunk.Writes {
			r.Log.SetWallTime(w.Step, fresh[i].ended)
		}
		training.Add(r, chunk, path)
	})
}

func (run *episodes) restart(out tail.Sink) {
	run.stale = false
	run.step, run.latest = 0, 0
	var files monitorStore
	empty := &curves.Log{StepKey: "timesteps", Name: run.name}
	for _, m := range run.monitors {
		m.sent = 0
		files = append(files, store{file: m.file.File, layout: m.file.layout})
		if m.file.layout != nil {
			empty.Configure(curves.InRecords, m.file.layout.settings)
		}
	}
	empty.Store = files
	training.Replace(out, empty)
}

// monitorStore has a file for each Part.
type monitorStore []store

func (files monitorStore) Load(spans []curves.Span) ([]jsontree.Value, error) {
	rows := make([]jsontree.Value, len(spans))
	for i, span := range spans {
		row, err := loadRows(files[span.Part].file, files[span.Part].layout, spans[i:i+1])
		if err != nil {
			return nil, err
		}
		rows[i] = row[0]
	}
	return rows, nil
}
