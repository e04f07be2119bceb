package training

import (
	"fmt"
	"slices"
	"strings"

	"evoscope/ingest/internal/tail"
	"evoscope/model/jsontree"
)

// StepKeys are the fields that may hold a flat log's step, the likeliest first.
var StepKeys = []string{
	"step", "_step", "global_step", "current_steps", "training_iteration", "time/total_timesteps", "iteration", "iter", "epoch",
}

// ChooseStep returns the first of some keys that holds a number in the sampled records and
// tells them apart, or "". If there is none, repeating is the first key that did not.
func ChooseStep(records []tail.Outline, keys []string) (step, repeating string) {
	for _, key := range keys {
		hasNumber := func(o tail.Outline) bool {
			kind, _ := o.Kind(key)
			return kind == jsontree.Number
		}
		switch {
		case !slices.ContainsFunc(records, hasNumber):
		case !mostlyRepeats(records, key):
			return key, ""
		case repeating == "":
			repeating = key
		}
	}
	return "", repeating
}

// Numbered explains, for curves.Log.Reading, why records are numbered although they have a step key.
func Numbered(repeating string) string {
	if repeating == "" {
		return ""
	}
	return `"` + repeating + `" repeats, so each record is a point`
}

// mostlyRepeats reports whether most steps have several records with the same keys and other
// values, one after another. Those are calls or batches, and not corrections.
func mostlyRepeats(records []tail.Outline, key string) bool {
	type place struct{ step, epoch float64 }
	type lastRecord struct {
		place
		fields   []tail.Field
		repeated bool
	}
	last := map[string]lastRecord{}
	labels := map[tail.Field]int{} // one that never recurs names a sample, and not a run or a stage
	for _, record := range records {
		for _, field := range record.Fields {
			if IsLabel(field.Key) {
				labels[field]++
			}
		}
	}
	steps, repeatedSteps, repeats := 0, 0, 0
	for _, record := range records {
		if !record.Whole || !record.Has(key) {
			continue
		}
		var shape strings.Builder
		var at place
		for _, field := range record.Fields {
			shape.WriteString(field.Key + "\x00")
			switch {
			case field.Key == key:
				at.step = field.Number
			case isEpoch(field.Key):
				at.epoch = field.Number
			case isSplitKey(field.Key), labels[field] > 1:
				fmt.Fprint(&shape, field.Text, field.Number, "\x00")
			}
		}
		before, seen := last[shape.String()]
		now := lastRecord{place: at, fields: record.Fields}
		switch {
		case !seen || before.place != at:
			steps++
		case slices.Equal(before.fields, record.Fields):
			continue
		default:
			if !before.repeated {
				repeatedSteps++
			}
			repeats++
			now.repeated = true
		}
		last[shape.String()] = now
	}
	return repeats >= 2 && 2*repeatedSteps > steps
}

func isEpoch(key string) bool { return strings.EqualFold(key, "epoch") }

func isSplitKey(key string) bool {
	return slices.Contains([]string{"mode", "split", "phase", "stage", "subset"}, strings.ToLower(key))
}
