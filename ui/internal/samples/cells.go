package samples

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"

	"evoscope/model/conversation"
	"evoscope/model/format"
	"evoscope/model/rollouts"
	"evoscope/model/series"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

func (v *View) idCell(r *rollouts.Rollout) text.Line {
	if v.mark != nil && v.mark.Sample == r.Sample {
		return text.New(theme.Accent, r.ID()+" ◆")
	}
	return text.New(theme.Plain, r.ID())
}

// number writes few digits, since rewards stand in narrow columns.
func number(value float64) string {
	const fewest, most = 0.01, 1000
	switch size := math.Abs(value); {
	case !series.Finite(value):
		return "-"
	case size != 0 && (size < fewest || size >= most):
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	return strconv.FormatFloat(value, 'f', 2, 64)
}

func (v *View) rewardStyle(reward float64) theme.Style {
	if reward > v.split().PassMark() {
		return theme.Good
	}
	return theme.Plain
}

func (v *View) rewardCell(reward float64) text.Line {
	return text.New(v.rewardStyle(reward), number(reward))
}

func signed(value float64) string {
	if value > 0 {
		return "+" + number(value)
	}
	return number(value)
}

func advantageCell(r *rollouts.Rollout) text.Line {
	return text.New(theme.Plain, signed(r.Advantage()))
}

func lengthCell(r *rollouts.Rollout) text.Line { return text.New(theme.Muted, format.Count(r.Length)) }

// bars draws rewards on the scale of the whole split, so that rows can be compared. Many are thinned evenly.
func (v *View) bars(count int, rewardAt func(int) float64) (line text.Line) {
	const widest = 12
	levels := []rune("▁▂▃▄▅▆▇█")
	if v.env.Theme.ASCII {
		levels = []rune("_.:-=+*#")
	}
	split, width := v.split(), min(count, widest)
	low := min(split.Low, 0)
	for i := range width {
		reward := rewardAt(i * (count - 1) / max(width-1, 1))
		if !series.Finite(reward) {
			line = line.Add(theme.Warn, "?")
			continue
		}
		level := 0
		if split.High > low {
			level = kit.Clamp(int(math.Round((reward-low)/(split.High-low)*float64(len(levels)-1))), 0, len(levels)-1)
		}
		line = line.Add(v.rewardStyle(reward), string(levels[level]))
	}
	return line
}

// excerpts loads the few words by which a list shows a prompt or a completion.
type excerpts struct {
	tasks     *kit.Tasks
	loaded    kit.Loader[*rollouts.Sample, excerpt]
	preambles kit.Loader[*rollouts.Sample, string]
}

type excerpt struct {
	question, completion string
	// missing says why there is no text.
	missing string
}

func newExcerpts(tasks *kit.Tasks) excerpts {
	e := excerpts{tasks: tasks}
	e.loaded.Keep = 512
	e.preambles.Keep = 8
	return e
}

func (e *excerpts) of(r *rollouts.Rollout) excerpt {
	loaded, ready := e.loaded.Get(e.tasks, r.Sample, func(context.Context) excerpt {
		t, err := r.Text()
		if err != nil {
			return excerpt{missing: "cannot be read"}
		}
		_, reply := t.Turns()
		completion := cmp.Or(reply.Last(conversation.Assistant), t.Completion)
		if _, answer, _ := strings.Cut(completion, "</think>"); strings.TrimSpace(answer) != "" {
			completion = answer
		}
		return excerpt{t.Question(), shortened(completion), "no text"}
	})
	if !ready {
		loaded.missing = "…"
	}
	return loaded
}

// shortened returns the start of a text, on one line.
func shortened(content string) string {
	const enough = 400
	return strings.Join(strings.Fields(strings.ToValidUTF8(content[:min(len(content), enough)], "")), " ")
}

func (e excerpt) line(content string) text.Line {
	if content == "" {
		return text.New(theme.Faint, e.missing)
	}
	return text.New(theme.Plain, content)
}

func (e *excerpts) completion(r *rollouts.Rollout) text.Line {
	loaded := e.of(r)
	return loaded.line(loaded.completion)
}

// question leaves out the instructions that all prompts begin with, which would make every row look the same.
func (e *excerpts) question(split *rollouts.Split, r *rollouts.Rollout) text.Line {
	first := split.Steps[0]
	preamble, _ := e.preambles.Get(e.tasks, first.Rollouts[len(first.Rollouts)-1].Sample, func(context.Context) string { return first.Preamble() })
	loaded := e.of(r)
	if rest, has := strings.CutPrefix(loaded.question, preamble); has && preamble != "" {
		return loaded.line("…" + shortened(rest))
	}
	return loaded.line(shortened(loaded.question))
}
