package cli

import (
	"errors"
	"slices"

	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/report"
	"evoscope/ui/internal/jsonout"
	"evoscope/ui/internal/summary"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
	"evoscope/ui/internal/words"
)

// printRanking leads the summary of a sweep, and reports whether there is one.
func (a *app) printRanking(summary report.Summary) bool {
	const most = 20
	ranking := summary.Ranking
	if !ranking.Compares() {
		return false
	}
	rows, caveats := words.Standings(ranking, most, false)
	a.print(text.New(theme.Bold, ranking.Goal.String()).Add(theme.Muted, "  ranked by "+ranking.Measure()))
	for _, line := range append(text.Columns("lrrrrrr", rows), caveats...) {
		a.print(append(text.New(theme.Plain, "  "), line...))
	}
	return true
}

func (a *app) printSkipped(skipped []model.Skipped) {
	const most = 10
	if len(skipped) == 0 {
		return
	}
	a.print(nil, text.New(theme.Bold, format.Plural(len(skipped), "file")+" not read").Add(theme.Muted, "  name one to read it"))
	for _, file := range skipped[:min(len(skipped), most)] {
		a.print(text.New(theme.Plain, "  "+file.Path).Add(theme.Muted, ": "+file.Reason))
	}
	if len(skipped) > most {
		a.print(text.New(theme.Muted, "  'evoscope check' lists them all"))
	}
}

// saySkipped names files that were not read on standard error.
func (a *app) saySkipped(skipped []model.Skipped, most int) {
	for _, file := range skipped[:min(len(skipped), most)] {
		a.say("skipped " + file.Path + ": " + file.Reason)
	}
	if len(skipped) > most {
		a.say("and " + format.Count(len(skipped)-most) + " more")
	}
}

// sweepOutput is what summary says of all runs together.
type sweepOutput struct {
	RankedOn     *rankedOnOutput `json:"ranked_on"`
	Groups       []groupOutput   `json:"groups"`
	Skipped      []skippedOutput `json:"skipped"`
	SkippedCount int             `json:"skipped_count"`
}

type rankedOnOutput struct {
	summary.GoalOutput
	Rank       string `json:"rank"`
	Comparable bool   `json:"comparable"`
}

type groupOutput struct {
	Label    string         `json:"label"`
	Runs     int            `json:"runs"`
	Value    jsonout.Number `json:"value"`
	Spread   jsonout.Number `json:"spread"`
	Diverged bool           `json:"diverged"`
}

type skippedOutput struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func sweepJSON(all report.Summary) sweepOutput {
	const mostSkipped = 100
	out := sweepOutput{Groups: []groupOutput{}, Skipped: []skippedOutput{}, SkippedCount: len(all.Skipped)}
	if ranking := all.Ranking; ranking.Metric != "" {
		out.RankedOn = &rankedOnOutput{summary.GoalOutput{Metric: ranking.Metric, Better: ranking.Better()}, ranking.By.String(), ranking.Unlike == ""}
	}
	for _, g := range all.Ranking.Groups {
		out.Groups = append(out.Groups, groupOutput{g.Label, g.Runs, jsonout.Number(g.Value), jsonout.Number(g.Spread), g.Caveat != ""})
	}
	for _, file := range all.Skipped[:min(len(all.Skipped), mostSkipped)] {
		out.Skipped = append(out.Skipped, skippedOutput(file))
	}
	return out
}

// rankFlag is --rank.
type rankFlag model.RankBy

var rankNames = []string{model.ByLast.String(), model.ByBest.String(), model.ByTail.String(), model.ByCommonStep.String()}

func (*rankFlag) Type() string     { return "HOW" }
func (f *rankFlag) String() string { return model.RankBy(*f).String() }

func (f *rankFlag) Set(value string) error {
	i := slices.Index(rankNames, value)
	if i < 0 {
		return errors.New("choose last, best, tail or common")
	}
	*f = rankFlag(i)
	return nil
}
