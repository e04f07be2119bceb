package report

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"evoscope/model/explain"
	"evoscope/model/lineage"
)

// Survey is what only the texts of a start tell.
type Survey struct {
	// Read is how many of the Programs that iterations gave were looked at: all, or an even sample.
	Programs, Read int
	// Prompts and Responses count the texts on record among them, which have so many bytes.
	Prompts, Responses         int
	PromptBytes, ResponseBytes int
	Edits                      EditCounts
	// Borrowed is how many of the Improvements took most of their new lines from another program in the prompt.
	Improvements, Borrowed int
	// Inspired lists, in order of time, the children in whose prompts a program was shown.
	Inspired map[*lineage.Program][]Inspired
	// Bytes is the size of each program's prompt and response together.
	Bytes map[*lineage.Program]int
}

// EditCounts count the SEARCH/REPLACE blocks whose fate is known.
type EditCounts struct {
	// Spacing counts those of the Missed that would have matched but for white space.
	All, Missed, Spacing int
	// Wasted counts the responses of which no block matched.
	Wasted int
}

// Inspired is a child whose prompt showed some program.
type Inspired struct {
	lineage.Ref
	Borrowed bool
}

// Sampled reports whether some programs were left unread.
func (s Survey) Sampled() bool { return s.Read < s.Programs }

// Surveyor reads the texts of a run, and remembers what it found in each. The zero value is ready.
type Surveyor struct {
	mu    sync.Mutex
	found map[*lineage.Program]finding
}

// finding is what one program's texts tell.
type finding struct {
	stamp                      lineage.Stamp
	promptBytes, responseBytes int
	edits                      EditCounts
	compared                   bool
	shown                      []*lineage.Program
	lender                     *lineage.Program
}

// surveyed is a copy of what the background needs of a program.
type surveyed struct {
	lineage.Ref
	stamp    lineage.Stamp
	improved bool
}

// bytesPerProgram is the text that takes as long to read as a record takes to open.
const bytesPerProgram = 2048

// WholeRun is the budget with which a survey reads everything.
const WholeRun = 1 << 62

// Plan notes the programs of a start, and returns the work of reading them, which any goroutine may do.
// The work stops after about budget bytes of text, having read an even sample, or when the context ends.
func (s *Surveyor) Plan(start *lineage.Start, budget int64) func(context.Context) Survey {
	return s.planEvery(1, start, budget)
}

// planEvery is Plan for only every so many of the programs.
func (s *Surveyor) planEvery(stride int, start *lineage.Start, budget int64) func(context.Context) Survey {
	programs := make([]surveyed, 0, len(start.Programs)/stride+1)
	transitions := 0
	for _, p := range start.Programs {
		if !p.Transition() {
			continue
		}
		if transitions%stride == 0 {
			programs = append(programs, surveyed{lineage.Ref{Program: p, ID: p.ID}, p.Stamp(), p.Outcome == lineage.Improved})
		}
		transitions++
	}
	run := start.Run()
	return func(ctx context.Context) Survey {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.read(ctx, run, programs, budget)
		survey := s.sum(programs)
		survey.Programs = transitions
		return survey
	}
}

func (s *Surveyor) read(ctx context.Context, run *lineage.Run, programs []surveyed, budget int64) {
	const fewest = 24
	if s.found == nil {
		s.found = map[*lineage.Program]finding{}
	}
	width := bits.Len(uint(len(programs)))
	count := 0
	for turn := range 1 << width {
		index := turn
		if budget != WholeRun {
			// With its bits reversed, any start of the count is spread evenly over the run.
			index = int(bits.Reverse(uint(turn)) >> (bits.UintSize - width))
		}
		if ctx.Err() != nil || budget <= 0 && count >= fewest {
			return
		}
		if index >= len(programs) || s.found[programs[index].Program].stamp == programs[index].stamp {
			continue
		}
		p := programs[index]
		found := examine(run, p)
		s.found[p.Program] = found
		count++
		if budget != WholeRun {
			budget -= int64(found.promptBytes + found.responseBytes + bytesPerProgram)
		}
	}
}

func examine(run *lineage.Run, p surveyed) finding {
	change := run.Change(p.Program)
	found := finding{stamp: p.stamp, responseBytes: len(change.Thinking) + len(change.Response), compared: change.Comparable()}
	if change.Prompt != "" {
		found.promptBytes = len(change.System) + len(change.Prompt)
	}
	found.edits = EditCounts{All: len(change.Applied), Missed: len(change.Applied) - change.AppliedCount()}
	if found.edits.All > 0 && found.edits.Missed == found.edits.All {
		found.edits.Wasted = 1
	}
	for _, miss := range change.Misses() {
		if miss.Spacing {
			found.edits.Spacing++
		}
	}
	context := explain.ContextOf(&change)
	for _, shown := range context {
		if shown.Program != nil && !slices.Contains(found.shown, shown.Program) {
			found.shown = append(found.shown, shown.Program)
		}
	}
	found.lender = explain.BorrowingOf(&change, context).From.Program
	return found
}

func (s *Surveyor) sum(programs []surveyed) Survey {
	survey := Survey{Inspired: map[*lineage.Program][]Inspired{}, Bytes: map[*lineage.Program]int{}}
	for _, p := range programs {
		found := s.found[p.Program]
		if found.stamp != p.stamp {
			continue
		}
		survey.add(found, p.improved)
		survey.Bytes[p.Program] = found.promptBytes + found.responseBytes
		for _, shown := range found.shown {
			survey.Inspired[shown] = append(survey.Inspired[shown], Inspired{p.Ref, shown == found.lender})
		}
	}
	return survey
}

func (s *Survey) add(found finding, improved bool) {
	s.Read++
	s.Prompts += min(found.promptBytes, 1)
	s.Responses += min(found.responseBytes, 1)
	s.PromptBytes += found.promptBytes
	s.ResponseBytes += found.responseBytes
	s.Edits.All += found.edits.All
	s.Edits.Missed += found.edits.Missed
	s.Edits.Spacing += found.edits.Spacing
	s.Edits.Wasted += found.edits.Wasted
	if improved && found.compared && len(found.shown) > 0 {
		s.Improvements++
		if found.lender != nil {
			s.Borrowed++
		}
	}
}
