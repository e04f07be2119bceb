package export

import (
	"context"
	"io"
	"slices"

	"evoscope/model"
)

// What says what a row stands for.
type What string

// The kinds of row that more than their own file needs to name.
const (
	Records      What = "records"
	Programs     What = "programs"
	Transitions  What = "transitions"
	Trajectories What = "trajectories"
	Chat         What = "chat"
	Pairs        What = "pairs"
)

// Kind is one way of turning runs into rows.
type Kind struct {
	What What
	// Noun is what a row is called when they are counted, and Row describes one for the help.
	Noun, Row string
	// Needs completes "export WHAT needs", for paths where no run fits.
	Needs string
	// Flags are those that it takes, of the flags that not every kind does.
	Flags []string
	// Fits reports whether a run has such rows.
	Fits func(*model.Run) bool
	// write calls begin and then write for each row, or leaves both to writeTable.
	write func(j *job, ctx context.Context, out io.Writer) error
}

// Kinds is every export, in the order of the help. Several may share a What, each for its own
// sort of run. One export has one schema, so it uses the first of them that fits any of its runs.
var Kinds = []Kind{
	{What: Records, Noun: "record", Row: "a step of a metric log, with its writes merged", Needs: "a metric log", Fits: hasLog, write: (*job).writeRecords},
	treeKind(Programs, "program", "a program or attempt, with its code and metrics"),
	triesKind,
	treeKind(Transitions, "transition", "a parent and its child, with the prompt, response and reward", "failure-reward", "layout"),
	treeKind(Trajectories, "trajectory", "a path from a root to a leaf, with its transitions", "failure-reward"),
	treeKind(Chat, "chat", "a prompt and its response, as messages", "failure-reward", "include-roots"),
	treeKind(Pairs, "pair", "a better and a worse response to one prompt, for DPO", "failure-reward", "pair-by"),
	runsKind,
	rolloutKind("rollouts", "sample", "a sample of a language model, with its reward and advantage", (*job).writeRollouts),
	rolloutKind(Chat, "chat", "a sample, as messages", (*job).writeRolloutChats),
	rolloutKind(Pairs, "pair", "a better and a worse sample of one group", (*job).writeRolloutPairs),
}

// FilterFlags choose programs and attempts.
var FilterFlags = []string{"min-gain", "new-best", "best-path", "program", "path-to", "where"}

func treeKind(what What, noun, row string, flags ...string) Kind {
	return Kind{
		What: what, Noun: noun, Row: row, Needs: "a run with programs or attempts",
		Flags: slices.Concat(FilterFlags, flags), Fits: hasTree, write: (*job).writeTrees,
	}
}

func hasLog(run *model.Run) bool { return run.Log != nil }

func hasTree(run *model.Run) bool { return run.Lineage != nil || run.Study != nil }

// KindFor returns the kind that writes such rows of some runs, and false if none of them has any.
func (w What) KindFor(runs []*model.Run) (Kind, bool) {
	for _, kind := range Kinds {
		if kind.What == w && slices.ContainsFunc(runs, kind.Fits) {
			return kind, true
		}
	}
	return Kind{}, false
}
