package export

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
// once: in LeftOut, or else in Rows (in Distinct, if rows go by trajectory).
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
}

// Renamed is a metric of a record, by its keys, and the column that holds it.
type Renamed struct {
	Keys   []string
	Column string
}
