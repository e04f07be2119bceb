package cli

import (
	"evoscope/model/lineage"
	"evoscope/model/report"
)

type storyOutput struct {
	Run         string          `json:"run"`
	Start       optional        `json:"start"`
	ScoreMetric string          `json:"score_metric"`
	TotalGain   number          `json:"total_gain"`
	Steps       []stepOutput    `json:"steps"`
	NewBests    []newBestOutput `json:"new_bests"`
	// Inspired is null unless it was asked for.
	Inspired []inspiredOutput `json:"inspired"`
}

type stepOutput struct {
	ID           string   `json:"id"`
	ParentID     *string  `json:"parent_id"`
	OtherParents []string `json:"other_parents"`
	Iteration    optional `json:"iteration"`
	Generation   optional `json:"generation"`
	Island       optional `json:"island"`
	Model        *string  `json:"model"`
	Score        number   `json:"score"`
	Gain         number   `json:"gain"`
	NetGain      number   `json:"net_gain"`
	Share        number   `json:"share"`
	LinesAdded   optional `json:"lines_added"`
	LinesRemoved optional `json:"lines_removed"`
	Reason       *string  `json:"reason"`
	ReasonSource *string  `json:"reason_source"`
	Unchecked    bool     `json:"reason_unchecked"`
	Change       *string  `json:"change"`
	Edits        *string  `json:"edits"`
	CodeSource   *string  `json:"code_source"`
	NewBest      bool     `json:"new_best"`
	Migrant      bool     `json:"migrant"`
	Stub         bool     `json:"stub"`
	Inferred     bool     `json:"inferred"`

	Context      []shownOutput  `json:"context"`
	BorrowedFrom *string        `json:"borrowed_from"`
	Examples     *contestOutput `json:"examples"`
}

type shownOutput struct {
	ID       *string      `json:"id"`
	Role     lineage.Role `json:"role"`
	Inferred bool         `json:"inferred"`
}

type newBestOutput struct {
	ID          string   `json:"id"`
	Iteration   optional `json:"iteration"`
	Score       number   `json:"score"`
	Gain        number   `json:"gain"`
	WithinNoise bool     `json:"within_noise"`
}

type inspiredOutput struct {
	ID       string `json:"id"`
	Borrowed bool   `json:"borrowed"`
}

func storyJSON(path string, target *lineage.Program, story report.Story) storyOutput {
	start := target.Start
	out := storyOutput{Run: path, Start: startNumber(start.Number), ScoreMetric: start.ScoreMetric(), TotalGain: number(story.Total), NewBests: []newBestOutput{}}
	for _, step := range story.Steps {
		out.Steps = append(out.Steps, stepJSON(step))
	}
	for _, p := range start.Leaders {
		if p.NewBest {
			gain := start.Run().Advantage(p, p.BestBefore)
			out.NewBests = append(out.NewBests, newBestOutput{p.ID, optional(p.Iteration), number(p.Score), number(gain), p.WithinNoise()})
		}
	}
	return out
}

func stepJSON(step report.StoryStep) stepOutput {
	gist := step.Gist
	out := stepOutput{
		ID:           step.ID,
		OtherParents: []string{},
		Iteration:    optional(step.Iteration),
		Generation:   optional(step.Generation),
		Island:       optional(step.Island),
		Model:        orNull(step.Model),
		Score:        number(step.Score),
		Gain:         number(step.Progress),
		NetGain:      number(step.Net),
		Share:        number(step.Share),
		LinesAdded:   lineage.Unknown,
		LinesRemoved: lineage.Unknown,
		Reason:       orNull(gist.Why()),
		ReasonSource: orNull(string(gist.Source)),
		Unchecked:    gist.Unchecked,
		Change:       orNull(gist.Description),
		Edits:        orNull(step.Verdict),
		NewBest:      step.NewBest,
		Migrant:      step.Migrant,
		Stub:         step.Stub(),
		Inferred:     step.Inferred,
		Context:      []shownOutput{},
		BorrowedFrom: orNull(gist.Borrowed.From.ID),
	}
	if step.Parent != nil {
		out.ParentID = &step.Parent.ID
		out.Examples = contestJSON(lineage.CompareExamples(step.Parent.Detail().Examples, step.Detail().Examples))
	}
	for _, other := range step.OtherParents() {
		out.OtherParents = append(out.OtherParents, other.ID)
	}
	for _, shown := range step.Context {
		out.Context = append(out.Context, shownOutput{orNull(shown.ID), shown.Role, shown.Inferred})
	}
	if gist.Compared {
		out.LinesAdded, out.LinesRemoved = optional(gist.Added), optional(gist.Removed)
	}
	if step.CodeFrom != lineage.NotRecorded {
		out.CodeSource = orNull(step.CodeFrom.String())
	}
	return out
}

func inspiredJSON(inspired []report.Inspired) []inspiredOutput {
	out := []inspiredOutput{}
	for _, child := range inspired {
		out = append(out, inspiredOutput{child.ID, child.Borrowed})
	}
	return out
}
