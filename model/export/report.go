package export

import "evoscope/model/secret"

// Reason says why a step, program or attempt is in no row.
type Reason uint8

// The reasons. Where several hold, the first counts.
const (
	Migrant Reason = iota
	Seed
	// Orphan is a program, other than a seed, whose parent is not known.
	Orphan
	FirstRound
	Filtered
	// Unreadable is a record that cannot be loaded back, or a step of a trajectory through one.
	Unreadable
	NoPrompt
	reasons
)

// Report accounts for an export. Each step of a log, program or attempt counts
// once: in LeftOut or Unpaired, or else in Rows (in Distinct, if rows are pairs or go by trajectory).
type Report struct {
	Rows    int
	LeftOut [reasons]int
	// Trajectories share their early steps: Steps counts those each time, and Distinct once.
	Trajectories, Steps, Distinct int
	// NoResponse counts the steps that were written although their response is not on record.
	NoResponse int
	// NonFinite counts the NaNs and infinities of records, which are written as null.
	NonFinite int
	// Renamed lists the metrics whose column has another name, because theirs was taken.
	Renamed []Renamed
	// Masked counts the keys that were hidden in texts, and MaskedSettings the values that were hidden for their names.
	Masked         secret.Tally
	MaskedSettings int
	// Notes are whatever else a kind of row has to tell, a line each.
	Notes []string

	// NullRewards counts the distinct steps that were written without a reward, by cause.
	NullRewards struct{ Failed, NoScore, NoParentScore, NoParent int }
	// ScoredFailures counts the failed evaluations whose reward comes from the score that they were given.
	ScoredFailures int
	// Unpaired counts the programs that have a prompt but are in no pair. Alone have
	// no rival, and TooClose none that is better or worse by more than noise.
	Unpaired struct{ NoResponse, NoScore, Alone, TooClose int }
	// OtherPrompt counts the pairs whose rejected response answered another prompt.
	OtherPrompt int
}

// Renamed is a metric of a record, by its keys, and the column that holds it.
type Renamed struct {
	Keys   []string
	Column string
}
