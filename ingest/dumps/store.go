package dumps

import (
	"fmt"
	"unsafe"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/model/pattern"
	"evoscope/model/rollouts"
)

// lineStore reads a dump's records back.
type lineStore struct {
	file    *tail.File
	dialect dialect
	// sought is the pattern for which rows were ruled out as they were read, or nil.
	sought *pattern.Pattern
}

func (l lineStore) Load(sample *rollouts.Sample) (text rollouts.Text, err error) {
	l.records([]*rollouts.Sample{sample}, func(_ int, record []byte, failure error) {
		if err = failure; err == nil {
			text, err = l.textOf(record, sample)
		}
	})
	return text, err
}

func (l lineStore) textOf(record []byte, sample *rollouts.Sample) (rollouts.Text, error) {
	value, err := pyjson.Parse(record)
	text := l.dialect.text(value, sample)
	text.Raw = value
	return text, err
}

// Skim implements rollouts.Skimmer.
func (l lineStore) Skim(samples []*rollouts.Sample, query *pattern.Pattern, use func(int, rollouts.Text, error)) {
	layout, isRows := l.dialect.(rows)
	var wanted []*rollouts.Sample
	var indexes []int
	for i, sample := range samples {
		if !isRows || query != l.sought || sample.Place.Part != ruledOut {
			wanted = append(wanted, sample)
			indexes = append(indexes, i)
		}
	}
	var buffer []byte
	l.records(wanted, func(i int, record []byte, err error) {
		var text rollouts.Text
		plain := false
		if err == nil && isRows {
			if query != l.sought && !mayMatch(query, record) {
				return
			}
			text, plain = layout.skim(record, &buffer)
		}
		if err == nil && !plain {
			text, err = l.textOf(record, wanted[i])
		}
		use(indexes[i], text, err)
	})
}

// mayMatch is true of every record if the query is nil.
func mayMatch(query *pattern.Pattern, record []byte) bool {
	return query == nil || query.MayMatchEncoded(unsafe.String(unsafe.SliceData(record), len(record)))
}

// records calls use once for each sample.
func (l lineStore) records(samples []*rollouts.Sample, use func(i int, record []byte, err error)) {
	extents := make([]tail.Extent, len(samples))
	for i, sample := range samples {
		extents[i] = tail.Extent{Offset: sample.Place.Offset, Length: sample.Place.Size}
	}
	err := l.file.ReadAt(extents, func(i int, record []byte) error {
		if place := samples[i].Place; tail.Checksum(record) == place.Sum {
			use(i, record, nil)
		} else {
			use(i, nil, fmt.Errorf("%s:%d: the record has changed on disk", l.file.Path, place.Line))
		}
		return nil
	})
	for i := 0; err != nil && i < len(samples); i++ { // the file could not be opened
		use(i, nil, err)
	}
}
