package simtest

import (
	"encoding/binary"
	"fmt"
	"math"

	"evoscope/ingest/sim/internal/py"
)

// numpyFloat is pickled as NumPy pickles a float64.
type numpyFloat float64

// pickled encodes v in protocol 4, in one frame. An object's keys may be of any kind.
func pickled(v any) []byte {
	body := append(appendPickle(nil, v), '.')
	return append(binary.LittleEndian.AppendUint64([]byte("\x80\x04\x95"), uint64(len(body))), body...)
}

func appendPickle(b []byte, v any) []byte {
	switch v := v.(type) {
	case nil:
		return append(b, 'N')
	case bool:
		if v {
			return append(b, 0x88)
		}
		return append(b, 0x89)
	case int:
		return binary.LittleEndian.AppendUint32(append(b, 'J'), uint32(v))
	case float64:
		return binary.BigEndian.AppendUint64(append(b, 'G'), math.Float64bits(v))
	case string:
		return append(binary.LittleEndian.AppendUint32(append(b, 'X'), uint32(len(v))), v...)
	case numpyFloat:
		b = append(b, "\x8c\x16numpy._core.multiarray\x8c\x06scalar\x93\x8c\x05numpy\x8c\x05dtype\x93\x8c\x02f8\x89\x88\x87R)bC\x08"...)
		return append(binary.LittleEndian.AppendUint64(b, math.Float64bits(float64(v))), "\x86R"...)
	case py.List:
		return append(appendPickles(append(b, "]("...), v), 'e')
	case py.Object:
		return append(appendPickles(append(b, "}("...), v), 'u')
	}
	panic(fmt.Sprintf("sim: %T cannot be pickled", v))
}

func appendPickles(b []byte, values []any) []byte {
	for _, v := range values {
		b = appendPickle(b, v)
	}
	return b
}
