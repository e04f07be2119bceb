package model

import "evoscope/model/lineage"

// Producer is a framework's description of itself.
type Producer struct {
	Kind Kind
	// Part is the one that each of its runs begins with.
	Part Part
	// Title is what people call it.
	Title string
	// Rules are for a lineage.
	Rules lineage.Rules
	// Gridless says that it never saves a feature grid, so none is waited for.
	Gridless bool
	// RunName, if set, names a run by the last two parts of its path.
	RunName func(parent, name string) string
	// Advise, if set, says why something is not on record and what would record it, or returns "".
	Advise func(Gap) string
	// Remedies, if set, says what to change when a run of it goes wrong.
	Remedies func(*Run) Remedies
	// Resume, if set, says how to go on from a checkpoint.
	Resume func(checkpoint string) string
	// IterationsFlag, if set, tells a resume how many iterations to run from there.
	IterationsFlag string
}

// Remedies are a line of advice for each trouble, in the producer's own settings. One that is "" leaves the general advice.
type Remedies struct {
	Diverged, Overfitting, Regressed, EntropyCollapse, Truncated, NoSignal string

	// Unusable is for responses that give no program, and Failing for programs whose evaluation fails.
	Unusable, Failing, BrokenParents string
	// Unchanged is for edits that do not apply, and Repeats for other code that the run already had.
	Unchanged, Repeats, Ties, Plateau string
}

// Gap is something that a user looks for and a run has not recorded.
type Gap struct {
	// Part is code, system, prompt, response or artifacts of a program, or the run's grid.
	Part string
	// Known are the kinds of source that describe the program, and Written those that its start has.
	Known, Written lineage.Origin
	// Newest is true if no source but the log has come as far as the program.
	Newest bool
	// Proposal is true if it is no program that lacks the part, but a failed or rejected proposal.
	Proposal bool
}

// Advice returns the producer's words on a gap, or "". Any goroutine may call it.
func (p *Producer) Advice(gap Gap) string {
	if p.Advise == nil {
		return ""
	}
	return p.Advise(gap)
}
