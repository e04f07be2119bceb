package training

import (
	"errors"
	"fmt"
	"hash/maphash"
	"strconv"
	"strings"
	"time"

	"evoscope/model/curves"
)

// The reasons for refusing a record.
var (
	ErrBadStep = errors.New("the step is not a finite number below 2^53")
	ErrTooMany = fmt.Errorf("the record would take the log past %d distinct names, and was not read", curves.MaxNames)
)

// MaxStep is the first step that a float cannot tell from the next.
const MaxStep = 1 << 53

var contentSeed = maphash.MakeSeed()

// Hash stands for content that is not kept, so that a later write can be seen to change it.
func Hash(raw []byte) float64 { return float64(maphash.Bytes(contentSeed, raw) >> 11) }

// MayBeClock reports whether the texts under a key are worth trying as times.
func MayBeClock(key string) bool {
	return strings.Contains(key, "time") || strings.Contains(key, "date")
}

// ParseClock reads a date and time, or a duration as Python prints it
// ("2 days, 3:04:05"), as seconds.
func ParseClock(text string) (float64, bool) {
	if len(text) >= len(time.DateTime) && text[4] == '-' {
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
			if at, err := time.Parse(layout, text[:10]+"T"+text[11:]); err == nil {
				return float64(at.UnixMicro()) / 1e6, true
			}
		}
		return 0, false
	}
	days := "0"
	if count, rest, ok := strings.Cut(text, " day"); ok {
		days, text = count, strings.TrimLeft(rest, "s, ")
	}
	parts := append([]string{days}, strings.Split(text, ":")...)
	if len(parts) != 4 {
		return 0, false
	}
	seconds := 0.0
	for i, unit := range []float64{86400, 3600, 60, 1} {
		n, err := strconv.ParseFloat(parts[i], 64)
		if err != nil {
			return 0, false
		}
		seconds += n * unit
	}
	return seconds, true
}
