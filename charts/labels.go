package charts

import (
	"math"
	"strconv"
)

// decimal is digits × 10^exp. Labels are written from decimals, not floats, so
// that rounding can never make one wrong.
type decimal struct {
	digits int64
	exp    int
}

func (d decimal) float() float64 {
	if d.exp < 0 {
		return float64(d.digits) / math.Pow10(min(-d.exp, 300)) / math.Pow10(max(-d.exp-300, 0))
	}
	return float64(d.digits) * math.Pow10(d.exp)
}

func (d decimal) times(n int64) decimal { return decimal{d.digits * n, d.exp} }

// trimmed is d without trailing zeros in its digits.
func (d decimal) trimmed() decimal {
	if d.digits == 0 {
		return decimal{}
	}
	for d.digits%10 == 0 {
		d = decimal{d.digits / 10, d.exp + 1}
	}
	return d
}

// magnitude is the power of ten of the leading digit.
func (d decimal) magnitude() int {
	for d.digits/10 != 0 {
		d = decimal{d.digits / 10, d.exp + 1}
	}
	return d.exp
}

// notation writes numbers as multiples of 10^unit, with fixed decimals.
type notation struct {
	unit, decimals int
	scientific     bool
}

var suffixes = [...]string{"", "k", "M", "B", "T"}

// notationFor chooses how to write numbers whose leading digit is worth at most
// 10^magnitude and whose last is worth 10^exp: plainly, unless that is long and
// another way is shorter.
func notationFor(magnitude, exp int) notation {
	in := func(unit int, scientific bool) notation { return notation{unit, max(unit-exp, 0), scientific} }
	length := func(n notation) int { return max(magnitude-n.unit, 0) + 1 + n.decimals + min(n.decimals, 1) }
	plain := in(0, false)
	switch {
	case magnitude >= 3*len(suffixes) || magnitude < -3:
		if short := in(magnitude, true); length(short)+3 < length(plain) {
			return short
		}
	case magnitude >= 3:
		if short := in(magnitude/3*3, false); length(short)+1 < length(plain) {
			return short
		}
	}
	return plain
}

// format needs d to have no digit beyond the notation's decimals.
func (n notation) format(d decimal) string {
	if d.digits == 0 && n.unit != 0 {
		return "0"
	}
	d = d.trimmed()
	var digitSpace, textSpace [40]byte
	digits, text := strconv.AppendInt(digitSpace[:0], d.digits, 10), textSpace[:0]
	if d.digits < 0 {
		digits, text = digits[1:], append(text, '-')
	}
	lead := d.magnitude() - n.unit
	for place := max(lead, 0); place >= -n.decimals; place-- {
		if place == -1 {
			text = append(text, '.')
		}
		if i := lead - place; i >= 0 && i < len(digits) {
			text = append(text, digits[i])
		} else {
			text = append(text, '0')
		}
	}
	if n.scientific {
		return string(strconv.AppendInt(append(text, 'e'), int64(n.unit), 10))
	}
	return string(append(text, suffixes[n.unit/3]...))
}

// String writes d on its own, as briefly as is readable.
func (d decimal) String() string {
	d = d.trimmed()
	return notationFor(d.magnitude(), d.exp).format(d)
}

// scientific writes d on its own, with one digit before the point.
func (d decimal) scientific() string {
	if d = d.trimmed(); d.digits == 0 {
		return "0"
	}
	return notation{d.magnitude(), d.magnitude() - d.exp, true}.format(d)
}

const (
	minute = 60
	hour   = 60 * minute
	day    = 24 * hour
)

// formatDuration writes seconds exactly, as in 30s, 5m or 1d12h.
func formatDuration(seconds int64) string {
	if seconds == 0 {
		return "0"
	}
	text := make([]byte, 0, 32)
	if seconds < 0 {
		text, seconds = append(text, '-'), -seconds
	}
	for i, unit := range [...]int64{day, hour, minute, 1} {
		if seconds >= unit {
			text = append(strconv.AppendInt(text, seconds/unit, 10), "dhms"[i])
			seconds %= unit
		}
	}
	return string(text)
}
