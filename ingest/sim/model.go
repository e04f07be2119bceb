package sim

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"evoscope/ingest/sim/internal/common"
)

// mishap is something that goes wrong in an iteration.
type mishap int

const (
	noMishap mishap = iota
	noDiffs
	overloaded
	crash
	timeout
	invalidPacking
	halfMatched
	unmatched
	mishapCount
)

// mishapPeriod is how many iterations it takes to meet every mishap once.
const mishapPeriod = 60

// edit is one SEARCH/REPLACE block.
type edit struct{ search, replace string }

// reply is the model's answer and the design that applying it gives.
type reply struct {
	reasons []string
	edits   []edit
	design  design
}

// model is the scripted stand-in for a language model. It never sees a score.
type model struct {
	rng     *rand.Rand
	mishaps [mishapPeriod]mishap
}

// mishapAt deals the mishaps out rather than rolling for them, so that even a
// short run has each. It must be called for every iteration in turn.
func (m *model) mishapAt(iteration int) mishap {
	if iteration%mishapPeriod == 1 {
		m.mishaps = [mishapPeriod]mishap{}
		for next := noDiffs; next < mishapCount; {
			// A failure on a checkpoint's or a migration's iteration would skip it.
			at := m.rng.IntN(mishapPeriod)
			if at > 3 && at%checkpointEvery != 0 && at%migrateEvery != 0 && m.mishaps[at] == noMishap {
				m.mishaps[at] = next
				next++
			}
		}
	}
	return m.mishaps[iteration%mishapPeriod]
}

func (m *model) answer(parent design, iteration int, trouble mishap) reply {
	r := reply{design: parent}
	switch trouble {
	case crash:
		m.blunder(&r, crashes)
	case timeout:
		m.blunder(&r, hangs)
	case invalidPacking:
		m.blunder(&r, overlaps)
	case unmatched:
		m.misquote(&r, m.rng.IntN(constantCount))
	case halfMatched:
		slots := m.rng.Perm(constantCount)
		m.tune(&r, slots[0])
		m.misquote(&r, slots[1])
	default:
		slots := m.rng.Perm(constantCount)
		if m.rng.Float64() > 0.35 || !m.restructure(&r, iteration) {
			m.tune(&r, slots[0])
		}
		if m.rng.Float64() < 0.25 {
			m.tune(&r, slots[1])
		}
	}
	return r
}

func (r *reply) set(slot, variant int, reason string) {
	before := r.design.text(slot)
	r.design[slot] = variant
	r.edits = append(r.edits, edit{before, r.design.text(slot)})
	r.reasons = append(r.reasons, reason)
}

// tune moves a constant one notch, usually the way that a reader of the
// program would guess.
func (m *model) tune(r *reply, slot int) {
	raiseOdds := [constantCount]float64{slotColumns: 0.35, slotMargin: 0.2, slotJitter: 0.5, slotRounds: 0.85, slotPush: 0.75, slotInflate: 0.7}
	c, at := constants[slot], r.design[slot]
	to, reasons := at-1, c.lower
	if raise := m.rng.Float64() < raiseOdds[slot]; at == 0 || raise && at < len(c.values)-1 {
		to, reasons = at+1, c.raise
	}
	reason := fmt.Sprintf(common.Pick(m.rng, reasons), c.values[at], c.values[to])
	if len(r.reasons) > 0 {
		// Two edits get a sentence each.
		first, _, _ := strings.Cut(r.reasons[0], ". ")
		r.reasons[0] = strings.TrimSuffix(first, ".") + "."
		reason = fmt.Sprintf(common.Pick(m.rng, []string{"I am also trying %s at %v.", "To go with that, %s becomes %v.", "Setting %s to %v should complement this."}), c.name, c.values[to])
	}
	r.set(slot, to, reason)
}

// misquote tunes a constant but gets the current line wrong, so that the block
// matches nothing.
func (m *model) misquote(r *reply, slot int) {
	before := r.design
	m.tune(r, slot)
	r.design = before
	last := &r.edits[len(r.edits)-1]
	last.search = strings.Replace(last.search, " = ", "=", 1)
}

// restructure swaps a fragment, favouring new ideas over going back. It reports
// whether there was one to try.
func (m *model) restructure(r *reply, iteration int) bool {
	var choices [][2]int
	for slot, variants := range fragments {
		for i, f := range variants {
			if f.fault != sound || f.after > iteration || i == r.design[slot] {
				continue
			}
			weight := 1
			if i > r.design[slot] {
				weight = 5
			}
			for range weight {
				choices = append(choices, [2]int{slot, i})
			}
		}
	}
	return m.swap(r, choices)
}

func (m *model) blunder(r *reply, kind fault) {
	var choices [][2]int
	for slot, variants := range fragments {
		for i, f := range variants {
			if f.fault == kind {
				choices = append(choices, [2]int{slot, i})
			}
		}
	}
	m.swap(r, choices)
}

// swap applies one of the choices, each a slot and a variant.
func (m *model) swap(r *reply, choices [][2]int) bool {
	if len(choices) == 0 {
		return false
	}
	c := common.Pick(m.rng, choices)
	r.set(c[0], c[1], fragments[c[0]][c[1]].reason)
	return true
}

func (r reply) text() string {
	var b strings.Builder
	b.WriteString(strings.Join(r.reasons, " "))
	for _, e := range r.edits {
		fmt.Fprintf(&b, "\n\n<<<<<<< SEARCH\n%s\n=======\n%s\n>>>>>>> REPLACE", e.search, e.replace)
	}
	return b.String()
}

// changes is OpenEvolve's summary, which lists a block whether or not it matched.
func (r reply) changes() string {
	indent := func(s string) string { return "  " + strings.ReplaceAll(s, "\n", "\n  ") }
	lines := make([]string, len(r.edits))
	for i, e := range r.edits {
		search, replace := strings.TrimSpace(e.search), strings.TrimSpace(e.replace)
		if strings.Contains(search+replace, "\n") {
			lines[i] = fmt.Sprintf("Change %d: Replace:\n%s\nwith:\n%s", i+1, indent(search), indent(replace))
		} else {
			lines[i] = fmt.Sprintf("Change %d: '%s' to '%s'", i+1, search, replace)
		}
	}
	return strings.Join(lines, "\n")
}

const systemPrompt = "This run is simulated: a script stands in for the model, and the scores are computed from its edits. " +
	"You refine a circle-packing heuristic. A larger sum of radii scores higher, and each distance check costs a little."

func userPrompt(parent *program, rivals []*program) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# Current Program Information\n- Fitness: %.4f\n- Metrics: %s\n\n", parent.score, formatMetrics(parent.metrics))
	fmt.Fprintf(&b, "## Evaluator Notes\n- %v: %v\n\n# Leaders on This Island\n", parent.artifacts[0], parent.artifacts[1])
	for i, p := range rivals {
		fmt.Fprintf(&b, "%d. Score %.4f, generation %d\n", i+1, p.score, p.generation)
	}
	if len(rivals) == 0 {
		b.WriteString("None yet.\n")
	}
	b.WriteString(promptEnding(parent.code))
	return b.String()
}

func promptEnding(code string) string {
	return "\n# Current Program\n```python\n" + code + "\n```\n\n# Task\n" +
		"Raise the fitness with one or two small edits. Give your reason, then SEARCH/REPLACE blocks that quote whole lines exactly.\n"
}
