package lineage

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var worlds = flag.Uint64("worlds", 150, "how many made-up runs to read in any order")

// delivery is one thing that a reader tells a run. Those of one log keep their order.
type delivery struct {
	at    float64
	log   *Source
	apply func(*Run)
}

// world makes up the records of an output folder, faults included.
type world struct {
	*rand.Rand
	deliveries []delivery
	alive      []Fact
	unsaved    []Fact
	log        *Source
	began      float64
	zone, now  float64
	made       int
	lines      int32
	faults     float64 // the chance of each
	metric     string
	saves      []save // of the present start
}

// save is a checkpoint that a later launch can resume from.
type save struct {
	iteration int
	alive     []Fact
}

func (w *world) chance(p float64) bool { return w.Float64() < p }

func (w *world) write(source *Source, f Fact, at float64) {
	w.lines++
	f.Source, f.Line = source, w.lines
	d := delivery{at: at, apply: func(r *Run) { r.Add([]Fact{f}) }}
	switch {
	case source.Origin == FromLog:
		f = Fact{ID: f.ID, Parent: f.Parent, Source: source, Line: f.Line, Time: w.now - w.zone, Iteration: f.Iteration, Generation: Unknown, Island: Unknown, Metrics: slices.Clone(f.Metrics)}
		f.Announced = w.chance(0.3)
		for i, m := range f.Metrics {
			if f.Metrics[i].Number = round4(m.Number); m.Other != nil {
				f.Metrics[i] = metrics(m.Name + "=1")[0]
			}
		}
	case w.chance(w.faults):
		f.Time = 0
	case w.chance(w.faults):
		f.Time += 20 * w.NormFloat64()
	case w.chance(w.faults):
		f.Metrics, f.Generation = Metrics{}, Unknown
	case w.chance(w.faults / 4):
		f.Parent = fmt.Sprintf("%08d", w.IntN(w.made+3)) // a duplicate id, or a cycle
	case w.chance(w.faults / 4):
		f.Code, f.Migrant = DigestOf("other"), !f.Migrant
	case w.chance(w.faults):
		f.Generation += 1 + w.Int32N(2)
	case w.chance(0.05):
		f.Detail = &Detail{Failure: "wrong answer"} // a failure with a score
	case w.chance(0.05):
		f.Detail = &Detail{Unranked: "incorrect"}
	}
	w.deliveries = append(w.deliveries, d)
}

func (w *world) note(j Journal) {
	j.Began = w.began - w.zone
	log := w.log
	w.deliveries = append(w.deliveries, delivery{w.now, log, func(r *Run) { r.Log(log, j) }})
}

func (w *world) evaluate() Metrics {
	if w.chance(0.1) {
		return metrics("error=0")
	}
	score := float64(w.IntN(4+w.made/4))/8 + float64(w.IntN(3))*2e-5
	return metrics(fmt.Sprintf("%s=%v,size=%d,ok=true", w.metric, score, w.IntN(3)))
}

func (w *world) newProgram(iteration int) Fact {
	w.made++
	return Fact{
		ID: fmt.Sprintf("%08d", w.made), Time: w.now, Iteration: int32(iteration), Island: w.Int32N(4) - 1,
		Metrics: w.evaluate(), Code: DigestOf(fmt.Sprint(w.IntN(2 + w.made))), HasCode: true,
	}
}

func (w *world) launch(number int) {
	w.now += float64(w.IntN(100) - 20)
	w.log, w.began, w.zone = &Source{Path: fmt.Sprint(number, ".log"), Origin: FromLog}, w.now, float64(w.IntN(3))*1800
	hasLog, hasTrace, fresh := w.chance(0.8), w.chance(0.7), number == 0 || w.chance(0.6)
	if hasLog {
		w.note(Journal{Fresh: fresh})
	}
	first := 1
	switch {
	case fresh:
		w.metric = []string{"s", "s", "fit"}[w.IntN(3)]
		w.saves = nil
		seed := w.newProgram(0)
		if w.alive, w.unsaved = []Fact{seed}, []Fact{seed}; hasLog && w.chance(0.8) {
			w.write(w.log, seed, w.now)
		}
	case len(w.saves) > 0 && w.chance(0.8):
		from := w.saves[w.IntN(len(w.saves))]
		first = from.iteration + 1
		w.alive = slices.Clone(from.alive)
		w.unsaved = nil
		if hasLog {
			w.note(Journal{ResumedAt: first})
		}
	}
	last := first + 10 + w.IntN(30)
	for i := first; i < last; i++ {
		w.now += float64(w.IntN(4))
		w.iterate(i, hasLog, hasTrace)
		if w.chance(0.15) {
			w.migrate(i, hasLog)
		}
		if w.chance(0.1) {
			w.save(i, hasLog)
		}
	}
}

func (w *world) iterate(iteration int, hasLog, hasTrace bool) {
	failed := hasLog && w.chance(0.15)
	if failed {
		w.note(Journal{Failures: []Failure{{Time: w.now - w.zone, Cause: []string{"late by 1s", "late by 2s", "no diff"}[w.IntN(3)], Iteration: int32(iteration)}}})
		if w.chance(0.7) {
			return
		}
	}
	parent, child := w.alive[w.IntN(len(w.alive))], w.newProgram(iteration)
	child.Parent, child.ParentMetrics, child.ParentCode, child.Generation = parent.ID, parent.Metrics, parent.Code, parent.Generation+1
	w.alive, w.unsaved = append(w.alive, child), append(w.unsaved, child)
	if hasLog && (!failed || w.chance(0.3)) {
		w.write(w.log, child, w.now)
		w.note(Journal{Crashes: map[string]string{child.ID: "boom"}})
	}
	if child.HasCode, child.Time = false, w.now+0.25; hasTrace && w.chance(0.8) {
		w.write(traced, child, math.Ceil(w.now/16)*16)
	}
}

func (w *world) migrate(iteration int, hasLog bool) {
	copied := w.alive[w.IntN(len(w.alive))]
	w.made++
	copied.Parent, copied.ID, copied.Time, copied.Iteration, copied.Migrant = copied.ID, fmt.Sprintf("%08d", w.made), w.now, 0, true
	if w.chance(0.2) { // as for an empty island
		copied.Migrant, copied.ParentMetrics, hasLog = false, nil, false
	} else if copied.Generation == 0 && w.chance(0.3) { // it names no original
		copied.Parent = ""
	} else if w.chance(0.2) {
		copied.ID = fmt.Sprint(copied.Parent, "_migrant_", w.made)
	}
	if w.alive, w.unsaved = append(w.alive, copied), append(w.unsaved, copied); hasLog {
		w.note(Journal{Migrations: []Migration{{Time: w.now - w.zone, Prefix: copied.ID[:8], Iteration: iteration, Island: 1}}})
	}
}

func (w *world) save(iteration int, hasLog bool) {
	w.saves = append(w.saves, save{iteration, slices.Clone(w.alive)})
	if hasLog && w.chance(0.8) {
		w.note(Journal{Saves: []Save{{Time: w.now - w.zone, Iteration: iteration}}})
	}
	source := &Source{Path: fmt.Sprint("checkpoint", w.lines, "-", len(w.deliveries)), Origin: FromState}
	for _, f := range append(w.unsaved, w.alive[w.IntN(len(w.alive))]) {
		if w.chance(0.7) {
			w.write(source, f, w.now)
		}
	}
	var members []string
	for _, f := range w.alive {
		members = append(members, f.ID)
	}
	c := Checkpoint{Path: source.Path, Number: iteration, Iteration: iteration, BestID: members[w.IntN(len(members))], SavedAt: w.now * float64(w.IntN(2)), Features: []string{"size"}}
	c.PlacesPrograms = w.chance(0.1)
	w.unsaved, w.deliveries = nil, append(w.deliveries, delivery{at: w.now, apply: func(r *Run) {
		c := c
		c.Islands = [][]string{slices.Clone(members)}
		r.SetCheckpoint(c.Path, &c)
	}})
}

// arrive returns the deliveries as they would come live, each up to jitter seconds out of turn.
func (w *world) arrive(jitter float64) []delivery {
	order, journals := slices.Clone(w.deliveries), map[*Source][]delivery{}
	for i, d := range order {
		order[i].at += jitter * w.Float64()
		journals[d.log] = append(journals[d.log], d)
	}
	slices.SortStableFunc(order, func(a, b delivery) int { return int(math.Ceil(1e3*a.at) - math.Ceil(1e3*b.at)) })
	for i, d := range order {
		if d.log != nil {
			order[i], journals[d.log] = journals[d.log][0], journals[d.log][1:]
		}
	}
	return order
}

func TestOrderOfReadingNeverMatters(t *testing.T) {
	rankings := []Ranking{{}, {}, {Minimize: true}, {Metric: "size"}, {Metric: "ok"}, {Metric: MeanScore}}
	settles, rebuilds := 0, 0
	for seed := range *worlds {
		w := &world{Rand: rand.New(rand.NewPCG(seed, 1)), now: epoch}
		w.faults = []float64{0, 0.02, 0.1}[seed%3]
		rules := testRules
		if seed%7 == 0 {
			rules.OpensStart = nil
		}
		for number := range 1 + w.IntN(3) {
			w.launch(number)
		}
		live, order := NewRunWith(rules), w.arrive([]float64{0, 0, 10, 1e6}[w.IntN(4)])
		for i, d := range order {
			if d.apply(live); w.chance(0.01) {
				live.Rank(rankings[w.IntN(len(rankings))])
			}
			last := i == len(order)-1
			if !last && w.chance(0.3) {
				continue
			}
			live.Settle()
			if live.Current().Checkpoints(); !last && w.chance(0.9) { // looking fills caches
				continue
			}
			once := NewRunWith(rules)
			once.Rank(live.Ranking())
			for _, d := range order[:i+1] {
				d.apply(once)
			}
			once.Settle()
			sameState(t, fmt.Sprint("seed ", seed, ", delivery ", i), live, once)
		}
		inTurn := NewRunWith(rules)
		inTurn.Rank(live.Ranking())
		for _, d := range w.deliveries {
			d.apply(inTurn)
		}
		inTurn.Settle()
		sameState(t, fmt.Sprint("seed ", seed, ", in turn"), live, inTurn)
		settles, rebuilds = settles+int(live.version), rebuilds+live.rebuilds
	}
	t.Log(rebuilds, "of", settles, "settles rebuilt")
	if rebuilds > settles/3 {
		t.Errorf("%d of %d settles rebuilt, which leaves the quick way too little tested", rebuilds, settles)
	}
}

func sameState(t *testing.T, when string, got, want *Run) {
	t.Helper()
	a, b := append(derived(got), "end"), append(derived(want), "end")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			t.Fatalf("%s:\n got %swant %s", when, a[i], b[i])
		}
	}
}

func TestLiveRunningTakesTheQuickWay(t *testing.T) {
	r := newRun().journal(logged, 0, Journal{Fresh: true, Migrations: []Migration{{Time: epoch + 3, Prefix: "copy"}}})
	r.tell(logged, "p0 t:0 i:0 m:s=0.1", "p1<p0 t:1 i:1 m:s=0.2", "p2<copy t:4 i:2 m:s=0.3")
	r.tell(saved, "p0 t:0 i:0 g:0 m:s=0.1 code:0", "p1<p0 t:1 i:1 g:1 m:s=0.2 code:1", "p2<copy t:4 i:2 g:2 m:s=0.3 pm:s=0.2 pcode:1 code:2")
	equal(t, "the stub's parent", id(r.Program("copy").Parent), "p1")
	before := r.rebuilds
	var untraced, unsaved []string
	for i := 3; i < 203; i++ {
		parent, generation, code := "p0", 1, 0
		switch i % 4 {
		case 0:
			parent, generation, code = fmt.Sprint("p", i-1), 2, (i-1)%5
		case 1:
			parent, generation, code = "copy", 2, 1
		}
		child := fmt.Sprintf("p%d<%s t:%d i:%d m:s=0.%d", i, parent, 2*i, i, i)
		r.tell(logged, child)
		r.journal(logged, 0, Journal{Failures: []Failure{failedAt(1000+i, float64(2*i), "no diff")}})
		whole := fmt.Sprintf("%s g:%d pm:s=0.2 pcode:%d", child, generation, code)
		unsaved = append(unsaved, fmt.Sprint(whole, " code:", i%5))
		if i%7 != 0 { // the trace misses some
			untraced = append(untraced, fmt.Sprint(whole, " replay:", i%5))
		}
		if i%10 == 2 {
			r.tell(traced, untraced...)
			untraced = nil
		}
		if i%50 == 2 {
			r.SetCheckpoint(fmt.Sprint(i), &Checkpoint{Number: i, Islands: [][]string{{fmt.Sprint("p", i)}}})
			r.tell(saved, unsaved...)
			unsaved = nil
		}
	}
	equal(t, "rebuilds", r.rebuilds-before, 0)
	equal(t, "repeats", r.Current().Noise().Repeats, 198)
}

func TestMigrantsTakeTheQuickWay(t *testing.T) {
	r := newRun().journal(logged, 0, Journal{Fresh: true})
	r.tell(logged, "p0 t:0 i:0 m:s=0.1", "early<p0 t:0.5 i:6 m:s=0", "p1<p0 t:1 i:1 m:s=0.2", "p2<p1 t:2 i:2 m:s=0.3")
	r.tell(traced, "p1<p0 t:1 i:1 g:1 m:s=0.2 pm:s=0.1 pcode:0 replay:1", "p2<p1 t:2 i:2 g:2 m:s=0.3 pm:s=0.2 pcode:1 replay:2")
	before := r.rebuilds

	r.journal(logged, 0, Journal{Migrations: []Migration{{Time: epoch + 3, Prefix: "copy", Island: 2}}})
	r.tell(logged, "p3<copy t:4 i:3 m:s=0.4", "p4<p3 t:5 i:4 m:s=0.5")
	equal(t, "the copy's island, from the log", r.Program("copy").Island, 2)

	r.tell(traced, "p3<copy t:4 i:3 g:2 m:s=0.4 pm:s=0.2 pcode:1 replay:3")
	equal(t, "the copy's original, from its child's record", id(r.Program("copy").Parent), "p1")
	equal(t, "a grandchild's generation", r.Program("p4").Generation, 3)

	r.tell(traced, "p5<lost t:6 i:5 g:4 m:s=0.6 pm:s=0.55 pcode:x replay:5")
	r.tell(saved, "copy<p1 t:3 g:1 m:s=0.2 code:1 migrant", "p1<p0 t:1 i:1 g:1 m:s=0.2 code:1", "lost<p4 t:5.5 g:3 m:s=0.55 code:x migrant")
	equal(t, "inferred, after the checkpoint", r.Program("copy").Inferred, false)
	equal(t, "starts", starts(r), "p0: p0 early p1 p2 copy p3 p4 lost p5")
	equal(t, "rebuilds", r.rebuilds-before, 0)
}

func TestChildBeforeItsParentFollowsItsScore(t *testing.T) {
	r := newRun().tell(traced, "a t:0 m:s=1", "c<b t:1 m:s=5", "b<a t:2 m:s=2")
	before := r.rebuilds
	near(t, "gain", r.tell(saved, "b<a t:2 m:s=4").Program("c").Gain, 1)
	equal(t, "rebuilds", r.rebuilds-before, 0)
}
