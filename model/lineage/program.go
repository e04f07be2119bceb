package lineage

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Outcome says how a program compares with its parent.
type Outcome uint8

// The outcomes. Seeds, stubs and migrants are not iterations, and have NoOutcome.
const (
	NoOutcome Outcome = iota
	Improved
	Worse
	SameScore
	SameCode
	EvaluationFailed
	NotCompared // its own or its parent's score is not known
	outcomes
)

func (o Outcome) String() string {
	return [...]string{"", "improved", "worse", "same score", "unchanged code", "evaluation failed", "not comparable"}[o]
}

// Program is everything known about one id.
type Program struct {
	ID       string
	Parent   *Program
	Children []*Program // in order
	Start    *Start
	Metrics  Metrics

	// Time is in seconds since 1970, or 0. A stub stands just before its first child.
	Time float64
	// Score is NaN if the program has none.
	Score float64
	// Gain is how much better the score is than the parent's, or NaN.
	Gain float64
	// BestBefore is the best program of the start before this one.
	BestBefore *Program
	// Twin is the first program of the start with the same code, if that is another.
	Twin *Program

	Iteration, Generation, Island int

	// Origin is empty for a stub.
	Origin  Origin
	Outcome Outcome
	Migrant bool
	// Inferred is true if the link to the parent was not recorded.
	Inferred bool
	// Rounded is true if the metrics are known only to the log's four decimals.
	Rounded bool
	// NewBest is true if it beat an earlier best of its start.
	NewBest bool

	dirty     bool
	crashed   bool // its metrics only stand in for a result
	looped    bool // the records make it its own ancestor
	witnessed bool // it has no metrics of its own but a log's, so a child's record decides

	guessed     bool // its code is known only by replaying its response
	misreplayed bool // replaying its response does not give the code that it is known to have

	coarse       float64 // the score as the log would give it
	turn         int32   // the iteration by which it is ordered; a stub has its first child's
	cause        int32   // why it failed, in the run's table; 0 until asked for
	lastRepeat   int32   // among its start's repeats, the last of its code, or Unknown
	position     int32   // in the run's order, or Unknown
	index        int32   // in its start's order
	code         Digest
	facts        *Fact  // a list, the most trusted first
	metricsChild *Fact  // the child's fact that gives this one's metrics
	codeChild    *Fact  // likewise its code
	filedAs      Digest // its key among the codes of its start
}

// Stub reports whether the program is only named, as a parent, by others.
func (p *Program) Stub() bool { return p.Origin == 0 }

// Seed reports whether its start began with this program.
func (p *Program) Seed() bool { return p.Start != nil && p.Start.Seed == p }

// Scored reports whether it has a finite score.
func (p *Program) Scored() bool { return finite(p.Score) }

// Transition reports whether an iteration made this program from its parent.
func (p *Program) Transition() bool { return p.Outcome != NoOutcome }

// Before reports whether p comes earlier in the run than other.
func (p *Program) Before(other *Program) bool { return p.position < other.position }

// Label names a program briefly: "seed", "#12" for an iteration, or the start of its id.
func (p *Program) Label() string {
	switch {
	case p.Seed():
		return "seed"
	case p.Iteration != Unknown && !p.Migrant:
		return "#" + strconv.Itoa(p.Iteration)
	}
	return p.ShortID()
}

// ShortID returns the first eight characters of the id.
func (p *Program) ShortID() string {
	letters := 0
	for i := range p.ID {
		if letters++; letters > 8 {
			return p.ID[:i]
		}
	}
	return p.ID
}

// Number returns a numeric metric, or NaN. The zeros that stand in for the result
// of a crash are not measurements.
func (p *Program) Number(name string) float64 {
	if p.crashed {
		return math.NaN()
	}
	return p.Metrics.Number(name)
}

// Ancestry returns the path from the program's root to itself.
func (p *Program) Ancestry() []*Program {
	var path []*Program
	for ; p != nil; p = p.Parent {
		path = append(path, p)
	}
	slices.Reverse(path)
	return path
}

// Failure says in a few words why the evaluation failed, or "" if it did not.
func (p *Program) Failure() string {
	timeout, _ := p.Metrics.find("timeout")
	switch text := p.Metrics.errorText(); {
	case p.Outcome != EvaluationFailed && (p.Scored() || p.Metrics == nil):
		return ""
	case timeout.Field != nil && (timeout.Number == 1 || timeout.Other != nil && timeout.Other.Text == "true"):
		return "timeout"
	case text != "":
		return firstLine(text)
	case p.crashed:
		return "evaluation crashed"
	case math.IsInf(p.Score, 0):
		return "infinite score"
	}
	return "the score is missing or NaN"
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return line
}

func finite(f float64) bool { return f-f == 0 }

func comparePrograms(a, b *Program) int {
	if a.Time != b.Time {
		return cmp.Compare(a.Time, b.Time)
	}
	switch {
	case a.turn != b.turn:
		return cmp.Compare(a.turn, b.turn)
	case a.Stub() == b.Stub():
		return strings.Compare(a.ID, b.ID)
	case a.Stub():
		return -1
	}
	return 1
}

// addFact files a fact by trust. A source may restate a record, which replaces it.
func (p *Program) addFact(f *Fact) (replaced *Fact) {
	for link := &p.facts; *link != nil; link = &(*link).next {
		if old := *link; old.Source == f.Source && old.Line == f.Line && old.Offset == f.Offset {
			*link, replaced = old.next, old
			break
		}
	}
	link := &p.facts
	for *link != nil && compareFacts(*link, f) < 0 {
		link = &(*link).next
	}
	f.next, *link = *link, f
	return replaced
}

// witness takes note of a child's fact, and reports whether it is now the one to believe.
func (p *Program) witness(f *Fact) (changed bool) {
	if len(f.metricsOfParent()) > 0 && (p.metricsChild == nil || compareFacts(f, p.metricsChild) <= 0) {
		p.metricsChild, changed = f, p.witnessed
	}
	old := p.codeChild
	if f.codeOfParent() != 0 && (old == nil || f.recordsParentCode() && !old.recordsParentCode() ||
		f.recordsParentCode() == old.recordsParentCode() && compareFacts(f, old) <= 0) {
		p.codeChild, changed = f, changed || f.codeOfParent() != p.code
	}
	return changed
}

func (p *Program) parentID() string {
	for f := p.facts; f != nil; f = f.next {
		if f.Parent != "" {
			return f.Parent
		}
	}
	return ""
}

// resolve sets each field from the most trusted fact that has it. Times from
// logs, generations that follow from the parent's, and scores come later.
func (p *Program) resolve(programs map[string]*Program) {
	p.Time, p.Metrics, p.code = 0, nil, 0
	p.Iteration, p.Generation, p.Island = Unknown, Unknown, Unknown
	p.Origin, p.Migrant, p.Rounded = 0, false, false
	var logged Metrics
	var replayed Digest
	for f := p.facts; f != nil; f = f.next {
		p.Origin |= f.Source.Origin
		p.Migrant = p.Migrant || f.Migrant
		p.Iteration, p.Generation, p.Island = known(p.Iteration, f.Iteration), known(p.Generation, f.Generation), known(p.Island, f.Island)
		if f.Source.Origin == FromLog {
			if logged == nil {
				logged = f.Metrics
			}
			continue
		}
		p.Time = cmp.Or(p.Time, f.Time)
		if len(p.Metrics) == 0 && f.Metrics != nil {
			p.Metrics = f.Metrics
		}
		if f.HasCode {
			p.code = cmp.Or(p.code, f.Code)
		} else {
			replayed = cmp.Or(replayed, f.Code)
		}
	}
	p.witnessed = len(p.Metrics) == 0
	switch {
	case !p.witnessed:
	case p.metricsChild != nil:
		p.Metrics = p.metricsChild.metricsOfParent()
	case logged != nil:
		p.Metrics, p.Rounded = logged, true
	}
	if p.codeChild != nil {
		p.code = cmp.Or(p.code, p.codeChild.codeOfParent())
	}
	p.guessed, p.code = p.code == 0, cmp.Or(p.code, replayed)
	p.misreplayed = replayed != 0 && replayed != p.code
	if f := p.facts; p.Origin == FromCheckpoint && f.mayBeCopy() && programs[f.Parent].isOriginalOf(f) {
		p.Migrant = true
	}
	if p.Migrant {
		p.Iteration = Unknown
	}
	p.turn, p.crashed, p.cause = int32(p.Iteration), p.Metrics.crashed(), 0
}

// isOriginalOf reports whether a child's fact only repeats one of p's own.
func (p *Program) isOriginalOf(child *Fact) bool {
	for f := p.facts; f != nil; f = f.next {
		if f.Code == child.Code && f.Generation == child.Generation && sameResult(f.Metrics, child.Metrics, false) {
			return true
		}
	}
	return false
}

// doubt forgets code that only a replay gave, in a run that is seen to apply edits
// differently. Its children would otherwise pass for unchanged, and their gains for noise.
func (r *Run) doubt(p *Program) {
	if r.forked && p.guessed {
		p.code = 0
	}
}

func known(have int, offered int32) int {
	if have != Unknown {
		return have
	}
	return int(offered)
}
