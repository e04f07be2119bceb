package report

// Topic groups the alerts in the manual.
type Topic string

// The topics, in the manual's order.
const (
	AnyRun     Topic = "Any run"
	Training   Topic = "Training"
	Evolving   Topic = "Evolution"
	Happenings Topic = "Events of `watch`"
)

// Kind is the declaration of an alert or an event, from which the manual's page is generated.
type Kind struct {
	ID    AlertID
	Topic Topic
	// Holds says when, in Markdown.
	Holds string
}

// Kinds lists every alert and event.
var Kinds []Kind

func (t Topic) declare(id AlertID, holds string) AlertID {
	Kinds = append(Kinds, Kind{id, t, holds})
	return id
}

// The alerts about any run.
var (
	Stalled       = AnyRun.declare("stalled", "It is quiet for too long, or its process ended and it may have finished")
	HasCrashed    = AnyRun.declare("crashed", "It ended by an error, or its process ended short of its budget")
	WasStopped    = AnyRun.declare("stopped", "It ended by a signal")
	OverBudget    = AnyRun.declare("over-budget", "Its recorded dollars exceed `--budget`")
	NoDollars     = AnyRun.declare("no-dollars", "It records no dollars, so `--budget` has no effect")
	BranchCrashed = AnyRun.declare("branch-crashed", "An AlphaApollo branch crashed on some problems")
)

// The alerts about training.
var (
	Diverged        = Training.declare("diverged", "A loss, the headline or the gradient norm is no longer finite, or a loss has stayed at 100 times its early level (100,000 in RL)")
	Overfitting     = Training.declare("overfitting", "The held-out loss has stayed 15% and four times its noise above its best, while the training loss fell. Its step is that best")
	Regressed       = Training.declare("regressed", "The headline has stayed below its best for a quarter of the run, by 40% of its gain, four times its noise and twice any earlier dip. A collapse is told after a tenth")
	EntropyCollapse = Training.declare("entropy-collapse", "The policy's entropy is under 5% of its early level, and the headline has regressed or never gained")
	Truncated       = Training.declare("truncated", "Most completions hit the length limit")
	NoSignal        = Training.declare("no-signal", "Over 90% of groups have equal rewards")
)

// The alerts about evolution.
var (
	Failing       = Evolving.declare("failing", "The last 5 iterations failed, or the first 3")
	RateLimited   = Evolving.declare("rate-limited", "Most of the last 8 calls to the model were refused. It ends when none of the last 8 was")
	Retrying      = Evolving.declare("retrying", "The last 3 calls failed for another reason")
	Plateau       = Evolving.declare("plateau", "No real gain for 50 iterations, and for half again as long as the longest earlier wait. It names a likely cause")
	ManyFailures  = Evolving.declare("many-failures", "Over a third of all tries failed. It names the main cause")
	BrokenParents = Evolving.declare("broken-parents", "Most failures are children of programs that had failed already")
	Ties          = Evolving.declare("ties", "Most rejections were ties on a small batch")
	Repeats       = Evolving.declare("repeats", "Most tries gave code that the run already had")
	Unsaved       = Evolving.declare("unsaved", "A checkpoint was skipped because its iteration failed")
	SuspectBest   = Evolving.declare("suspect-best", "The best is invalid, failed, owes its score to a metric that should fall, or may cheat")
	Noise         = Evolving.declare("noise", "The best's gain is no more than identical programs differ")
	Provisional   = Evolving.declare("provisional-score", "The score is a mean that may include feature dimensions")
	NoScore       = Evolving.declare("no-score", "No program has the metric that you chose")
	RecordedBest  = Evolving.declare("recorded-best", "The run itself names another best")
	AbandonedBest = Evolving.declare("abandoned-best", "A resume left a better program behind")
	Unplaced      = Evolving.declare("unplaced", "An old log evaluates children without naming their parents")
)

// The events, which happen and do not hold.
var (
	NewBest     = Happenings.declare("new-best", "A program beat the best")
	HasFinished = Happenings.declare("finished", "The run reached its end")
	Removed     = Happenings.declare("removed", "Its files were removed")
)
