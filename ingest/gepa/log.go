package gepa

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"evoscope/ingest/internal/tail"
	"evoscope/model/lineage"
)

const (
	linePrefix      = "Iteration "
	seedMessage     = "Base program full valset score: "
	proposalMessage = "Proposed new text for "
	// What follows says where: "optimization", or "reflection/proposal".
	exceptionMessage = "Exception during "
	raisedMessage    = exceptionMessage + "optimization"
	// These two lines name no iteration.
	resumeLine     = "Loading gepa state from run dir"
	reflectionLine = "Per-task reflection failed"
)

// log follows run_log.txt, in which all that the process prints lies between GEPA's own lines.
type log struct {
	file    *tail.File // nil if the run has no folder
	version int        // changes with what is known

	seedScore  *float64
	iterations []loggedIteration // in order
	open       bool              // the last text runs on to the next of GEPA's lines
	next       loggedCandidate   // its scores come before its index
}

type loggedIteration struct {
	number int
	// selected has a parent for each mutation, and merged the two of a merge.
	selected, merged []int
	texts            []loggedText
	accepted         []loggedCandidate
	rejections       []string
	failure          string
	// raised is true if the failure was an exception that reached the engine, and relaunched if a launch has begun since.
	raised, relaunched bool
}

// loggedText is where a line that proposes a text begins, and how far the text runs.
type loggedText struct {
	component string
	tail.Extent
}

type loggedCandidate struct {
	index      int
	score      *float64
	examples   []lineage.Example
	objectives []lineage.Example
}

// refresh reports whether the file had changed.
func (l *log) refresh(ctx context.Context, out tail.Sink) bool {
	if l.file == nil {
		return false
	}
	if _, err := l.file.Stat(); errors.Is(err, fs.ErrNotExist) {
		if l.seedScore != nil || len(l.iterations) > 0 {
			l.forget(out)
		}
		return false
	}
	return l.file.Read(ctx, out, l)
}

func (l *log) forget(out tail.Sink) {
	if l.file != nil {
		l.file.Rewind(out, l)
	}
}

// Retract implements tail.Format.
func (l *log) Retract(tail.Sink) { *l = log{file: l.file, version: l.version + 1} }

// Whole implements tail.Format. Half of a score is another number, so no line is read early.
func (l *log) Whole(line []byte) (int, string) {
	if bytes.Contains(line, []byte("\r"+linePrefix)) {
		return 0, "the lines end in a carriage return alone, and were not read; convert them to newlines"
	}
	if bytes.HasPrefix(line, []byte(linePrefix)) {
		return 0, "the last line has no newline, so it may not be whole, and was not read"
	}
	return 0, ""
}

// NewChunk implements tail.Format.
func (l *log) NewChunk() tail.Chunk { return &logChunk{log: l} }

// logChunk only picks out GEPA's lines. What they mean depends on those before, so they are read in Send.
type logChunk struct {
	log   *log
	lines []logLine
}

type logLine struct {
	iteration int
	message   string
	offset    int64
}

func (c *logChunk) Line(line []byte, at tail.Place) error {
	if bytes.HasPrefix(line, []byte(resumeLine)) || bytes.HasPrefix(line, []byte(reflectionLine)) || exception.Match(line) {
		c.lines = append(c.lines, logLine{lineage.Unknown, strings.TrimSpace(string(line)), at.Offset})
	}
	rest, isOwn := bytes.CutPrefix(line, []byte(linePrefix))
	if !isOwn {
		return nil
	}
	if at.Holed {
		return tail.ErrHole
	}
	number, message, _ := strings.Cut(string(rest), ": ")
	if iteration, ok := countIn(number); ok {
		c.lines = append(c.lines, logLine{iteration, strings.TrimRight(message, "\r\n"), at.Offset})
	}
	return nil
}

func (c *logChunk) Send(tail.Sink, int) {
	for _, line := range c.lines {
		c.log.read(line)
	}
}

func countIn(text string) (int, bool) {
	count, err := strconv.ParseUint(strings.TrimSpace(text), 10, 30)
	return int(count), err == nil
}

var (
	selection = regexp.MustCompile(`^Selected program (\d+) score`)
	merging   = regexp.MustCompile(`^Merged programs (\d+) and (\d+) via`)
	rejection = regexp.MustCompile(`, skipping(?: merge)?$`)
	// exception matches the line that ends a traceback.
	exception = regexp.MustCompile(`^(?:\w+\.)*(\w*(?:Error|Exception))(?::|\s*$)`)
	// pair matches one entry of a Python dict of numbers.
	pair = regexp.MustCompile(`('[^']*'|"[^"]*"|\([^)]*\)|[^\s{,:]+): ([^,}]+)`)
)

func (l *log) read(line logLine) {
	if line.iteration == lineage.Unknown {
		l.readUnnumbered(line)
		return
	}
	if score, isSeed := strings.CutPrefix(line.message, seedMessage); isSeed {
		// A launch goes on from this iteration, and does again any that a kill cut short.
		l.endText(line.offset)
		l.iterations = slices.DeleteFunc(l.iterations, func(it loggedIteration) bool { return it.number > line.iteration })
		l.seedScore = new(numberIn(score))
		l.version++
		return
	}
	last := len(l.iterations) - 1
	isCurrent := last >= 0 && l.iterations[last].number == line.iteration
	isLater := last < 0 || l.iterations[last].number < line.iteration
	switch {
	case isLater && opensIteration(line.message):
		l.endText(line.offset)
		l.iterations = append(l.iterations, loggedIteration{number: line.iteration})
	case isCurrent:
		l.endText(line.offset)
	default:
		return // a proposed text or the user's own output has a line like GEPA's
	}
	l.readMessage(&l.iterations[len(l.iterations)-1], line)
	l.version++
}

// readUnnumbered reads a line that belongs to the iteration before it.
func (l *log) readUnnumbered(line logLine) {
	if len(l.iterations) == 0 {
		return
	}
	it := &l.iterations[len(l.iterations)-1]
	label, message, _ := strings.Cut(line.message, ": ")
	switch class := exception.FindStringSubmatch(line.message); {
	case label == resumeLine:
		l.endText(line.offset)
		it.relaunched = true
	case l.open:
		return // a proposed text has such a line
	case strings.HasPrefix(label, reflectionLine):
		it.failure = cmp.Or(message, "the reflection failed")
	case class != nil && (message == it.failure && message != "" || message == "" && it.failure == noMessage):
		it.failure = strings.TrimSuffix(class[1]+": "+message, ": ") // GEPA's own line leaves the class out
	default:
		return
	}
	l.version++
}

const noMessage = "an exception with no message"

// idleReasons open the messages of an iteration that asked for nothing or got nothing, through a fault.
var idleReasons = []string{"No trajectories", "Reflection returned no text"}

func opensIteration(message string) bool {
	return selection.MatchString(message) || merging.MatchString(message) || strings.HasPrefix(message, exceptionMessage)
}

func (l *log) endText(offset int64) {
	if l.open {
		texts := l.iterations[len(l.iterations)-1].texts
		last := &texts[len(texts)-1]
		last.Length = int32(min(offset-last.Offset, longestText))
		l.open = false
	}
}

// longestText bounds a proposed text, which cannot be told from output that follows it.
const longestText = 4 << 20

func (l *log) readMessage(it *loggedIteration, line logLine) {
	label, value, _ := strings.Cut(line.message, ": ")
	if found := selection.FindStringSubmatch(line.message); found != nil {
		it.selected = append(it.selected, countsIn(found[1:])...)
	} else if found := merging.FindStringSubmatch(line.message); found != nil {
		it.merged = countsIn(found[1:])
	} else if component, ok := strings.CutPrefix(label, proposalMessage); ok {
		it.texts = append(it.texts, loggedText{component, tail.Extent{Offset: line.offset}})
		l.open = true
	} else if strings.HasPrefix(label, "Exception ") {
		it.failure = cmp.Or(strings.TrimSpace(value), noMessage)
		it.raised = strings.HasPrefix(label, raisedMessage)
	} else if rejection.MatchString(line.message) {
		it.rejections = append(it.rejections, line.message)
	} else if at := slices.IndexFunc(idleReasons, func(reason string) bool { return strings.HasPrefix(label, reason) }); at >= 0 {
		it.failure = cmp.Or(it.failure, strings.ToLower(idleReasons[at]))
	}
	switch label {
	case "Valset score for new program", "Full valset score for new program":
		l.next = loggedCandidate{score: new(numberIn(value))}
	case "Individual valset scores for new program":
		l.next.examples = scoresIn(value)
	case "Objective aggregate scores for new program":
		l.next.objectives = scoresIn(value)
	case "New program candidate index":
		if index, ok := countIn(value); ok {
			l.next.index = index
			it.accepted = append(it.accepted, l.next)
		}
		l.next = loggedCandidate{}
	}
}

func countsIn(texts []string) (counts []int) {
	for _, text := range texts {
		if count, ok := countIn(text); ok {
			counts = append(counts, count)
		}
	}
	return counts
}

// numberIn reads the Python number with which a text begins, such as "np.float64(0.5)", or returns NaN.
func numberIn(text string) float64 {
	word, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	if _, inner, isCall := strings.Cut(word, "("); isCall {
		word = strings.TrimSuffix(inner, ")")
	}
	switch word {
	case "True", "np.True_":
		return 1
	case "False", "np.False_":
		return 0
	}
	number, err := strconv.ParseFloat(word, 64)
	if err != nil {
		return math.NaN()
	}
	return number
}

// scoresIn reads a Python dict of scores or, from older versions, a list.
func scoresIn(text string) (scores []lineage.Example) {
	if list, isList := strings.CutPrefix(text, "["); isList {
		for i, item := range strings.Split(strings.TrimSuffix(list, "]"), ",") {
			scores = append(scores, lineage.Example{ID: strconv.Itoa(i), Score: numberIn(item)})
		}
		return scores
	}
	for _, found := range pair.FindAllStringSubmatch(text, -1) {
		scores = append(scores, lineage.Example{ID: strings.Trim(found[1], `'"()`), Score: numberIn(found[2])})
	}
	return scores
}
