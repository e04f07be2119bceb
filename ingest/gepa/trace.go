package gepa

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// proposal is a new candidate that was tried on a few training examples.
type proposal struct {
	iteration int
	// parents has two for a merge, and none if the files do not tell.
	parents []int
	// examples are the ids of the training examples. before has each parent's scores on them.
	examples []string
	before   [][]float64
	after    []float64
	// verdict is the log's, where the trace has not come so far.
	verdict string
	// components are known if the trace has them; otherwise the log may have the changed texts.
	components []lineage.Component
	texts      []loggedText
	// entry is the trace's whole object for the iteration.
	entry jsontree.Value
}

// proposalsIn returns what one entry of the trace tried, the largest gain first.
func proposalsIn(entry jsontree.Value, iteration int) []*proposal {
	if after := entry.Get("new_program_subsample_scores"); after.Kind == jsontree.Array {
		parents := indexesIn(entry.Get("merged_entities"))
		return []*proposal{{
			iteration: iteration,
			parents:   parents[:min(len(parents), 2)], // the third is their ancestor
			examples:  textsIn(entry.Get("subsample_ids")),
			before:    [][]float64{numbersIn(entry.Get("id1_subsample_scores")), numbersIn(entry.Get("id2_subsample_scores"))},
			after:     numbersIn(after),
			entry:     entry,
		}}
	}
	tasks, parentKey := entry.Get("tasks").Items, "parent_idx"
	if len(tasks) < 2 {
		tasks, parentKey = []jsontree.Value{entry}, "selected_program_candidate"
	}
	var proposals []*proposal
	for _, task := range tasks {
		if after := task.Get("new_subsample_scores"); after.Kind == jsontree.Array {
			proposals = append(proposals, &proposal{
				iteration:  iteration,
				parents:    indexesIn(task.Get(parentKey)),
				examples:   textsIn(task.Get("subsample_ids")),
				before:     [][]float64{numbersIn(task.Get("subsample_scores"))},
				after:      numbersIn(after),
				components: componentsIn(task.Get("proposed_candidate")),
				entry:      entry,
			})
		}
	}
	slices.SortStableFunc(proposals, func(a, b *proposal) int { return cmp.Compare(b.gain(), a.gain()) })
	return proposals
}

func (p *proposal) gain() float64 { return sum(p.after) - sum(p.before[0]) }

// whyRejected gives the sums that GEPA compared.
func (p *proposal) whyRejected() string {
	if p.after == nil {
		return p.verdict
	}
	if len(p.before) == 2 {
		return fmt.Sprintf("%.6g against its parents' %.6g and %.6g, on a sample of %d", sum(p.after), sum(p.before[0]), sum(p.before[1]), len(p.after))
	}
	return fmt.Sprintf("%.6g against its parent's %.6g, on a training sample of %d", sum(p.after), sum(p.before[0]), len(p.after))
}

var comparedSums = regexp.MustCompile(`score (\S+) is not better than old score (\S+),`)

// isTie reports whether a mutation scored just as its parent did.
func (p *proposal) isTie() bool {
	if sums := comparedSums.FindStringSubmatch(p.verdict); p.after == nil && sums != nil {
		return sums[1] == sums[2]
	}
	return p.after != nil && len(p.before) == 1 && sum(p.after) == sum(p.before[0])
}

func sum(numbers []float64) (total float64) {
	for _, number := range numbers {
		total += number
	}
	return total
}

// numberOf also takes a number in quotes.
func numberOf(v jsontree.Value) float64 {
	if v.Kind == jsontree.String {
		return numberIn(v.Text)
	}
	return v.Float()
}

// scoreOf also takes a boolean, which a metric may return.
func scoreOf(v jsontree.Value) float64 {
	switch {
	case v.Kind != jsontree.Bool:
		return numberOf(v)
	case v.Text == "true":
		return 1
	}
	return 0
}

func numbersIn(list jsontree.Value) []float64 {
	numbers := make([]float64, len(list.Items))
	for i, item := range list.Items {
		numbers[i] = scoreOf(item)
	}
	return numbers
}

func textsIn(list jsontree.Value) []string {
	texts := make([]string, len(list.Items))
	for i, item := range list.Items {
		texts[i] = item.String()
	}
	return texts
}

// indexesIn returns the indexes in a list, or the one that a value is.
func indexesIn(v jsontree.Value) (indexes []int) {
	for _, item := range append([]jsontree.Value{v}, v.Items...) {
		if number := numberOf(item); number >= 0 && number < 1<<30 && number == math.Trunc(number) {
			indexes = append(indexes, int(number))
		}
	}
	return indexes
}

// examplesIn reads scores by id or, from older versions, by place.
func examplesIn(scores jsontree.Value) (examples []lineage.Example) {
	for i, item := range scores.Items {
		id := item.Key
		if scores.Kind == jsontree.Array {
			id = strconv.Itoa(i)
		}
		examples = append(examples, lineage.Example{ID: id, Score: scoreOf(item)})
	}
	return examples
}

func componentsIn(candidate jsontree.Value) (components []lineage.Component) {
	if candidate.Kind != jsontree.Object {
		return nil
	}
	for _, item := range candidate.Items {
		components = append(components, lineage.Component{Name: item.Key, Text: item.String()})
	}
	return components
}
