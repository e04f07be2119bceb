package report

import (
	"fmt"
	"slices"

	"evoscope/model/failure"
	"evoscope/model/lineage"
)

// Calls says how the latest calls to the model went.
type Calls struct {
	// Failed counts the latest ones that failed in a row, and Trouble says why the last did.
	Failed  int
	Trouble string
}

// OutOfQuota is raised in place of RateLimited, since waiting does not help.
var OutOfQuota = Evolving.declare("out-of-quota", "The provider refuses calls because the account's quota or credit is used up")

func callsOf(calls []lineage.Call) (latest Calls) {
	for _, call := range slices.Backward(calls) {
		if call.Trouble == "" {
			break
		}
		if latest.Failed == 0 {
			latest.Trouble = failure.Brief(call.Trouble)
		}
		latest.Failed++
	}
	return latest
}

// rateLimited begins when most of the latest calls are refused, and ends only once none of them
// is, so that a provider on the edge does not make it flicker.
func rateLimited(calls []lineage.Call) Alert {
	const window, fewest = 8, 3
	// All refusals have the provider's latest reason.
	first := slices.IndexFunc(calls, func(call lineage.Call) bool { return call.Refused })
	if first < 0 || failure.IsOutOfQuota(calls[first].Trouble) {
		return Alert{}
	}
	holds := false
	refused, seen := 0, 0
	for i := range calls {
		latest := calls[max(i+1-window, 0) : i+1]
		refused, seen = 0, len(latest)
		for _, call := range latest {
			if call.Refused {
				refused++
			}
		}
		holds = refused >= fewest && 2*refused > seen || holds && refused > 0
	}
	if !holds {
		return Alert{}
	}
	return RateLimited.raise(Warning, fmt.Sprintf("rate limited (429): %d of the last %d calls were refused", refused, seen))
}

// callAlert names trouble with the model before any iteration has failed of it.
func callAlert(calls []lineage.Call) Alert {
	const fewest = 3
	latest := callsOf(calls)
	if latest.Failed > 0 && failure.IsOutOfQuota(calls[len(calls)-1].Trouble) {
		alert := OutOfQuota.raise(Error, latest.Trouble+": the provider refuses the calls")
		alert.Advice = "add credit or raise the account's limit; retrying does not help"
		return alert
	}
	if alert := rateLimited(calls); alert.Text != "" {
		return alert
	}
	if latest.Failed >= fewest && !calls[len(calls)-1].Refused {
		return Retrying.raise(Warning, "the latest calls to the model all failed: "+latest.Trouble)
	}
	return Alert{}
}
