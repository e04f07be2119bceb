package mlflow

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strconv"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/internal/training"
)

var errNoPoint = errors.New("expected a time, a value and a step on this line")

// metricFile is the file of one key, as package tail sees it. Each line is a point.
type metricFile struct {
	folder *folder
	name   string
	file   *tail.File
	latest float64 // of its times
}

func (m *metricFile) NewChunk() tail.Chunk {
	return &lines{metricFile: m, points: make([]point, 0, 128)}
}

// Whole takes no line without its end, since a cut step would look like a resume.
func (*metricFile) Whole([]byte) (int, string) {
	return 0, "the last line has no end: it was cut, or is still being written"
}

func (m *metricFile) Retract(tail.Sink) { m.folder.rewritten = true }

type lines struct {
	*metricFile
	points []point
}

// Line reads "MILLISECONDS VALUE STEP". Very old lines have no step, and new ones may go on to name a data set.
func (l *lines) Line(line []byte, at tail.Place) error {
	if at.Holed {
		return tail.ErrHole
	}
	var numbers [3]float64
	count := 0
	for field := range bytes.FieldsSeq(line) {
		number, ok := numberIn(field)
		if !ok {
			return errNoPoint
		}
		numbers[count] = number
		if count++; count == len(numbers) {
			break
		}
	}
	milliseconds, value, step := numbers[0], numbers[1], numbers[2]
	switch {
	case count == 0:
		return nil
	case count == 1 || !(math.Abs(milliseconds) < training.MaxStep):
		return errNoPoint
	case !(math.Abs(step) < training.MaxStep):
		return training.ErrBadStep
	}
	l.points = append(l.points, point{step: step, value: value, time: milliseconds / 1e3, line: int32(at.Line)})
	return nil
}

func numberIn(field []byte) (float64, bool) {
	if number, length := pyjson.LeadingNumber(field); length == len(field) {
		return number, true
	}
	number, err := strconv.ParseFloat(string(field), 64) // nan, inf and -inf
	return number, err == nil
}

func (l *lines) Send(_ tail.Sink, firstLine int) {
	l.folder.points.all = slices.Grow(l.folder.points.all, len(l.points))
	for _, p := range l.points {
		l.latest = max(l.latest, p.time) // a clock that was set back must not change their order
		p.time = l.latest
		p.line += int32(firstLine)
		l.folder.add(l.name, p)
	}
}
