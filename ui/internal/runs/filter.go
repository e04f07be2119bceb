package runs

import (
	"errors"
	"slices"
	"strings"

	"evoscope/model"
	"evoscope/model/report"
	"evoscope/ui/internal/kit"
)

// filter is the conditions that the list and the table share.
type filter struct {
	text   string
	passes func(*model.Run) bool
	// selection is what they were read with: it says which value of a metric they test.
	selection model.Selection
}

func (v *View) parseFilter(text string) (filter, error) {
	passes, err := report.RunFilter{Runs: v.workspace.Runs, Settings: v.settings, Selection: v.env.Selection, StatusOf: v.statusOf}.Parse(text)
	return filter{text, passes, v.env.Selection}, err
}

func (v *View) applyFilter() {
	if v.filter.text != "" && v.filter.selection != v.env.Selection {
		if again, err := v.parseFilter(v.filter.text); err == nil { // it fails only if what it names has gone, and then the old one serves
			v.filter = again
		}
	}
	passing := slices.Clone(v.workspace.Runs)
	if v.filter.text != "" {
		passing = slices.DeleteFunc(passing, func(run *model.Run) bool { return !v.filter.passes(run) })
	}
	if !slices.Equal(passing, v.passing) {
		v.passing = passing
		v.edits++
	}
}

func (v *View) askFilter() {
	v.env.Ask(kit.Question{Label: "filter runs", Initial: v.filter.text, Example: "lr>0.0005 accuracy>0.8 !crashed", Accept: func(answer string) error {
		parsed, err := v.parseFilter(strings.TrimSpace(answer))
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(v.workspace.Runs, parsed.passes) {
			return errors.New("no run matches")
		}
		v.setFilter(parsed)
		return nil
	}})
}

func (v *View) setFilter(f filter) {
	v.filter = f
	v.edits++
}
