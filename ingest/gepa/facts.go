package gepa

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// telling is a history as the model takes it.
type telling struct {
	sources []*lineage.Source
	facts   []lineage.Fact
	// rounded are the scores that only the page has. They go with the journal, as a log's would.
	rounded []lineage.Fact
	journal lineage.Journal
}

var scoreField = &lineage.Field{Name: scoreName}

// tell gives each candidate's fact its index as Offset, and each rejected proposal's its place, counted down from -1.
func (s *store) tell(statePath string, journal *lineage.Source) telling {
	// moment keeps in order the candidates of one iteration, and those of none that is known.
	const moment = 1.0 / 4096
	state := &lineage.Source{Path: statePath, Origin: lineage.FromState, Label: "state", Store: s}
	textFiles := &lineage.Source{Path: journal.Path, Origin: lineage.FromTrace, Label: "text files", Store: s}
	t := telling{sources: []*lineage.Source{state, textFiles}}
	language := languageOf(s.componentsOf(0))
	time := lineage.Untimed(-1)
	for _, index := range s.indexes() {
		c := s.candidates[index]
		time = max(lineage.Untimed(c.iteration), time+moment)
		f := newFact(strconv.Itoa(index), c.iteration, c.parents)
		f.Time = time
		f.Offset = int64(index)
		f.Source = textFiles
		if c.inState {
			f.Source = state
		}
		if c.score == nil && c.pageScore != nil {
			rounded := f
			rounded.Source = journal
			rounded.Metrics = lineage.Metrics{{Field: scoreField, Number: *c.pageScore}}
			t.rounded = append(t.rounded, rounded)
		}
		f.Metrics = c.metrics()
		f.Detail.Examples = c.examples
		f.Detail.Front = c.contests(s.frontier.Text)
		f.Detail.Language = language
		if c.components != nil {
			f.HasCode = true
			f.Code = lineage.DigestOf(lineage.JoinComponents(c.components))
		}
		t.facts = append(t.facts, f)
	}
	t.journal = lineage.Journal{
		Began:           lineage.Untimed(0),
		Fresh:           true,
		TrueTimes:       true,
		Failures:        s.failures,
		FailuresUnknown: !s.logged,
		Ending:          s.ending,
		Reached:         s.reached,
		Settings:        s.settings(),
	}
	for i, p := range s.rejected {
		f := newFact(fmt.Sprintf("rejected-%d", i+1), p.iteration, p.parents)
		f.Offset = int64(-1 - i)
		f.Detail.Language = language
		f.Source = textFiles
		f.HasCode = p.components != nil || len(p.texts) > 0
		t.journal.Rejections = append(t.journal.Rejections, lineage.Failure{Time: f.Time, Cause: p.whyRejected(), Tied: p.isTie(), Iteration: f.Iteration, Proposal: &f})
	}
	return t
}

var codeLine = regexp.MustCompile(`(?m)^(def \w+\(|class \w+[:(]|import [\w.]+( as \w+)?$|from [\w.]+ import |#include ?[<"]|(pub )?fn \w+)`)

// languageOf is plain text unless the seed is a program: GEPA evolves any text, and mostly prompts.
func languageOf(seed []lineage.Component) string {
	for _, c := range seed {
		if codeLine.MatchString(c.Text) && !strings.Contains(c.Text, "```") {
			return ""
		}
	}
	return "txt"
}

func newFact(id string, iteration int, parents []int) lineage.Fact {
	f := lineage.Fact{
		ID:         id,
		Time:       lineage.Untimed(iteration),
		Iteration:  int32(iteration),
		Generation: lineage.Unknown,
		Island:     lineage.Unknown,
		Detail:     &lineage.Detail{},
	}
	if len(parents) == 0 {
		return f
	}
	f.Parent = strconv.Itoa(parents[0])
	f.Detail.Patch = "reflection"
	for _, other := range parents[1:] {
		f.Detail.Patch = "merge"
		f.Detail.Links = append(f.Detail.Links, lineage.Link{ID: strconv.Itoa(other), Role: lineage.SecondParent})
	}
	return f
}

func (c *candidate) metrics() lineage.Metrics {
	if c.score == nil {
		return nil
	}
	metrics := lineage.Metrics{{Field: scoreField, Number: *c.score}}
	for _, objective := range c.objectives {
		name := objective.ID
		if name == scoreName {
			name = "objective/" + name
		}
		metrics = append(metrics, lineage.Metric{Field: &lineage.Field{Name: name}, Number: objective.Score})
	}
	return metrics
}

// contests returns the scores on which a front of some type is kept, or nil if they are just the examples.
func (c *candidate) contests(frontier string) (scores []lineage.Example) {
	if frontier != "hybrid" && frontier != "objective" || len(c.objectives) == 0 {
		return nil
	}
	for _, objective := range c.objectives {
		scores = append(scores, lineage.Example{ID: "objective/" + objective.ID, Score: objective.Score, Objective: true})
	}
	if frontier == "hybrid" {
		return append(scores, c.examples...)
	}
	return scores
}

// settings are the few that the state shows; GEPA does not record its arguments.
func (h *history) settings() jsontree.Value {
	seed := h.candidates[0]
	if seed == nil || !seed.inState {
		return jsontree.Value{}
	}
	names := jsontree.Value{Kind: jsontree.Array, Key: "components"}
	for _, component := range seed.components {
		names.Items = append(names.Items, jsontree.Value{Kind: jsontree.String, Text: component.Name})
	}
	settings := jsontree.Value{Kind: jsontree.Object, Items: []jsontree.Value{names}}
	if h.frontier.Kind == jsontree.String {
		settings.Items = append(settings.Items, h.frontier)
	}
	return settings
}
