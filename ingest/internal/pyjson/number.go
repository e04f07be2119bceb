package pyjson

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"strconv"

	"evoscope/model/jsontree"
)

// Numeric reads the next value. A number, or a string that holds only a number, is ok.
func (s *Scanner) Numeric() (f float64, ok bool) {
	if s.Peek() == jsontree.Number {
		return s.Number(), s.err == nil
	}
	return NumberIn(s.RawString())
}

// NumberIn returns the number that a text spells, if that is all there is.
func NumberIn(text []byte) (f float64, ok bool) {
	s := Scanner{buf: text}
	if s.Peek() != jsontree.Number {
		return 0, false
	}
	f = s.Number()
	return f, s.End() == nil
}

// LeadingNumber returns the number with which a text begins, and its length, or 0 if there is none.
func LeadingNumber(text []byte) (f float64, length int) {
	if len(text) == 0 || text[0]-'0' >= 10 && text[0] != '-' {
		return 0, 0
	}
	s := Scanner{buf: text}
	f = s.Number()
	if s.err != nil {
		return 0, 0
	}
	return f, s.pos
}

// anyNumber reads a number of any form. It gathers the digits as it checks
// them, which takes a third of the time of handing them to strconv.
func (s *Scanner) anyNumber() float64 {
	const maxDigits = 19 // so many always fit in a uint64
	buf, at := s.buf, s.pos
	negative := at < len(buf) && buf[at] == '-'
	if negative {
		at++
	}
	var digits uint64
	first := at
	for ; at < len(buf) && buf[at]-'0' < 10; at++ {
		digits = digits*10 + uint64(buf[at]-'0')
	}
	count, exponent := at-first, 0
	if count == 0 || count > 1 && buf[first] == '0' {
		return s.nonFinite(first, negative)
	}
	if at < len(buf) && buf[at] == '.' {
		at++
		point := at
		if digits == 0 && count == 1 {
			for count = 0; at < len(buf) && buf[at] == '0'; count-- {
				at++
			}
		}
		// Eight bytes at a time, since a loop over the last few digits ends at a place that the processor cannot predict.
		for taken := 8; taken == 8 && at+8 <= len(buf); at += taken {
			eight := binary.LittleEndian.Uint64(buf[at:])
			notDigits := (eight + 0x4646464646464646 | (eight - 0x3030303030303030)) & 0x8080808080808080
			taken = bits.TrailingZeros64(notDigits) / 8
			digits = digits*smallPowers[taken] + eightDigits(eight<<(64-8*uint(taken)))
		}
		for ; at < len(buf) && buf[at]-'0' < 10; at++ {
			digits = digits*10 + uint64(buf[at]-'0')
		}
		if exponent = point - at; exponent == 0 {
			return s.badNumber(at)
		}
		count -= exponent
	}
	if at < len(buf) && buf[at]|0x20 == 'e' {
		power, end := parseExponent(buf, at+1)
		if at = end; buf[at-1]-'0' >= 10 {
			return s.badNumber(at)
		}
		exponent += power
	}
	s.pos = at
	f, ok := scale(digits, exponent)
	if !ok || count > maxDigits {
		f, _ = strconv.ParseFloat(string(buf[first:at]), 64) // too large is infinite, as in Python
	}
	if negative {
		return -f
	}
	return f
}

func (s *Scanner) badNumber(at int) float64 {
	s.pos = at
	s.fail(errNumber)
	return 0
}

func (s *Scanner) nonFinite(at int, negative bool) float64 {
	s.pos = at
	switch {
	case at < len(s.buf) && s.buf[at] == 'N' && !negative:
		s.word("NaN")
		return math.NaN()
	case s.word("Infinity") && negative:
		return math.Inf(-1)
	}
	return math.Inf(1)
}

func parseExponent(buf []byte, at int) (power, end int) {
	sign := 1
	if at < len(buf) && (buf[at] == '-' || buf[at] == '+') {
		sign, at = ','-int(buf[at]), at+1 // the comma lies between the two signs
	}
	for ; at < len(buf) && buf[at]-'0' < 10; at++ {
		power = min(power*10+int(buf[at]-'0'), 1<<30/10)
	}
	return sign * power, at
}

var smallPowers = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// eightDigits adds up eight ASCII digits by pairs, then fours, then all.
func eightDigits(v uint64) uint64 {
	v = (v & 0x0f0f0f0f0f0f0f0f * (10<<8 + 1)) >> 8
	v = (v & 0x00ff00ff00ff00ff * (100<<16 + 1)) >> 16
	return (v & 0x0000ffff0000ffff * (10000<<32 + 1)) >> 32
}

const maxPower = 64

// power is a power of ten as top × 2^shift, rounded down, with top's highest bit set.
type power struct {
	top   uint64
	shift int
}

var powers = func() (table [2*maxPower + 1]power) {
	for i := range table {
		const headroom = 512
		n := new(big.Int).Lsh(big.NewInt(1), headroom)
		ten := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(max(i-maxPower, maxPower-i))), nil)
		if i < maxPower {
			n.Quo(n, ten)
		} else {
			n.Mul(n, ten)
		}
		excess := n.BitLen() - 64
		table[i] = power{n.Rsh(n, uint(excess)).Uint64(), excess - headroom}
	}
	return table
}()

// scale returns digits × 10^exponent correctly rounded, by Eisel and Lemire's
// method, or false in the rare case that 64 bits of the power cannot decide.
func scale(digits uint64, exponent int) (float64, bool) {
	if digits == 0 || exponent == 0 {
		return float64(digits), true
	}
	if exponent < -maxPower || exponent > maxPower {
		return 0, false
	}
	p, zeros := powers[exponent+maxPower], bits.LeadingZeros64(digits)
	high, low := bits.Mul64(digits<<(zeros&63), p.top)
	if rest := high & 0x1ff; rest == 0x1ff || rest == 0 && low == 0 {
		if digits < 1<<53 && exponent < 0 && exponent >= -22 { // both sides are exact, as for 0.5
			return float64(digits) / math.Pow10(-exponent), true
		}
		return 0, false
	}
	dropped := int(high>>63) + 9
	mantissa := (high>>(dropped&63) + 1) >> 1
	shift := dropped + 1 + 64 + p.shift - zeros
	const bias = 1023 + 52 - 1 // less one, for the mantissa's leading bit
	return math.Float64frombits(uint64(shift+bias)<<52 + mantissa), true
}
