package mlflow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"evoscope/ingest/internal/training"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/model/machine"
)

// run is what either store holds of one run, and how much of it the model has.
type run struct {
	key model.Key
	facts
	points  points
	samples []machine.Sample
	// latest is the time of its own last sign of life, in epoch seconds, and latestInside that of the runs nested in it.
	latest, latestInside float64
	// changed is true if the facts have, since they were sent.
	changed bool

	store       *store // nil while the model has no log of the run, or must be given a new one
	samplesSent int
	shown       bool
}

func newRun(key model.Key, id string, inOrder func(a, b point) int) *run {
	return &run{key: key, facts: facts{id: id, params: map[string]string{}, tags: map[string]string{}}, points: points{inOrder: inOrder}}
}

func (r *run) add(name string, p point) {
	r.latest = max(r.latest, p.time)
	if gauge, measured := strings.CutPrefix(name, "system/"); measured {
		r.samples = append(r.samples, machine.Sample{Gauge: gaugeOf(gauge), Time: p.time, Value: p.value})
		return
	}
	p.key = r.points.keyOf(name)
	r.points.all = append(r.points.all, p)
}

// forgetPoints is for when they are to be read again.
func (r *run) forgetPoints() {
	r.points = points{inOrder: r.points.inOrder}
	r.samples = nil
	r.store = nil
}

var gpuGauge = regexp.MustCompile(`^gpu_(\d+)_(utilization|memory_usage)_percentage$`)

func gaugeOf(key string) machine.Gauge {
	switch gpu := gpuGauge.FindStringSubmatch(key); {
	case gpu != nil && gpu[2] == "utilization":
		return machine.Gauge{Kind: machine.GPUUse, Name: gpu[1]}
	case gpu != nil:
		return machine.Gauge{Kind: machine.GPUMemory, Name: gpu[1]}
	case key == "cpu_utilization_percentage":
		return machine.Gauge{Kind: machine.CPUUse}
	case key == "system_memory_usage_percentage":
		return machine.Gauge{Kind: machine.Memory}
	}
	return machine.Gauge{Kind: machine.Other, Name: key}
}

// sender lets a source show and hide runs, as one that is deleted and restored needs.
type sender struct{ send func(model.Batch) }

// Connect implements source.Divided.
func (s *sender) Connect(send func(model.Batch)) { s.send = send }

// hide takes the run from the model.
func (r *run) hide(send func(model.Batch)) {
	if r.shown {
		send(model.Batch{Run: r.key, Gone: true})
	}
	r.shown, r.store = false, nil
}

// publish sends what the model lacks, and reports whether there was anything.
func (r *run) publish(send func(model.Batch)) bool {
	if r.store != nil && !r.changed && r.points.sent == len(r.points.all) && r.samplesSent == len(r.samples) {
		return false
	}
	var log *curves.Log
	if r.store == nil || !r.points.continues() {
		r.points.arrange()
		r.store, r.samplesSent = new(store), 0
		log = &curves.Log{StepKey: "step", Repeats: curves.ResumedByKey, Store: r.store}
	}
	samples := r.samples[r.samplesSent:]
	slices.SortStableFunc(samples, func(a, b machine.Sample) int { return cmp.Compare(a.Time, b.Time) })
	samples = slices.Clone(samples)
	written := r.lastWritten()
	chunk := r.points.chunk()
	r.store.update(&r.points)
	var header jsontree.Value
	if log != nil || r.changed {
		header = r.header()
	}
	ending, active := r.ending(), r.lastActive()
	r.samplesSent, r.changed, r.shown = len(r.samples), false, true
	send(model.Batch{Run: r.key, Apply: func(run *model.Run) {
		if log != nil {
			run.Log, run.Machine = log, machine.Stats{}
		}
		if header.Kind != jsontree.Null {
			run.Log.SetHeader(header)
		}
		training.Add(run, chunk, run.Path)
		run.Machine.Add(samples)
		run.Log.Ending, run.Log.Active = ending, active
		run.Touch(written)
	}})
	return true
}

// lastActive is in epoch seconds.
func (r *run) lastActive() float64 { return max(r.began, r.ended, r.latest, r.latestInside) }

// noteInside keeps a parent, which often logs nothing, alive for as long as the runs in it write.
func (r *run) noteInside(at float64) {
	if at > r.latestInside && r.ended == 0 {
		r.latestInside, r.changed = at, true
	}
}

// lastWritten goes by the run's own times, since a database's file is shared with other runs.
func (r *run) lastWritten() time.Time {
	latest := r.lastActive()
	if !(latest > 0) {
		return time.Time{}
	}
	return time.UnixMilli(int64(min(latest*1e3, float64(time.Now().UnixMilli()))))
}

// store gives the points back as records.
type store struct {
	mu     sync.Mutex
	points []point
	names  []string
}

func (s *store) update(p *points) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.points = p.all
	for _, m := range p.metrics[len(s.names):] {
		s.names = append(s.names, m.name)
	}
}

func (s *store) Load(spans []curves.Span) ([]jsontree.Value, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	writes := make([]jsontree.Value, len(spans))
	for i, span := range spans {
		writes[i].Kind = jsontree.Object
		for _, p := range s.points[span.Offset:][:span.Length] {
			writes[i].Items = append(writes[i].Items, jsontree.Float(p.value).Named(s.names[p.key]))
		}
	}
	return writes, nil
}
