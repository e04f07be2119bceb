package autoresearch

import (
	"slices"
	"strconv"

	"evoscope/ingest/autoresearch/internal/git"
	"evoscope/ingest/internal/fields"
	"evoscope/model/lineage"
)

// inGit is the rank of the facts that give code.
const inGit = lineage.FromState

// try is a row in its place in a start.
type try struct {
	*row
	id string
	// parent is an index, or -1 for the seed.
	parent int
	// hasOwnHash is true if its hash, known to git or not, names the code that was tried.
	hasOwnHash bool
	// code is its commit, or nil. It is inferred if the row did not name it.
	code     *git.Commit
	inferred bool
}

// launch ties a start's journal to its seed.
type launch struct {
	journal lineage.Journal
	seed    lineage.Fact
}

// telling is a log as the model takes it.
type telling struct {
	facts    []lineage.Fact
	launches []launch
	sources  []*lineage.Source
}

func (t telling) replace(outdated telling, run *lineage.Run) {
	// The new facts come first, so that programs keep their identity.
	run.Add(t.facts)
	for _, source := range outdated.sources {
		run.Forget(source)
	}
	for _, l := range t.launches {
		run.Log(l.seed.Source, l.journal)
		run.Add([]lineage.Fact{l.seed})
	}
}

// tell gives each fact its index in its start as Offset.
func (r *reader) tell(l log) (t telling) {
	var starts [][]try
	taken := map[string]bool{}
	for _, s := range l.starts {
		starts = append(starts, r.arrange(s, l.commitsOnlyKept, taken))
	}
	all := slices.Concat(starts...)
	// Programs are ordered by time, so either all have one or none does.
	timed := !slices.ContainsFunc(all, func(t try) bool { return t.when() == 0 })
	time, count := lineage.Untimed(0), 0
	for number, tries := range starts {
		if len(tries) == 0 {
			continue
		}
		s, path := l.starts[number], r.file.Path
		code := newCodeStore(r.repository, path, tries)
		rows := &lineage.Source{Path: path, Part: number, Origin: lineage.FromTrace, Label: "results", Store: newRowStore(path, tries, code)}
		commits := &lineage.Source{Path: path, Part: number, Origin: inGit, Label: "git", Store: code}
		journal := &lineage.Source{Path: path, Part: number, Origin: lineage.FromLog, Label: "results"}
		t.sources = append(t.sources, rows, commits, journal)
		for i, try := range tries {
			const moment = 0.001 // keeps the order of the rows where clocks do not
			count++
			if timed {
				time = max(try.when(), time+moment)
			} else {
				time = lineage.Untimed(count)
			}
			f := factOf(tries, i, time)
			if i == 0 {
				t.launches = append(t.launches, launch{s.journal(tries, time), from(journal, f)})
			}
			if try.code != nil {
				coded := from(commits, f)
				coded.HasCode = true
				coded.Code = lineage.DigestOf(try.code.Tree.String())
				t.facts = append(t.facts, coded)
			}
			f.Metrics, f.Detail = s.result(try)
			t.facts = append(t.facts, from(rows, f))
		}
	}
	return t
}

func from(source *lineage.Source, f lineage.Fact) lineage.Fact {
	f.Source = source
	return f
}

func factOf(tries []try, i int, time float64) lineage.Fact {
	f := fields.NewFact()
	f.ID = tries[i].id
	f.Time = time
	f.Iteration = int32(i)
	f.Line = int32(tries[i].line)
	f.Offset = int64(i)
	if parent := tries[i].parent; parent >= 0 {
		f.Parent = tries[parent].id
	}
	return f
}

// when returns the row's time, or else its commit's, or 0.
func (t try) when() float64 {
	if t.time == 0 && t.code != nil {
		return t.code.Time
	}
	return t.time
}

// arrange hangs each row from the last kept one before it. taken has the ids of the log so far.
func (r *reader) arrange(s *start, commitsOnlyKept bool, taken map[string]bool) []try {
	uses := map[string]int{}
	for _, row := range s.rows {
		uses[row.commit]++
	}
	tries := make([]try, len(s.rows))
	trunk, onTrunk := -1, map[string]bool{}
	for i := range s.rows {
		t := try{row: &s.rows[i], id: "line-" + strconv.Itoa(s.rows[i].line), parent: trunk}
		// A try that was never committed carries the hash of what it was tried on.
		if i == 0 || t.verdict == kept {
			t.hasOwnHash = git.IsHash(t.commit) && !onTrunk[t.commit]
			trunk, onTrunk[t.commit] = i, true
		} else {
			t.hasOwnHash = git.IsHash(t.commit) && !commitsOnlyKept && uses[t.commit] == 1
		}
		if t.hasOwnHash && !taken[t.commit] {
			t.id, taken[t.commit] = t.commit, true
		}
		if commit, found := r.commits[t.commit]; found && t.hasOwnHash {
			t.code = &commit
		}
		tries[i] = t
	}
	r.inferSeed(tries)
	return tries
}

// inferSeed gives a baseline that names no commit the one on which its first child was made.
func (r *reader) inferSeed(tries []try) {
	child := slices.IndexFunc(tries, func(t try) bool { return t.parent == 0 && t.code != nil })
	if child < 0 || tries[0].code != nil {
		return
	}
	if commit, err := r.repository.Commit(tries[child].code.Parent); err == nil {
		tries[0].code = &commit
		tries[0].inferred = true
	}
}

func (s *start) result(t try) (lineage.Metrics, *lineage.Detail) {
	detail := &lineage.Detail{Failure: t.failure(), Discarded: t.verdict != kept && (t.parent >= 0 || t.verdict != undecided)}
	// A try that the agent cut short has no result, and did not fail.
	score := t.metrics.Number(s.ranking.Metric)
	isPlaceholder := score == 0 && t.verdict != kept && s.ranking.Minimize && !s.keptZero()
	hasScore := slices.ContainsFunc(t.metrics, func(m lineage.Metric) bool { return m.Name == s.ranking.Metric })
	if isPlaceholder || !hasScore {
		return nil, detail
	}
	return t.metrics, detail
}

// keptZero reports whether 0 is a real score. If not, it would pass for a record.
func (s *start) keptZero() bool {
	return slices.ContainsFunc(s.rows, func(r row) bool { return r.verdict == kept && r.metrics.Number(s.ranking.Metric) <= 0 })
}

// journal dates a start, also if some of its commits are gone. The seed's commit may be much older than the loop.
func (s *start) journal(tries []try, seedTime float64) lineage.Journal {
	j := lineage.Journal{Began: seedTime, Fresh: true, TrueTimes: true, Reached: len(tries) - 1, Settings: s.settings}
	j.Ranking, j.RankingAssumed = s.ranking, s.directionAssumed
	var times []float64
	for i, t := range tries {
		if t.when() > 0 && (i > 0 || t.time > 0) {
			times = append(times, t.when())
		}
	}
	// Where tries are not committed, the last commit says nothing of when the loop last worked.
	last := tries[len(tries)-1]
	if len(times) > 0 && (last.when() > 0 || last.hasOwnHash) {
		j.Began, j.Latest = slices.Min(times), slices.Max(times)
	}
	return j
}
