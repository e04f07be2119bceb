package report

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"evoscope/model/jsontree"
)

// longestTimeout leaves out a setting that stands for "never".
const longestTimeout = 24 * time.Hour

// timeoutIn returns the longest that a run's settings let it wait: a timeout in seconds, for each of its tries.
func timeoutIn(settings jsontree.Value) (longest time.Duration) {
	var timeout time.Duration
	tries := 1
	for _, item := range settings.Items {
		name := strings.ToLower(item.Key)
		switch {
		case item.Kind == jsontree.Object:
			longest = max(longest, timeoutIn(item))
		case item.Kind != jsontree.Number || !(item.Float() > 0):
		case isTimeoutName(name) && seconds(item.Float()) <= longestTimeout:
			timeout = max(timeout, seconds(item.Float()))
		case name == "retries" || name == "max_retries":
			const mostRetries = 100
			tries = 1 + int(min(item.Float(), mostRetries))
		}
	}
	return max(longest, min(time.Duration(tries)*timeout, longestTimeout))
}

func isTimeoutName(name string) bool {
	_, unit, found := strings.Cut(name, "timeout")
	return found && (unit == "" || unit == "_s" || strings.HasPrefix(unit, "_sec"))
}

var timedOut = regexp.MustCompile(`timed out after (\d+(?:\.\d+)?) ?s`)

// timeoutNamedIn reads an error such as "Evaluation timed out after 1800s", or returns 0.
func timeoutNamedIn(message string) time.Duration {
	match := timedOut.FindStringSubmatch(message)
	if match == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(match[1], 64) // the pattern admits nothing else
	return min(seconds(number), longestTimeout)
}
