package training

import (
	"bytes"
	"cmp"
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

// CountKeys hold the step only if they are seen to count up: "steps" is as often the length of an episode.
var CountKeys = strings.Fields("trainer/global_step train/global_step misc/total_timesteps total_timesteps num_timesteps total_steps " +
	"env_steps env_step timesteps timestep steps iterations epochs update episode generation round")

// ChooseStep returns the first of some keys that holds a number in the sampled records and tells them apart, or "".
// One that counts up comes before one that does not, which must be among the sure keys. If there is none,
// repeating is the first key that did not tell them apart.
func ChooseStep(records []tail.Outline, sure, doubtful []string) (step, repeating string) {
	for i, key := range slices.Concat(sure, doubtful) {
		hasNumber := func(o tail.Outline) bool {
			kind, _ := o.Kind(key)
			return kind == jsontree.Number
		}
		if !slices.ContainsFunc(records, hasNumber) {
			continue
		}
		switch moves := movesOf(records, key); {
		case moves.mostlyRepeats():
			repeating = cmp.Or(repeating, key)
		case moves.countsUp():
			return key, ""
		case i < len(sure):
			step = cmp.Or(step, key)
		}
	}
	if step != "" {
		return step, ""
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

// moves is how a key changes from each sampled record to the next with the same keys.
type moves struct {
	steps, repeatedSteps, repeats int
	// falls leave out those to its first value or in a new epoch, where it only starts again.
	rises, falls int
}

// countsUp is also true of too few records to tell.
func (m moves) countsUp() bool { return 4*m.falls <= m.rises }

// mostlyRepeats reports whether most steps have several records with the same keys and other
// values, one after another. Those are calls or batches, and not corrections.
func (m moves) mostlyRepeats() bool { return m.repeats >= 2 && 2*m.repeatedSteps > m.steps }

func movesOf(records []tail.Outline, key string) (m moves) {
	type place struct{ step, epoch float64 }
	type lastRecord struct {
		place
		first    float64
		fields   []tail.Field
		repeated bool
	}
	last := map[string]lastRecord{}
	labels := map[tail.Field]int{} // one that never recurs names a sample, and not a run or a stage
	isLabel := map[string]bool{}
	for _, record := range records {
		for _, field := range record.Fields {
			label, known := isLabel[field.Key]
			if !known {
				label = IsLabel(field.Key)
				isLabel[field.Key] = label
			}
			if label {
				labels[field]++
			}
		}
	}
	var shape bytes.Buffer
	for _, record := range records {
		if !record.Whole || !record.Has(key) {
			continue
		}
		shape.Reset()
		var at place
		for _, field := range record.Fields {
			shape.WriteString(field.Key)
			shape.WriteByte(0)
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
		now := lastRecord{place: at, first: before.first, fields: record.Fields}
		switch {
		case !seen:
			now.first = at.step
		case at.step > before.step:
			m.rises++
		case at.step < before.step && at.step != before.first && at.epoch <= before.epoch:
			m.falls++
		}
		switch {
		case !seen || before.place != at:
			m.steps++
		case slices.Equal(before.fields, record.Fields):
			continue
		default:
			if !before.repeated {
				m.repeatedSteps++
			}
			m.repeats++
			now.repeated = true
		}
		last[shape.String()] = now
	}
	return m
}

func isEpoch(key string) bool { return strings.EqualFold(key, "epoch") }

func isEpisode(key string) bool { return strings.EqualFold(key, "episode") }

func isSplitKey(key string) bool {
	return slices.Contains([]string{"mode", "split", "phase", "stage", "subset"}, strings.ToLower(key))
}
