package ingest

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
)

// original is a training log that a tracker may repeat. It is known by the numbers near its start, whatever its format.
type original struct {
	path    string
	looked  bool
	size    int64
	numbers []float32 // sorted
}

const (
	openingSize = 256 << 10
	mostNumbers = 8000
)

// folders returns those that a mirror may name or lie in. Trainers make a folder or two for each launch or checkpoint.
func (o *original) folders() []string {
	folder := filepath.Dir(o.path)
	return []string{folder, source.Parent(folder), source.Parent(source.Parent(folder))}
}

// hasGrown reports whether numbers that were looked at have been added to, and if so forgets them.
func (o *original) hasGrown() bool {
	if !o.looked || o.size == openingSize || len(o.numbers) == mostNumbers {
		return false
	}
	info, err := os.Stat(o.path)
	o.looked = err == nil && info.Size() == o.size
	return !o.looked
}

var eventsBegan = regexp.MustCompile(`tfevents\.(\d{1,12})`)

// likenessTo returns 0 if the log is not the mirror's, and otherwise more the better the evidence is.
func (o *original) likenessTo(mirror *source.Likeness) (score int) {
	// Of a curve's first values, this many are no chance. A recorded folder says more than any number of them.
	const enough, recorded = 3, 1 << 20
	for _, curve := range mirror.Curves {
		if found := o.countLeading(curve); found >= enough {
			score += found
		}
	}
	holdsIt := func(folder string) bool { return slices.Contains(o.folders(), folder) }
	if score > 0 && slices.ContainsFunc(mirror.Named, holdsIt) {
		score += recorded
	}
	if match := eventsBegan.FindStringSubmatch(filepath.Base(o.path)); match != nil && slices.ContainsFunc(mirror.Synced, holdsIt) {
		const setUp = 10 * time.Minute
		seconds, _ := strconv.ParseInt(match[1], 10, 64) // twelve digits fit
		if score > 0 || time.Unix(seconds, 0).Sub(mirror.Began).Abs() < setUp {
			score += recorded
		}
	}
	return score
}

func (o *original) countLeading(values []float32) int {
	if !o.looked {
		o.look()
	}
	for i, value := range values {
		if _, found := slices.BinarySearch(o.numbers, value); !found {
			return i
		}
	}
	return len(values)
}

func (o *original) look() {
	o.looked, o.numbers = true, nil
	file, err := tail.Open(o.path)
	if err != nil {
		return // its own reader says why
	}
	defer file.Close()
	opening, _ := io.ReadAll(io.LimitReader(file, openingSize)) // what could be read will do
	o.size = int64(len(opening))
	next := numberInText
	if bytes.IndexByte(opening, 0) >= 0 {
		next = numberInEvents
	}
	for len(opening) > 0 && len(o.numbers) < mostNumbers {
		number, length := next(opening)
		if number != 0 && !math.IsNaN(float64(number)) {
			o.numbers = append(o.numbers, number)
		}
		opening = opening[max(length, 1):]
	}
	slices.Sort(o.numbers)
}

func numberInText(text []byte) (float32, int) {
	number, length := pyjson.LeadingNumber(text)
	return float32(number), length
}

// numberInEvents reads a float that follows the tag of a simple value, or of a tensor of one.
func numberInEvents(data []byte) (float32, int) {
	for _, tag := range []string{"\x15", "\x22\x04", "\x2a\x04"} {
		if len(data) >= len(tag)+4 && string(data[:len(tag)]) == tag {
			return math.Float32frombits(binary.LittleEndian.Uint32(data[len(tag):])), len(tag)
		}
	}
	return 0, 0
}
