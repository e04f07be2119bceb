package metrics

import (
	"hash/maphash"
	"math"

	"evoscope/ingest/internal/pyjson"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

var contentSeed = maphash.MakeSeed()

func (p *parser) value(s *pyjson.Scanner, key int32) {
	if key == stepKey {
		p.parseStep(s)
		return
	}
	cell := curves.Cell{Key: key}
	switch kind := s.Peek(); kind {
	case jsontree.Number:
		cell.Value = s.Number()
	case jsontree.Object:
		p.chunk.Cells = append(p.chunk.Cells, curves.Cell{Key: key, Kind: curves.Object})
		p.object(s, key)
		return
	case jsontree.Null:
		s.Skip()
		cell.Value = math.NaN()
	case jsontree.String:
		cell.Kind, cell.Value = p.text(s.RawString(), key)
	default:
		from := s.Pos()
		if s.Skip(); kind == jsontree.Array {
			cell.Kind, cell.Value = array(s.Since(from))
		} else {
			cell.Kind, cell.Value = curves.Text, hash(s.Since(from))
		}
	}
	p.chunk.Cells = append(p.chunk.Cells, cell)
}

func (p *parser) text(raw []byte, key int32) (curves.CellKind, float64) {
	if number, ok := pyjson.NumberIn(raw); ok {
		return curves.Number, number
	}
	if p.keys[key+2].clock {
		if seconds, ok := parseClock(string(raw)); ok {
			return curves.Clock, seconds
		}
	}
	return curves.Text, hash(raw)
}

// array treats one number in brackets as that number, and [null] as a gap.
func array(raw []byte) (curves.CellKind, float64) {
	if len(raw) > 2 {
		inside := raw[1 : len(raw)-1]
		if number, ok := pyjson.NumberIn(inside); ok {
			return curves.Number, number
		}
		if string(inside) == "null" {
			return curves.Number, math.NaN()
		}
	}
	return curves.Array, hash(raw)
}

// hash stands for content that is not kept, so that a later write can be seen to change it.
func hash(raw []byte) float64 { return float64(maphash.Bytes(contentSeed, raw) >> 11) }
