package report

import (
	"slices"
	"time"
)

// pace is what is known of the pauses between a run's writes.
type pace struct {
	count           int
	total           time.Duration
	longest, second time.Duration
	// heldBack is how long the format's writers may keep things to themselves.
	heldBack time.Duration
}

func (p *pace) add(pause time.Duration) {
	if pause <= 0 {
		return
	}
	p.count++
	p.total += pause
	p.second = max(p.second, min(pause, p.longest))
	p.longest = max(p.longest, pause)
}

// paceOf measures the pauses between times in seconds.
func paceOf(times []float64) (p pace) {
	slices.Sort(times)
	for i := 1; i < len(times); i++ {
		p.add(seconds(times[i] - times[i-1]))
	}
	return p
}

func seconds(s float64) time.Duration {
	const tenYears = 10 * 365 * 24 * 3600 // so that an absurd time in a file cannot overflow
	return time.Duration(min(max(s, -tenYears), tenYears) * float64(time.Second))
}

// usualLongest passes over a single pause that dwarfs all others, such as that before a resume.
func (p pace) usualLongest() time.Duration {
	if p.count >= 20 && p.longest > 10*time.Minute && p.longest > 10*p.second {
		return p.second
	}
	return p.longest
}

// join takes the slower of two measures of one run.
func (p pace) join(other pace) pace {
	longest := max(p.usualLongest(), other.usualLongest())
	return pace{
		count:    max(p.count, other.count),
		total:    max(p.total, other.total),
		longest:  longest,
		second:   longest,
		heldBack: max(p.heldBack, other.heldBack),
	}
}

const (
	// leastSilence is allowed a run whose process cannot be seen, and leastSilenceAlive one whose process lives.
	leastSilence      = 5 * time.Minute
	leastSilenceAlive = 15 * time.Minute
	// pauseFactor is by how much a silence may exceed the longest pause so far.
	pauseFactor = 4
)

// guessedLimits returns the silences after which a run whose process cannot be seen is silent, and stalled.
func (p pace) guessedLimits() (silent, stalled time.Duration) {
	if p.count == 0 { // its first step may be a long one
		return 15*time.Minute + p.heldBack, 90*time.Minute + p.heldBack
	}
	limit := max(leastSilence, pauseFactor*p.usualLongest()) + p.heldBack
	return limit, limit
}

func (p pace) limitWhileAlive() time.Duration {
	return max(leastSilenceAlive, pauseFactor*p.usualLongest()+p.heldBack)
}
