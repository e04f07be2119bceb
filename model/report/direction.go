package report

import (
	"fmt"

	"evoscope/model/lineage"
)

// AssumedDirection is the alert that the best may be the worst.
var AssumedDirection = Evolving.declare("assumed-direction", "An agent loop has too few kept rows to show its score, and which way that should go")

func assumedDirection(start *lineage.Start) Alert {
	if !start.RankingAssumed() {
		return Alert{}
	}
	way := "higher"
	if start.Ranking().Minimize {
		way = "lower"
	}
	alert := AssumedDirection.raise(Info, fmt.Sprintf("too few kept rows tell what is better: a %s %s is assumed", way, start.ScoreMetric()))
	alert.Advice = "choose with --score, and --minimize or --maximize"
	return alert
}
