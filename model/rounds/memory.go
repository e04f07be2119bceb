package rounds

import (
	"cmp"
	"slices"
	"strings"
)

// Recollection is one earlier attempt as a prompt quotes it. Prompts give no
// ids, so the link is inferred from the text.
type Recollection struct {
	// Attempt is nil unless the text matches exactly one.
	Attempt *Attempt
	// Matches is the number of attempts that it matches.
	Matches int
}

// Memories returns what each attempt on the problem saw. Any goroutine may call it.
func (p *Problem) Memories() (map[Place][]Recollection, error) {
	transcripts, err := p.Store.Load()
	if err != nil {
		return nil, err
	}
	var earlier []trace
	memories := map[Place][]Recollection{}
	for _, a := range p.Attempts() {
		if t := transcripts[a.Place()]; t != nil {
			earlier = append(earlier, traceOf(a, t))
		}
	}
	for _, own := range earlier {
		for _, entry := range memoryEntries(transcripts[own.attempt.Place()].Prompt()) {
			memories[own.attempt.Place()] = append(memories[own.attempt.Place()], recall(entry, own.attempt, earlier))
		}
	}
	return memories, nil
}

// trace is the text by which a prompt can quote an attempt.
type trace struct {
	attempt          *Attempt
	solution, report string
}

func traceOf(a *Attempt, t *Transcript) trace {
	return trace{a, t.Solution(), cmp.Or(lastBlock(t.Report, "report"), strings.TrimSpace(t.Report))}
}

// memoryEntries returns the [Action: '…', Observation: '…'] entries of a prompt.
func memoryEntries(prompt string) []string {
	entries := strings.Split("\n"+prompt, "\n[Action: '")[1:]
	for i, entry := range entries {
		if end := strings.LastIndex(entry, "']"); end >= 0 {
			// The last entry runs on into the rest of the prompt.
			if next := strings.Index(entry, "']\n\n"); next >= 0 && i == len(entries)-1 {
				end = next
			}
			entries[i] = entry[:end]
		}
	}
	return entries
}

// quotes returns the texts of an entry that may each be a whole solution or report.
// With branches, the action is the report and the observation the solution. Without,
// the observation is the report, and the action a summary that ends in the answer.
func quotes(entry string) []string {
	action, observation, _ := strings.Cut(entry, "', Observation: '")
	var texts []string
	for _, half := range []string{action, observation} {
		texts = append(texts, strings.TrimSpace(half), lastBlock(half, "answer"), lastBlock(half, "report"))
	}
	return texts
}

// recall matches an entry by the whole of its solution and of the report on it.
// A part is not enough: one attempt's solution may well contain another's.
func recall(entry string, by *Attempt, all []trace) (r Recollection) {
	texts := quotes(entry)
	for _, t := range all {
		if t.attempt.precedes(by) && t.solution != "" && slices.Contains(texts, t.solution) && (t.report == "" || slices.Contains(texts, t.report)) {
			r = Recollection{t.attempt, r.Matches + 1}
		}
	}
	if r.Matches > 1 {
		r.Attempt = nil
	}
	return r
}

// precedes relies on branches running one after another.
func (a *Attempt) precedes(other *Attempt) bool {
	return a.Branch.Number < other.Branch.Number || a.Branch == other.Branch && a.Round < other.Round
}
