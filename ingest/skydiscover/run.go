package skydiscover

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"evoscope/ingest/internal/logview"
	"evoscope/ingest/internal/saved"
	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// run is what the sources of one output folder share.
type run struct {
	folder *saved.Folder
	ids    *idTable // from checkpoints, whose programs outlive them

	mu        sync.Mutex
	accounts  map[string]account           // by file
	histories map[string][]lineage.Failure // by file
	changed   bool
	reading   map[source.Source]bool
	sent      []*lineage.Source
}

func newRun(path string) *run {
	r := &run{ids: newIDTable(), accounts: map[string]account{}, histories: map[string][]lineage.Failure{}, reading: map[source.Source]bool{}}
	r.folder = saved.NewFolder(path, r.dialect())
	return r
}

// account is what a log or a file of statistics tells of a launch. Its lists only grow.
type account struct {
	path     string
	isLog    bool
	children []lineage.Fact
	lineage.Journal
}

// note replaces a file's account.
func (r *run) note(a account) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.changed = true
	if a.Began == 0 {
		delete(r.accounts, a.path)
	} else {
		r.accounts[a.path] = a
	}
}

// joined is a source after whose every change the launches are joined again.
type joined struct {
	run *run
	source.Source
}

func (j joined) Read(ctx context.Context, out tail.Sink) bool {
	j.run.setReading(j.Source, true)
	defer j.run.publish(out)
	return j.Source.Read(ctx, out)
}

func (j joined) Retract(out tail.Sink) {
	j.Source.Retract(out)
	j.run.setReading(j.Source, false)
	j.run.publish(out)
}

func (r *run) setReading(s source.Source, reading bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if reading {
		r.reading[s] = true
		return
	}
	delete(r.reading, s)
	if len(r.reading) == 0 {
		r.ids.forget()
	}
}

// publish states every launch afresh, since any file may complete an id or repeat a failure of another.
func (r *run) publish(out tail.Sink) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.ids.takeOutdated() && !r.changed {
		return
	}
	r.changed = false
	launches, outdated := r.addHistories(r.launches()), r.sent
	sources := make([]*lineage.Source, len(launches))
	for i, l := range launches {
		sources[i] = &lineage.Source{Path: l.path, Origin: lineage.FromLog, Label: "log"}
		if l.isLog {
			sources[i].Log = logview.File(l.path)
		}
		for j := range l.children {
			l.children[j].Source = sources[i]
		}
	}
	r.sent = sources
	out.Apply(func(run *model.Run) {
		for _, source := range outdated {
			run.Lineage.Forget(source)
		}
		for i, l := range launches {
			run.Lineage.Log(sources[i], l.Journal)
			run.Lineage.Add(l.children)
		}
	})
}

// launches joins the accounts that overlap in time.
func (r *run) launches() (launches []account) {
	const slack = 2 // seconds between an iteration's line in one file and in another
	byTime := func(a, b account) int { return cmp.Or(cmp.Compare(a.Began, b.Began), strings.Compare(a.path, b.path)) }
	for rest := slices.SortedFunc(maps.Values(r.accounts), byTime); len(rest) > 0; {
		count, until := 1, rest[0].Latest
		for ; count < len(rest) && rest[count].Began <= until+slack; count++ {
			until = max(until, rest[count].Latest)
		}
		launches = append(launches, r.join(rest[:count]))
		rest = rest[count:]
	}
	return launches
}

// join takes each child and each failure once. The launch's course is known only from a log.
func (r *run) join(accounts []account) account {
	launch := accounts[max(slices.IndexFunc(accounts, func(a account) bool { return a.isLog }), 0)]
	launch.Began = accounts[0].Began
	launch.children = nil
	launch.Failures = nil
	launch.Rejections = slices.Clone(launch.Rejections)
	own := newIDTable()
	for _, a := range accounts {
		for _, child := range a.children {
			own.add(child.ID, child.Parent)
		}
	}
	seen := map[string]bool{}
	failureAt := map[int32]int{} // by iteration
	for _, a := range accounts {
		launch.Latest = max(launch.Latest, a.Latest)
		if launch.Settings.Kind != jsontree.Object {
			launch.Settings = a.Settings
		}
		launch.Ranking = cmp.Or(launch.Ranking, a.Ranking)
		if a.Objectives != nil {
			launch.Objectives = a.Objectives
		}
		launch.Partial = launch.Partial && a.Partial
		for _, child := range a.children {
			child.ID = r.ids.complete(own.complete(child.ID))
			child.Parent = r.ids.complete(own.complete(child.Parent))
			if !seen[child.ID] {
				seen[child.ID] = true
				launch.children = append(launch.children, child)
			}
		}
		for _, failure := range a.Failures {
			if at, again := failureAt[failure.Iteration]; again {
				launch.Failures[at].Proposal = cmp.Or(launch.Failures[at].Proposal, failure.Proposal) // only the statistics have its island
				continue
			}
			failureAt[failure.Iteration] = len(launch.Failures)
			launch.Failures = append(launch.Failures, failure)
		}
	}
	slices.SortStableFunc(launch.Failures, func(a, b lineage.Failure) int { return cmp.Compare(a.Time, b.Time) })
	switch {
	case launch.Fresh:
	case len(launch.children) > 0:
		// The first iteration may fail, and each of its retries use up a number.
		const firstTry = 3
		_, firstFailed := failureAt[1]
		launch.Fresh = launch.ResumedAt == 0 && (launch.children[0].Iteration <= firstTry || firstFailed)
	case len(launch.Failures) > 0:
		launch.Began = launch.Failures[0].Time // nothing else ties it to its seed, which is later than its first line
	}
	return launch
}
