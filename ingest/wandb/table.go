package wandb

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/rollouts"
)

// loggedTable is a table of prompts and completions, and the store of their text.
type loggedTable struct {
	file    *tail.File
	names   []string
	columns []columns
	source  rollouts.Source
	samples []rollouts.Sample
	step    float64 // at which it was logged
}

var (
	errOutside = errors.New("a table's path leads out of the run's files, and was not followed")
	heldOutKey = regexp.MustCompile(`(?i)(^|[/_. ])(val|valid|validation|eval|evaluation|test)($|[/_. ])`)
)

// addTables reads the tables that the last row points to.
func (l *launch) addTables(b *batch, w curves.Write) {
	for _, pointer := range b.pointers {
		path, err := confined(l.files, pointer.Get("path").Text)
		if err == nil {
			err = l.addTable(b, path, pointer.Key, w.Step)
		}
		// People often publish or copy a run without its media.
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			b.warnings = append(b.warnings, model.Warning{File: b.file.Path, Line: int(w.Span.Line), Message: err.Error(), Severity: model.Odd})
		}
	}
}

// confined returns a path that the log gave, if it and any links on it stay inside a folder.
func confined(folder, path string) (string, error) {
	path = filepath.FromSlash(strings.ReplaceAll(path, `\`, "/"))
	if folder == "" {
		return "", fs.ErrNotExist
	}
	if !filepath.IsLocal(path) {
		return "", errOutside
	}
	path = filepath.Join(folder, path)
	realFolder, folderErr := filepath.EvalSymlinks(folder)
	realPath, err := filepath.EvalSymlinks(path)
	if err == nil && (folderErr != nil || !source.Contains(realFolder, realPath)) {
		return "", errOutside
	}
	return path, err
}

func (l *launch) addTable(b *batch, path, key string, step float64) error {
	data, err := tail.ReadWhole(path, nil)
	if err != nil {
		return err
	}
	t := &loggedTable{file: tail.NewFile(path), step: step}
	t.source = rollouts.Source{Path: path, Store: t, Secondary: true}
	sums, steps, err := t.parse(data)
	if err != nil {
		return fmt.Errorf("the table %s cannot be read: %w", filepath.Base(path), err)
	}
	if len(t.samples) == 0 {
		return nil
	}
	// Some trainers log the whole table again, with new rows at its end.
	earlier := l.tableRows[key]
	l.tableRows[key] = sums
	if len(sums) > len(earlier) && slices.Equal(sums[:len(earlier)], earlier) {
		first := slices.IndexFunc(t.samples, func(s rollouts.Sample) bool { return int(s.Place.Line) > len(earlier) })
		if first < 0 {
			return nil
		}
		t.samples, steps = t.samples[first:], steps[first:]
	}
	// Samples join the curves at the step that logged them, unless the table spans steps of its own.
	hasOwnSteps := slices.Min(steps) < slices.Max(steps)
	for i := range t.samples {
		t.samples[i].Split, t.samples[i].Step = rollouts.Train, int(step)
		if heldOutKey.MatchString(key) {
			t.samples[i].Split = rollouts.Validation
		}
		if hasOwnSteps && math.Abs(steps[i]) < math.MaxInt32 {
			t.samples[i].Step = int(steps[i])
		}
		t.source.Summed = t.source.Summed || t.columns[0].reward < 0 && len(t.samples[i].Scores) > 0
	}
	b.tables = append(b.tables, t)
	return nil
}

// parse finds the samples. It returns each row's checksum, and each sample's own step or NaN.
func (t *loggedTable) parse(data []byte) (sums []uint32, steps []float64, err error) {
	var s pyjson.Scanner
	s.Reset(data)
	for key := range s.Keys {
		if string(key) == "columns" {
			for _, name := range s.Kept().Items {
				t.names = append(t.names, name.Text)
			}
			if t.columns = columnsOf(t.names); t.columns == nil {
				return nil, nil, s.Err()
			}
			continue
		}
		if string(key) != "data" {
			s.Skip()
			continue
		}
		for index := range s.Items {
			s.Peek()
			from := s.Pos()
			row := s.Kept()
			if s.Err() != nil {
				break
			}
			raw := s.Since(from)
			sums = append(sums, tail.Checksum(raw))
			for part, c := range t.columns {
				if sample, hasText := c.sample(row); hasText {
					sample.Place = rollouts.Place{Offset: int64(from), Size: int32(len(raw)), Line: int32(index + 1), Sum: sums[index], Part: int32(part)}
					t.samples = append(t.samples, sample)
					steps = append(steps, numberAt(row, c.step))
				}
			}
		}
	}
	return sums, steps, s.End()
}

// Load implements rollouts.Store.
func (t *loggedTable) Load(sample *rollouts.Sample) (text rollouts.Text, err error) {
	at := sample.Place
	err = t.file.ReadAt([]tail.Extent{{Offset: at.Offset, Length: at.Size}}, func(_ int, raw []byte) error {
		row, err := pyjson.Parse(raw)
		if err != nil || tail.Checksum(raw) != at.Sum {
			return fmt.Errorf("%s: row %d has changed on disk", t.file.Path, at.Line)
		}
		text = t.columns[at.Part].text(row)
		text.Raw = jsontree.Value{Kind: jsontree.Object}
		for i, name := range t.names {
			text.Raw.Items = append(text.Raw.Items, cellAt(row, i).Named(name))
		}
		return nil
	})
	return text, err
}
