package source

// Named reports whether the user named this very file, alone or as well as a folder that holds it.
func (e *Entry) Named() bool { return e.Alone() || e.NamedInside }

// Accompanied is a Source whose content also lies in other files of its folder, as a
// SQLite database's does in its "-wal" file.
type Accompanied interface {
	// Companions returns the base names of those files, which need not exist. It is asked
	// once. The source is read whenever one of them changes, appears or goes.
	Companions() []string
}

// Copy is a Source that may be one of several records of one job, such as a table
// and an event file with the same values. The job is one run, that of the best of them.
type Copy interface {
	// Standing is asked between reads. Its Job must never change, once it is not "".
	Standing() Standing
}

// Standing places a source among the records of its job.
type Standing struct {
	// Job is the job's folder, or "" if the source is a run whatever lies beside it.
	Job string
	// Family is shared by sources that are read together.
	Family string
	// The highest Rank is best, and within it the highest Reach.
	Rank  int
	Reach float64
	// Owns says that the source shows the folder to be one job's. Unless some source does, all are read.
	Owns bool
	// Adds says that the source is read even if it is not the best, for any metrics and launches that
	// the best lacks. They join the best one's run, unless that is Complete.
	Adds, Complete bool
	// Divided says that the source has proved to hold several runs, so that those which would join it are runs of their own.
	Divided bool
	// Split names the held-out data in a source that Adds only results on that, such as "eval".
	Split string
}
