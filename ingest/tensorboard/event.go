package tensorboard

import (
	"encoding/binary"
	"errors"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

var errNoEvent = errors.New("the record is not a TensorBoard event")

// message reads the fields of a protobuf message one after another.
type message struct {
	rest    []byte
	damaged bool

	// The current field has either bits or bytes, by its type.
	number protowire.Number
	kind   protowire.Type
	bits   uint64
	bytes  []byte
}

func (m *message) next() bool {
	if len(m.rest) == 0 {
		return false
	}
	tag, size := uint64(m.rest[0]), 1
	if tag >= 0x80 {
		tag, size = protowire.ConsumeVarint(m.rest)
	}
	if size < 0 {
		return m.fail()
	}
	m.number, m.kind = protowire.DecodeTag(tag)
	m.bits, m.bytes = 0, nil
	value := m.rest[size:]
	switch m.kind {
	case protowire.BytesType:
		m.bytes, size = protowire.ConsumeBytes(value)
	case protowire.VarintType:
		m.bits, size = protowire.ConsumeVarint(value)
	case protowire.Fixed64Type:
		m.bits, size = protowire.ConsumeFixed64(value)
	case protowire.Fixed32Type:
		var bits uint32
		bits, size = protowire.ConsumeFixed32(value)
		m.bits = uint64(bits)
	default:
		size = protowire.ConsumeFieldValue(m.number, m.kind, value)
	}
	if size < 0 {
		return m.fail()
	}
	m.rest = value[size:]
	return true
}

func (m *message) fail() bool {
	m.rest, m.damaged = nil, true
	return false
}

// nested follows a path of field numbers, and returns the bytes at its end, or nil.
func nested(data []byte, path ...protowire.Number) []byte {
	for _, number := range path {
		m := message{rest: data}
		data = nil
		for m.next() {
			if m.number == number {
				data = m.bytes
			}
		}
	}
	return data
}

// event is the parts of an Event that matter here.
type event struct {
	wallTime float64
	step     int64
	values   []value
	// purges is true of the START that a writer is given purge_step for.
	purges bool
}

// value is one Summary.Value. At most one of simple, histogram, tensor and media is set.
type value struct {
	tag       []byte
	metadata  []byte
	isSimple  bool
	simple    float32
	histogram []byte
	tensor    []byte
	isMedia   bool
}

func (e *event) decode(payload []byte) error {
	*e = event{values: e.values[:0]}
	if e.decodeScalar(payload) {
		return nil
	}
	m := message{rest: payload}
	for m.next() {
		switch m.number {
		case 1:
			e.wallTime = math.Float64frombits(m.bits)
		case 2:
			e.step = int64(m.bits)
		case 5:
			if !e.decodeSummary(m.bytes) {
				return errNoEvent
			}
		case 7:
			e.purges = isStart(m.bytes)
		}
	}
	if m.damaged {
		return errNoEvent
	}
	return nil
}

func isStart(sessionLog []byte) bool {
	const statusField, start = 1, 1
	m := message{rest: sessionLog}
	for m.next() {
		if m.number == statusField {
			return m.bits == start
		}
	}
	return false
}

// decodeScalar is a short cut for the layout of nearly every record: a time, a step, and one
// short tag with its number. It takes a third of the time of walking the three messages.
func (e *event) decodeScalar(payload []byte) bool {
	const timeTag, stepTag, summaryTag, firstFieldTag, simpleTag = 0x09, 0x10, 0x2a, 0x0a, 0x15
	const timeSize, openings, numberSize = 9, 6, 5
	if len(payload) <= timeSize || payload[0] != timeTag || payload[timeSize] != stepTag {
		return false
	}
	step, size := protowire.ConsumeVarint(payload[timeSize+1:])
	if size < 0 {
		return false
	}
	rest := payload[timeSize+1+size:]
	tagLength := len(rest) - openings - numberSize
	if tagLength < 0 || len(rest) > 0x7f {
		return false
	}
	expected := [openings]byte{summaryTag, byte(len(rest) - 2), firstFieldTag, byte(len(rest) - 4), firstFieldTag, byte(tagLength)}
	number := rest[openings+tagLength:]
	if [openings]byte(rest) != expected || number[0] != simpleTag {
		return false
	}
	e.wallTime = math.Float64frombits(binary.LittleEndian.Uint64(payload[1:]))
	e.step = int64(step)
	e.values = append(e.values, value{})
	v := &e.values[0]
	v.tag = rest[openings:][:tagLength]
	v.isSimple = true
	v.simple = math.Float32frombits(binary.LittleEndian.Uint32(number[1:]))
	return true
}

func (e *event) decodeSummary(data []byte) bool {
	summary := message{rest: data}
	for summary.next() {
		if summary.number != 1 {
			continue
		}
		e.values = append(e.values, value{})
		v := &e.values[len(e.values)-1]
		m := message{rest: summary.bytes}
		for m.next() {
			switch m.number {
			case 1:
				v.tag = m.bytes
			case 2:
				v.isSimple = true
				v.simple = math.Float32frombits(uint32(m.bits))
			case 4, 6:
				v.isMedia = true
			case 5:
				v.histogram = m.bytes
			case 8:
				v.tensor = m.bytes
			case 9:
				v.metadata = m.bytes
			}
		}
		if m.damaged {
			return false
		}
	}
	return !summary.damaged
}

// plugin names what the value is for. Only a tag's first value is sure to say.
func (v *value) plugin() []byte { return nested(v.metadata, 1, 1) }

// valueKind is what a value holds.
type valueKind uint8

const (
	otherValue valueKind = iota
	scalarValue
	histogramValue
	textValue
	settingsValue
)

// classify also returns a scalar's number.
func (v *value) classify() (valueKind, float64) {
	switch {
	case v.isSimple:
		return scalarValue, float64(v.simple)
	case v.histogram != nil:
		return histogramValue, 0
	case string(v.tag) == "_hparams_/session_start_info":
		return settingsValue, 0
	case v.tensor == nil:
		return otherValue, 0
	}
	t := decodeTensor(v.tensor)
	if t.kind != stringType && t.rank == 0 {
		if number, ok := t.first(); ok {
			return scalarValue, number
		}
	}
	switch plugin := string(v.plugin()); {
	case t.kind == stringType && (plugin == "text" || plugin == "" && t.rank == 0):
		return textValue, 0
	case t.rank == 2 && t.lastSize == 3 && (plugin == "histograms" || plugin == ""):
		return histogramValue, 0
	}
	return otherValue, 0
}
