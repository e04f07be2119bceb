package metrics

import (
	"strconv"
	"strings"
	"time"
)

// parseClock reads a date and time, or a duration as Python prints it
// ("2 days, 3:04:05"), as seconds.
func parseClock(text string) (float64, bool) {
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
