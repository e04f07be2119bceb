package gepa

import (
	"maps"
	"slices"
	"strings"

	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// history is what a run's files say together. It never changes once it is made.
type history struct {
	candidates map[int]*candidate
	rejected   []*proposal
	failures   []lineage.Failure
	frontier   jsontree.Value
	ending     lineage.Ending
	// reached is the last iteration of the trace, and logged says that the log, which alone has errors, has any.
	reached int
	logged  bool
}

// candidate is an accepted program. Each field comes from the first file that has it.
type candidate struct {
	iteration  int
	parents    []int
	components []lineage.Component
	examples   []lineage.Example
	objectives []lineage.Example
	// score is exact, and pageScore has four decimals.
	score, pageScore *float64
	metricCalls      jsontree.Value
	inState          bool
	// proposal is nil for the seed.
	proposal *proposal
}

func newHistory(state, candidates, trace, page jsontree.Value, l *log) *history {
	h := &history{candidates: map[int]*candidate{}, frontier: state.Get(frontierKey)}
	h.addState(state)
	for i, texts := range candidates.Items {
		h.candidate(i).fillComponents(texts)
	}
	h.addPage(page)
	if pickled := state.Get(traceKey); len(pickled.Items) >= len(trace.Items) {
		trace = pickled
	}
	traced := h.addTrace(trace)
	h.addLog(l, traced)
	return h
}

func (h *history) candidate(index int) *candidate {
	if h.candidates[index] == nil {
		h.candidates[index] = &candidate{iteration: lineage.Unknown}
	}
	if index == 0 {
		h.candidates[index].iteration = 0
	}
	return h.candidates[index]
}

func (h *history) indexes() []int { return slices.Sorted(maps.Keys(h.candidates)) }

func (c *candidate) fillComponents(texts jsontree.Value) {
	if c.components == nil {
		c.components = componentsIn(texts)
	}
}

func (c *candidate) fillParents(parents []int) {
	if c.parents == nil {
		c.parents = parents
	}
}

func (h *history) addState(state jsontree.Value) {
	for i, texts := range state.Get(candidatesKey).Items {
		item := func(key string) jsontree.Value {
			if list := state.Get(key).Items; i < len(list) {
				return list[i]
			}
			return jsontree.Value{}
		}
		c := h.candidate(i)
		c.inState = true
		c.components = componentsIn(texts)
		c.parents = indexesIn(item(parentsKey))
		c.examples = examplesIn(item(examplesKey))
		c.objectives = examplesIn(item(objectivesKey))
		c.metricCalls = item(callsKey)
		if len(c.examples) > 0 {
			c.score = new(sum(numbersIn(item(examplesKey))) / float64(len(c.examples)))
		}
	}
}

func (h *history) addPage(page jsontree.Value) {
	for _, node := range page.Items {
		for _, index := range indexesIn(node.Get("idx")) {
			c := h.candidate(index)
			c.fillComponents(node.Get("components"))
			c.fillParents(countsIn(strings.Split(node.Get("parents").Text, ",")))
			c.pageScore = new(numberOf(node.Get("score")))
		}
	}
}

// addTrace returns the proposals of each iteration that the trace has.
func (h *history) addTrace(trace jsontree.Value) map[int][]*proposal {
	traced := map[int][]*proposal{}
	for _, entry := range trace.Items {
		counted := indexesIn(entry.Get("i"))
		if len(counted) != 1 {
			continue
		}
		iteration := counted[0] + 1
		h.reached = max(h.reached, iteration)
		traced[iteration] = proposalsIn(entry, iteration)
		accepted := indexesIn(entry.Get("new_program_indices"))
		if accepted == nil {
			accepted = indexesIn(entry.Get("new_program_idx"))
		}
		left := slices.Clone(traced[iteration])
		for _, index := range accepted {
			c := h.candidate(index)
			c.iteration = iteration
			left = c.takeProposal(left)
		}
		h.rejected = append(h.rejected, left...)
	}
	return traced
}

// takeProposal gives the candidate the first proposal that has its parent, and returns the rest.
// Where an iteration tried several, the trace does not say which was which.
func (c *candidate) takeProposal(proposals []*proposal) []*proposal {
	if len(proposals) == 0 {
		return nil
	}
	at := max(0, slices.IndexFunc(proposals, func(p *proposal) bool { return slices.Equal(p.parents, c.parents) }))
	c.proposal = proposals[at]
	c.fillParents(c.proposal.parents)
	return slices.Delete(proposals, at, at+1)
}

func (h *history) addLog(l *log, traced map[int][]*proposal) {
	h.logged = l.seedScore != nil || len(l.iterations) > 0
	if l.seedScore != nil && h.candidate(0).score == nil {
		h.candidate(0).score = l.seedScore
	}
	for _, it := range l.iterations {
		h.ending = endingOf(it, h.reached)
		proposals, isTraced := traced[it.number]
		for _, logged := range it.accepted {
			h.addLogged(logged, it)
		}
		if len(proposals) == 1 {
			proposals[0].texts = it.wholeTexts()
		}
		if !isTraced {
			for _, verdict := range it.rejections {
				rejected := it.proposal()
				rejected.verdict = verdict
				h.rejected = append(h.rejected, rejected)
			}
		}
		if it.hasFailed() {
			failure := lineage.Failure{Time: lineage.Untimed(it.number), Cause: it.failure, Iteration: int32(it.number)}
			failure.Evaluated = len(it.texts) > 0 // the model had answered
			h.failures = append(h.failures, failure)
			// The error may have come after the sample was scored, and before any verdict.
			h.rejected = slices.DeleteFunc(h.rejected, func(p *proposal) bool { return p.iteration == it.number && len(it.rejections) == 0 })
		}
	}
}

func (h *history) addLogged(logged loggedCandidate, it loggedIteration) {
	c := h.candidate(logged.index)
	if c.iteration == lineage.Unknown {
		c.iteration = it.number
		c.proposal = it.proposal()
		c.fillParents(c.proposal.parents)
	}
	if c.score == nil {
		c.score = logged.score
		c.examples = logged.examples
		c.objectives = logged.objectives
	}
}

// hasFailed is false where only some of an iteration's several reflections did.
func (it loggedIteration) hasFailed() bool {
	if it.failure == "" || len(it.accepted) > 0 || endsBudget(it.failure) {
		return false
	}
	return it.raised || len(it.texts) == 0
}

// proposal returns what the log tells of the iteration's proposal. Of several, it cannot tell which was whose.
func (it loggedIteration) proposal() *proposal {
	p := &proposal{iteration: it.number, parents: it.merged, texts: it.wholeTexts()}
	if parents := slices.Compact(slices.Clone(it.selected)); len(parents) == 1 {
		p.parents = parents
	}
	return p
}

func (it loggedIteration) wholeTexts() []loggedText {
	if len(it.selected) != 1 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(it.texts), func(text loggedText) bool { return text.Length == 0 })
}
