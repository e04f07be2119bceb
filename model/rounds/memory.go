package rounds

import (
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
	return trace{a, t.Solution(), strings.TrimSpace(t.Report)}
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

// recall matches an entry by its solution, and if several attempts gave that
// solution, by the report on it too.
func recall(entry string, by *Attempt, all []trace) Recollection {
	matches := slices.DeleteFunc(slices.Clone(all), func(t trace) bool {
		notYet := t.attempt.Branch == by.Branch && t.attempt.Round >= by.Round
		return notYet || t.solution == "" || !strings.Contains(entry, t.solution)
	})
	if len(matches) > 1 {
		reported := slices.DeleteFunc(slices.Clone(matches), func(t trace) bool { return t.report == "" || !strings.Contains(entry, t.report) })
		if len(reported) > 0 {
			matches = reported
		}
	}
	if len(matches) == 1 {
		return Recollection{matches[0].attempt, 1}
	}
	return Recollection{Matches: len(matches)}
}
