package export

import (
	"iter"
	"math"
	"slices"
)

// treeBatch is how many programs are loaded together.
const treeBatch = 8

// subject is a program or an attempt. Any goroutine may load one.
type subject interface {
	// program returns the cells of programColumns.
	program() ([]value, error)
	// transition returns the step that made it; without the code, if only the words are wanted.
	transition(withCode bool) (transition, error)
	id() string
	outcome() (score float64, metrics value)
	// lead returns how much better its score is than that of another of its
	// start, or NaN, and how far apart the scores of identical programs lie.
	lead(over subject) (margin, noise float64)
}

// node is a subject's place in its family tree.
type node struct {
	subject
	parent *node
	// isTransition is false for a root or a migrant, and role then says which.
	isTransition bool
	role         Reason
	chosen       bool

	start int
	// origin is the same for all that answer one parent or, in a first round, one question.
	origin string
	scored bool
	failed bool
	// final is true if nothing could follow it, as opposed to nothing having been tried.
	final             bool
	reward, advantage float64

	below   bool // a chosen transition descends from it
	damaged bool // its step could not be loaded
	repeats int  // the trajectories that pass through it
}

// load returns the node's step, with the rewards that the export gives it.
func (n *node) load(withCode bool) (transition, error) {
	t, err := n.transition(withCode)
	t.reward = n.reward
	t.advantage = n.advantage
	if n.isTransition {
		t.group = n.origin
	}
	return t, err
}

// mayHavePrompt reports whether a model may have written it.
func (n *node) mayHavePrompt() bool { return n.isTransition || n.role != Migrant && n.role != Seed }

// tree is a run's nodes, in the order of the rows.
type tree struct {
	run   []value
	nodes []*node
	// loaders is how many batches may be loaded at once.
	loaders int
}

// batches returns the nodes that are wanted, a few at a time.
func (t tree) batches(wanted func(*node) bool) iter.Seq[[]*node] {
	return slices.Chunk(slices.DeleteFunc(slices.Clone(t.nodes), func(n *node) bool { return !wanted(n) }), treeBatch)
}

// settleRewards gives failures their reward, and each child its advantage. A group's
// mean is over all its rewards, so that filters do not change a row.
func (t tree) settleRewards(failureReward *float64) {
	type group struct{ mean, count float64 }
	groups := map[*node]group{}
	for _, n := range t.nodes {
		if !n.isTransition {
			n.reward = math.NaN()
		} else if n.failed && failureReward != nil {
			n.reward = *failureReward
		}
		if math.IsNaN(n.reward) {
			continue
		}
		// A running mean of equal rewards is exact, so that their advantages are zero.
		g := groups[n.parent]
		g.count++
		g.mean += (n.reward - g.mean) / g.count
		groups[n.parent] = g
	}
	for _, n := range t.nodes {
		n.advantage = n.reward - groups[n.parent].mean
	}
}

// countReward notes a reward that is null or may mislead, once it is known to be written.
func (j *job) countReward(n *node) {
	switch {
	case !math.IsNaN(n.reward):
		if n.failed && j.FailureReward == nil {
			j.report.ScoredFailures++
		}
	case !n.isTransition:
		j.report.NullRewards.NoParent++
	case n.failed:
		j.report.NullRewards.Failed++
	case !n.scored:
		j.report.NullRewards.NoScore++
	default:
		j.report.NullRewards.NoParentScore++
	}
}
