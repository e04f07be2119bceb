package wandb

import "time"

// rhythm is how long a log's blocks take to fill. wandb-core writes only whole ones, so a live run may show nothing for that long.
type rhythm struct {
	block   int64
	began   float64 // the time of the block's first record
	longest float64
	latest  float64 // of any record
}

// note takes in the time of a record, if it has one.
func (r *rhythm) note(offset int64, at float64) {
	if !(at > 0) {
		return
	}
	r.latest = max(r.latest, at)
	if r.began > 0 && offset/blockSize == r.block {
		return
	}
	if r.began > 0 {
		r.longest = max(r.longest, at-r.began)
	}
	r.block, r.began = offset/blockSize, at
}

func (r *rhythm) heldBack() time.Duration {
	// A run that logs nothing fills a block with system statistics in about this time.
	const withStatisticsAlone = 20 * time.Minute
	const day = 24 * 3600
	if r.longest == 0 {
		return withStatisticsAlone
	}
	return time.Duration(2 * min(r.longest, day) * float64(time.Second))
}
