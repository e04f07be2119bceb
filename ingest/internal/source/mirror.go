package source

import "time"

// Mirror is a Source that may repeat a log that its trainer wrote too. It then joins that log's run, with what it adds.
type Mirror interface {
	// Likeness is asked between reads. It returns the same pointer until there is more to go by.
	Likeness() *Likeness
	// SetJoined is called after Retract, or before the first Read.
	SetJoined(joined bool)
}

// Likeness is how to recognise the log that a Mirror repeats.
type Likeness struct {
	// Named are folders in which the mirror says that the trainer writes. Near is the one that it lies in itself.
	Named []string
	Near  string
	// Synced are folders of event files that it says it copies, of a launch at the time Began.
	Synced []string
	Began  time.Time
	// Curves are the first values of some results, of those too precise to recur by chance.
	Curves [][]float32
}
