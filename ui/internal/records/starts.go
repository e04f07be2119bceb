package records

import (
	"fmt"
	"math"

	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/format"
)

// Selection implements kit.Selector.
func (v *View) Selection() model.Selection {
	selection := v.env.Selection
	selection.Start = v.start
	if v.start > len(v.run.Log.Starts()) {
		selection.Start = 0
	}
	return selection
}

// log returns the start that is shown.
func (v *View) log() *curves.Log { return v.Selection().LogOf(v.run) }

// chooseStart switches to the other of two starts, or has the user pick among more.
func (v *View) chooseStart() {
	log := v.env.Report(v.run, v.Selection()).Log
	switch len(log.Starts) {
	case 1:
		v.env.Tell("this run was started only once")
	case 2:
		v.showStart(3 - log.Start)
	default:
		labels := make([]string, len(log.Starts))
		for i, start := range log.Starts {
			labels[i] = fmt.Sprintf("start %d: %s", i+1, format.Plural(start.Steps, "step"))
			if !math.IsNaN(start.Last) {
				labels[i] += fmt.Sprintf(", last %s, best %s", format.Short(start.Last), format.Short(start.Best.Value))
			}
		}
		v.env.Pick("Start", labels, log.Start-1, func(i int) { v.showStart(i + 1) })
	}
}

// showStart goes to a start. From the current one, a new launch takes over the screen.
func (v *View) showStart(number int) {
	v.start, v.cursor.Placed = number, false
	if v.log() == v.run.Log {
		v.start = 0
	}
}
