package shinka

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"evoscope/model/format"
)

// unrecorded describes the finished iterations that the folder has beyond the database's last, or returns "".
// A copy whose -wal file is stale or missing looks so.
func (f folder) unrecorded(lastRecorded int32) string {
	// A live run stores a row soon after its results, and has only a few in hand. An iteration that gave no program leaves a gap.
	const patience, inHand, widestGap = 2 * time.Minute, 4, 32
	var finished []int32
	overdue := false
	for generation, last := lastRecorded+1, lastRecorded; generation <= last+widestGap; generation++ {
		info, err := os.Stat(filepath.Join(string(f), iterationFolder(generation), "results", "correct.json"))
		if err != nil {
			continue
		}
		last = generation
		finished = append(finished, generation)
		overdue = overdue || time.Since(info.ModTime()) > patience
	}
	if !overdue && len(finished) <= inHand {
		return ""
	}
	return fmt.Sprintf("the folder has results of %s that the database lacks, up to %s. If it is a copy, its -wal file is stale or missing: copy both again",
		format.Plural(len(finished), "later iteration"), iterationFolder(finished[len(finished)-1]))
}
