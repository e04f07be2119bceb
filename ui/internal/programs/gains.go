package programs

import (
	"cmp"
	"fmt"
	"slices"

	"evoscope/model/format"
	"evoscope/model/lineage"
)

const onTheWay = "on the way to the best"

type gain struct {
	program *lineage.Program
	size    float64
}

// ranked is some gains, the largest first, and what they were chosen among.
type ranked struct {
	gains []gain
	among string
}

// rankGains returns the gains on the way to the best, the largest first; to recover from a dip is none.
// Where the start of that way is lost, and perhaps the largest with it, they are those of each new best over the last.
func (v *View) rankGains() ranked {
	best := v.start.CurrentBest()
	if best == nil {
		return ranked{}
	}
	var gains []gain
	var among string
	if steps := v.storyOf(best).Steps; steps[0].Seed() {
		among = onTheWay
		for _, step := range steps {
			gains = append(gains, gain{step.Program, step.Net})
		}
	} else {
		among = "among the new bests"
		for _, p := range v.start.Leaders {
			if !p.Migrant && !p.Abandoned {
				gains = append(gains, gain{p, v.lineage.Advantage(p, p.BestBefore)})
			}
		}
	}
	gains = slices.DeleteFunc(gains, func(g gain) bool { return !(g.size > 0) })
	slices.SortStableFunc(gains, func(a, b gain) int { return cmp.Compare(b.size, a.size) })
	return ranked{gains, among}
}

// goToLargestGain selects the largest gain, and from there the next largest.
func (v *View) goToLargestGain() {
	all := v.ranked.Get(v.stamp(), v.rankGains)
	gains, among := all.gains, all.among
	if len(gains) == 0 {
		v.env.Tell("no change on the way to the best has a gain")
		return
	}
	at := 0
	if v.selected == v.topGain {
		at = (slices.IndexFunc(gains, func(g gain) bool { return g.program == v.selected }) + 1) % len(gains)
	}
	v.topGain = gains[at].program
	if v.choose(v.topGain); at > 0 || among != onTheWay { // otherwise the footer's keys say more
		v.env.Tell(fmt.Sprintf("gain %d of %d %s: %s", at+1, len(gains), among, format.Gain(gains[at].size)))
	}
}
