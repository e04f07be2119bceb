package brief

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"evoscope/model/explain"
	"evoscope/model/format"
	"evoscope/model/ideas"
	"evoscope/model/lineage"
	"evoscope/model/report"
	"evoscope/ui/internal/parts"
	"evoscope/ui/internal/summary"
	"evoscope/ui/internal/words"
)

// Of begins a brief with the state of a run and what is wrong with it.
func Of(r report.Report) *Brief {
	b := &Brief{name: r.Name}
	b.add("State", state(r))
	var alerts []string
	for _, alert := range r.Alerts {
		item := fmt.Sprintf("%s (%s): %s", alert.ID, alert.Severity, quote(alert.Text))
		if alert.Advice != "" {
			item += ". Advice: " + quote(alert.Advice)
		}
		alerts = append(alerts, item)
	}
	b.add("What is wrong", alerts)
	return b
}

func state(r report.Report) []string {
	status := fmt.Sprintf("Status: %s (%s)", r.Status, r.Kind)
	if r.Reason != "" {
		status += ", " + quote(r.Reason)
	}
	if r.Evolution != nil {
		return lineageState(r, status)
	}
	items := []string{status}
	for _, line := range parts.Summary(r, summary.Options{ASCII: true, Brief: true}) {
		if content := strings.TrimSpace(line.String()); content != "" {
			items = append(items, quote(content))
		}
	}
	return items
}

func lineageState(r report.Report, status string) []string {
	const mostCauses = 3
	e := r.Evolution
	if e.Start > 0 {
		status += ", at iteration " + words.Reached(r.Progress)
	}
	if e.StartName != "" {
		status += ", " + e.StartName
	}
	items := []string{"No program has a score", status}
	if best := cmp.Or(e.CurrentBest, e.Best); best != nil {
		items[0] = fmt.Sprintf("Best %s: %s at %s; the first score on record was %s",
			quote(e.Score.Name()), format.Score(best.Score), quote(best.Label), format.Score(e.FirstScore))
	}
	counts := map[string]int{}
	for _, share := range e.Breakdown {
		if share.Count > 0 {
			counts[share.Name] = share.Count
		}
	}
	if len(counts) > 0 {
		items = append(items, "Tries: "+words.Outcomes(counts))
	}
	if dollars := e.Payoff.Cost.Dollars; dollars > 0 {
		items = append(items, "Spent: "+words.Dollars(dollars))
	}
	for _, cause := range e.Failures[:min(len(e.Failures), mostCauses)] {
		items = append(items, format.Count(cause.Count)+" failed with "+quote(cause.Text))
	}
	return items
}

// AddTries adds the ideas that paid and those that did not, and the steps that the best program owes most to.
func (b *Brief) AddTries(start *lineage.Start, ledger ideas.Ledger) {
	entries := slices.Clone(ledger.Entries)
	slices.SortStableFunc(entries, func(a, b ideas.Entry) int { return cmp.Compare(b.Gain, a.Gain) })
	var worked, helped, failed []string
	for _, e := range entries {
		switch {
		case e.NewBests > 0:
			worked = append(worked, ideaItem(e))
		case e.Improved > 0:
			helped = append(helped, ideaItem(e))
		default:
			failed = append(failed, ideaItem(e))
		}
	}
	b.add("Ideas that raised the best score", worked)
	b.add("Ideas tried without success", failed)
	b.add("Ideas that beat a parent, but never the best", helped)
	if best := start.CurrentBest(); best != nil {
		b.add("The changes that gave the best program most", largestSteps(best))
	}
	if ungrouped := words.Ungrouped(ledger); ungrouped != "" {
		b.add("Not covered", []string{"Ideas are inferred from names and words: " + ungrouped})
	}
}

func ideaItem(e ideas.Entry) string {
	item := fmt.Sprintf("%s: %s, %d improved", quote(e.Name), words.Tries(len(e.Tries)), e.Improved)
	if e.NewBests > 0 {
		item += fmt.Sprintf(", %s (%s)", format.Plural(e.NewBests, "new best"), format.Gain(e.Gain))
	}
	if e.Rejected > 0 {
		item += fmt.Sprintf(", %d rejected", e.Rejected)
	}
	if e.Failed > 0 {
		item += fmt.Sprintf(", %d failed", e.Failed)
	}
	if e.Cause != "" {
		item += fmt.Sprintf(" (%d with %s)", e.FailedByCause, quote(e.Cause))
	}
	if e.Best != nil && e.NewBests == 0 {
		item += ", scoring at best " + format.Score(e.Best.Score)
	}
	switch {
	case e.InBest == ideas.Present:
		item += "; the best program has it"
	case e.InBest == ideas.Absent && e.NewBests > 0:
		item += "; the best program does not have it"
	}
	return item
}

func largestSteps(best *lineage.Program) (items []string) {
	const most = 5
	steps := slices.DeleteFunc(explain.PathTo(best).Steps, func(s explain.Step) bool { return !(s.Net > 0) || s.Migrant })
	slices.SortStableFunc(steps, func(a, b explain.Step) int { return cmp.Compare(b.Net, a.Net) })
	for _, step := range steps[:min(len(steps), most)] {
		change := step.Start.Run().Change(step.Program)
		item := format.Gain(step.Net) + " at " + quote(step.Label())
		switch gist := explain.GistOf(&change); {
		case gist.Reason != "":
			item += ", in the model's words: " + quote(gist.Reason)
		case gist.Description != "":
			item += ", from the diff: " + quote(gist.Description)
		}
		items = append(items, item)
	}
	return items
}
