package export

import (
	"context"
	"iter"
	"slices"
)

// writeTrajectories writes the path to each chosen transition that has no chosen one
// below it. So every chosen transition is in a trajectory, and none has a gap.
func (j *job) writeTrajectories(ctx context.Context, trees []tree) error {
	for _, t := range trees {
		t.markAncestors()
		if j.Skip != nil {
			j.dropDamaged(ctx, t)
		}
		for _, n := range t.nodes {
			switch {
			case !n.isTransition:
			case n.damaged:
				j.report.LeftOut[Unreadable]++
			case n.onPath():
				j.report.Distinct++
			default:
				j.report.LeftOut[Filtered]++
			}
		}
		depths := map[*node]int{}
		for n := range t.ends {
			j.total += n.inherit(depths, func(n *node) bool { return n.isTransition })
		}
	}
	for _, t := range trees {
		for end := range t.ends {
			if err := j.writeTrajectory(ctx, t, end); err != nil {
				return err
			}
			j.report.Trajectories++
		}
	}
	return nil
}

func (n *node) onPath() bool { return n.isTransition && (n.chosen || n.below) }

func (t tree) ends(yield func(*node) bool) {
	for _, n := range t.nodes {
		if n.chosen && !n.below && !yield(n) {
			return
		}
	}
}

func (t tree) markAncestors() {
	for _, n := range t.nodes {
		n.below = false
	}
	for _, n := range t.nodes {
		for up := n.parent; n.chosen && up != nil && !up.below; up = up.parent {
			up.below = true
		}
	}
}

// inherit counts the nodes from the root to n for which something holds. known keeps it linear over a tree.
func (n *node) inherit(known map[*node]int, holds func(*node) bool) (total int) {
	var path []*node
	for found := false; n != nil; n = n.parent {
		if total, found = known[n]; found {
			break
		}
		path = append(path, n)
	}
	for _, at := range slices.Backward(path) {
		if holds(at) {
			total++
		}
		known[at] = total
	}
	return total
}

// dropDamaged tries each step beforehand, since a row that is half written cannot be
// skipped. Trajectories then end above a step that cannot be loaded.
func (j *job) dropDamaged(ctx context.Context, t tree) {
	failed := map[*node]bool{}
	for steps := range inOrder(ctx, t.loaders, t.batches((*node).onPath), loadSteps) {
		for _, s := range steps {
			if s.err != nil {
				failed[s.node] = true
				j.Skip(s.err)
			}
		}
	}
	known := map[*node]int{}
	for _, n := range t.nodes {
		if n.onPath() && n.inherit(known, func(n *node) bool { return failed[n] }) > 0 {
			n.chosen, n.damaged = false, true
		}
	}
	t.markAncestors()
}

type loadedStep struct {
	transition
	node *node
	err  error
}

func loadSteps(b []*node) []loadedStep {
	steps := make([]loadedStep, len(b))
	for i, n := range b {
		t, err := n.transition(true)
		steps[i] = loadedStep{t, n, err}
	}
	return steps
}

// steps loads a path's transitions, a few at a time.
func (j *job) steps(ctx context.Context, loaders int, path []*node) iter.Seq2[transition, error] {
	return func(yield func(transition, error) bool) {
		for steps := range inOrder(ctx, loaders, slices.Chunk(path, treeBatch), loadSteps) {
			for _, s := range steps {
				if s.err != nil {
					s.err = UnreadableError{s.err}
				}
				if s.action.Response == "" {
					j.report.NoResponse++
				}
				if j.report.Steps++; !yield(s.transition, s.err) {
					return
				}
			}
			j.advance(len(steps))
		}
		if err := ctx.Err(); err != nil {
			yield(transition{}, err)
		}
	}
}

func (j *job) writeTrajectory(ctx context.Context, in tree, end *node) error {
	var path []*node
	root := end
	for n := end; n != nil; n = n.parent {
		if root = n; n.isTransition {
			path = append(path, n)
		}
	}
	slices.Reverse(path)
	if j.What == Trajectories {
		return j.write(row{cells: slices.Concat(in.run, trajectoryCells(root, end)), tail: func(yield func(value, error) bool) {
			for t, err := range j.steps(ctx, in.loaders, path) {
				if !yield(tuple(t.cells()...), err) {
					return
				}
			}
		}})
	}
	index := 0
	for t, err := range j.steps(ctx, in.loaders, path) {
		if err == nil {
			err = j.write(row{cells: slices.Concat(in.run, t.layoutCells(j.Layout, j.report.Trajectories, index, index == len(path)-1))})
		}
		if index++; err != nil {
			return err
		}
	}
	return nil
}
