package report

import (
	"fmt"
	"time"

	"evoscope/model/failure"
	"evoscope/model/format"
	"evoscope/model/lineage"
)

// pulse is what a run's files say about its being alive.
type pulse struct {
	ending lineage.Ending
	// latest is the run's own last timestamp, or zero.
	latest time.Time
	// zoneGuessed is true if that may be off by a time zone.
	zoneGuessed bool
	pace        pace
	// short says how far the run is from a known end, such as "at iteration 7 of 400", or is "".
	short string
	// lastError is set only if it was the last thing written.
	lastError string
	awaiting  string
	// timeout is one that the run's log has named, or 0.
	timeout time.Duration
}

func (p pulse) lastWords() string {
	if p.lastError == "" {
		return ""
	}
	return "; last error: " + p.lastError
}

// evolutionPulse is of the whole run, whichever start is shown.
func evolutionPulse(run *lineage.Run, activity lineage.Activity) pulse {
	p := pulse{ending: activity.Ending, latest: timeOf(activity.Latest), zoneGuessed: activity.ZoneGuessed}
	if p.ending.Kind == lineage.NoEnd && run.Finished() && !activity.WritesEach {
		p.ending = lineage.Ending{Kind: lineage.Completed, Reason: "it saved its best program; why it ended is not on record"}
	}
	if activity.Reached < activity.Planned {
		p.short = fmt.Sprintf("at iteration %s of %s", format.Count(activity.Reached), format.Count(activity.Planned))
	}
	if activity.LastError.Time >= activity.Latest {
		p.lastError = failure.Brief(activity.LastError.Text)
	}
	p.awaiting = activity.Awaiting
	p.timeout = timeoutNamedIn(activity.LastError.Text)
	p.pace = writingPace(run, activity)
	return p
}

// writingPace measures the pauses between writes, which are those between results only if each is written at once.
func writingPace(run *lineage.Run, activity lineage.Activity) pace {
	const resultsInABurst = 10
	var times []float64
	switch {
	case activity.WritesEach:
		for _, result := range activity.Results {
			times = append(times, result.Time)
		}
	case run.All.Origins()&lineage.FromTrace != 0:
		for i := len(activity.Results) - 1; i >= 0; i -= resultsInABurst {
			times = append(times, activity.Results[i].Time)
		}
	default:
		for _, c := range run.Current().Checkpoints() {
			if c.Time() > 0 {
				times = append(times, c.Time())
			}
		}
	}
	measured := paceOf(times)
	// Several workers hide how long one iteration takes, until the last few are left.
	for _, result := range activity.Results {
		if took := seconds(result.Cost.Seconds); took > measured.second && activity.WritesEach {
			measured.add(took)
		}
	}
	return measured
}
