package cli

import (
	"fmt"
	"slices"
	"strings"

	"evoscope/model/export"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/ui/internal/words"
)

// maskedParts belong on an export's last line, which is all that the screen shows.
func maskedParts(report export.Report) (parts []string) {
	if masked := report.Masked; masked.Keys > 0 {
		parts = append(parts, fmt.Sprintf("%s in %s (--unmasked keeps the exact bytes)",
			format.Plural(masked.Keys, "key"), format.Plural(masked.Places, "place")))
	}
	if report.MaskedSettings > 0 {
		parts = append(parts, format.Plural(report.MaskedSettings, "value")+" under a secret's name")
	}
	return parts
}

// rewardNotes say which rewards a trainer cannot take as they are.
func (r *exportRequest) rewardNotes(report export.Report) (notes []string) {
	null := report.NullRewards
	causes := appendCount(nil, null.Failed, "whose evaluation failed (--failure-reward gives those one)")
	causes = appendCount(causes, null.NoScore, "with no score")
	causes = appendCount(causes, null.NoParentScore, "whose parent has no score")
	causes = appendCount(causes, null.NoParent, "with no parent")
	if total := null.Failed + null.NoScore + null.NoParentScore + null.NoParent; total > 0 {
		word := "null"
		if r.Format == export.HDF5 {
			word = "NaN"
		}
		notes = append(notes, fmt.Sprintf("the reward is %s for %s: %s", word, format.Plural(total, "step"), strings.Join(causes, ", ")))
	}
	if report.ScoredFailures > 0 {
		notes = append(notes, fmt.Sprintf("rewarded by their score, failures may outrank working code (%s here); --failure-reward sets their reward",
			format.Plural(report.ScoredFailures, "failed evaluation")))
	}
	return notes
}

func (r *exportRequest) pairNotes(report export.Report) (notes []string) {
	if report.OtherPrompt > 0 {
		notes = append(notes, fmt.Sprintf("in %s of %s the rejected response answered a different prompt (same_prompt is false)",
			format.Count(report.OtherPrompt), format.Plural(report.Rows, "pair")))
	}
	if r.PairBy == export.ByPrompt && report.Unpaired.Alone > report.Distinct {
		notes = append(notes, "most prompts were asked only once; --pair-by parent also pairs the children of one parent, whose prompts differ")
	}
	return notes
}

// adviseOnPrompts passes on what the producer would need in order to record them.
func (a *app) adviseOnPrompts(sources []export.Source) {
	for _, s := range sources {
		if s.Start == nil {
			continue
		}
		first := slices.IndexFunc(s.Start.Programs, (*lineage.Program).Transition)
		if first >= 0 && s.Run.Lineage.Texts(s.Start.Programs[first]).Prompt == "" {
			a.say(words.StandingOf(s.Run, s.Start.Programs[first]).Missing("prompt", nil))
			return
		}
	}
}

// sizeNotice warns of an export that repeats so much text as to be large, or returns "".
func (r *exportRequest) sizeNotice(size export.Size) string {
	const megabyte, gigabyte, large = 1e6, 1e9, 100e6
	if size.Bytes < large {
		return ""
	}
	amount := fmt.Sprintf("%.0f MB", float64(size.Bytes)/megabyte)
	if size.Bytes >= gigabyte {
		amount = fmt.Sprintf("%.1f GB", float64(size.Bytes)/gigabyte)
	}
	if r.Format == export.Parquet {
		amount += " before compression"
	}
	if r.What == export.Pairs {
		return fmt.Sprintf("expect about %s, in %s; --new-best or --min-gain writes fewer", amount, format.Plural(size.Rows, "pair"))
	}
	return fmt.Sprintf("expect about %s, in %s, since trajectories repeat the steps that they share; --best-path or --new-best writes fewer",
		amount, format.Plural(size.Rows, "step"))
}
