//go:build !purego

package pyjson

import (
	"crypto/subtle"
	"math"

	"golang.org/x/sys/cpu"
)

// Number reads the number that Peek has announced. A metric log is mostly plain
// decimals of 17 digits, and a vector takes one of those in at once.
func (s *Scanner) Number() float64 {
	const reach = 33 // how far it reads to either side
	at := s.pos
	if at < reach || cap(s.buf)-at < reach || !cpu.X86.HasAVX2 {
		return s.anyNumber()
	}
	text := (*[reach]byte)(s.buf[at : at+reach])
	sign := subtle.ConstantTimeByteEq(text[0], '-') // signs vary at random, so a branch would be guessed wrong
	digits, fraction, length := decimalAVX2(&text[sign])
	end := at + sign + length
	leadingZero := text[sign+1]-'0' < 10 && text[sign] == '0'
	if length == 0 || end >= len(s.buf) || s.buf[end]|0x20 == 'e' || leadingZero {
		return s.anyNumber()
	}
	f, ok := scale(digits, -fraction)
	if !ok {
		return s.anyNumber()
	}
	s.pos = end
	return math.Float64frombits(math.Float64bits(f) | uint64(sign)<<63)
}

// decimalAVX2 reads digits with at most one point among them, and says how many follow the
// point. The length is 0 if they are malformed or too many. It reads 32 bytes to either side of p.
//
//go:noescape
func decimalAVX2(p *byte) (digits uint64, fraction, length int)
