package export

import (
	"context"
	"io"
	"iter"
	"slices"
)

// treeBatch is how many programs are loaded together.
const treeBatch = 8

// subject is a program or an attempt. Any goroutine may load one.
type subject interface {
	// program returns the cells of programColumns.
	program() ([]value, error)
	// transition returns the step from the parent; without the code, if only the words are wanted.
	transition(withCode bool) (transition, error)
	id() string
	outcome() (score float64, metrics value)
}

// node is a subject's place in its family tree.
type node struct {
	subject
	parent *node
	// isTransition is false for a root or a migrant, and role then says which.
	isTransition bool
	role         Reason
	chosen       bool

	below   bool // a chosen transition descends from it
	damaged bool // its step could not be loaded
}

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

func (j *job) writeTrees(ctx context.Context, out io.Writer) error {
	trees := make([]tree, len(j.sources))
	for i, s := range j.sources {
		if trees[i].run = j.runCells(s.Run); s.Run.Study != nil {
			// Text is loaded a problem at a time and only the last is kept, so two loaders would evict each other.
			trees[i].nodes, trees[i].loaders = attemptNodes(s, j.Filter), 1
		} else {
			trees[i].nodes, trees[i].loaders = programNodes(s, j.Filter), mostLoaders
		}
		for _, n := range trees[i].nodes {
			if !n.isTransition && j.What != Programs {
				n.chosen = false
				j.report.LeftOut[n.role]++
			}
		}
	}
	if err := j.begin(out, j.treeColumns()); err != nil {
		return err
	}
	if j.What == Trajectories || j.What == Transitions && j.Layout != "" {
		return j.writeTrajectories(ctx, trees)
	}
	return j.writeNodes(ctx, trees)
}

// loadedRow is a node's cells, which are nil if it has no prompt for a chat.
type loadedRow struct {
	cells      []value
	noResponse bool
	err        error
}

// writeNodes writes one row for each chosen node.
func (j *job) writeNodes(ctx context.Context, trees []tree) error {
	for _, t := range trees {
		for _, n := range t.nodes {
			if n.chosen {
				j.total++
			} else if n.isTransition || j.What == Programs {
				j.report.LeftOut[Filtered]++
			}
		}
	}
	for _, t := range trees {
		for rows := range inOrder(ctx, t.loaders, t.batches(func(n *node) bool { return n.chosen }), j.loadRows) {
			for _, r := range rows {
				var err error
				switch {
				case r.err != nil:
					j.report.LeftOut[Unreadable]++
					err = j.unreadable(r.err)
				case r.cells == nil:
					j.report.LeftOut[NoPrompt]++
				default:
					if r.noResponse {
						j.report.NoResponse++
					}
					err = j.write(row{cells: slices.Concat(t.run, r.cells)})
				}
				if err != nil {
					return err
				}
			}
			j.advance(len(rows))
		}
	}
	return nil
}

func (j *job) loadRows(b []*node) []loadedRow {
	rows := make([]loadedRow, len(b))
	for i, n := range b {
		if j.What == Programs {
			rows[i].cells, rows[i].err = n.program()
			continue
		}
		t, err := n.transition(j.What == Transitions)
		if rows[i].err, rows[i].noResponse = err, t.action.Response == ""; j.What == Transitions {
			rows[i].cells = t.cells()
		} else if t.action.Prompt != "" {
			rows[i].cells = t.chatCells()
		}
	}
	return rows
}

// reaches reports whether a gain is at least MinGain, allowing for 0.3 - 0.2 being a little under 0.1.
func (f Filter) reaches(gain float64) bool {
	const slack = 1e-9
	return gain >= *f.MinGain-slack*max(*f.MinGain, -*f.MinGain)
}

// passes applies the filter to what is known of a node without loading it.
func (f Filter) passes(n *node, gain float64, newBest, onBestPath bool) bool {
	return (f.MinGain == nil || n.isTransition && f.reaches(gain)) && (newBest || !f.NewBest) && (onBestPath || !f.BestPath)
}

func allHold[T any, F ~func(T) bool](conditions []F, subject T) bool {
	return !slices.ContainsFunc(conditions, func(holds F) bool { return !holds(subject) })
}
