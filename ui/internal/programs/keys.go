package programs

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/ui/internal/kit"
)

// filter is the user's choice of programs. The zero value lets all through.
type filter struct {
	text    string
	matches lineage.Filter
}

func (f filter) passes(p *lineage.Program) bool { return f.matches == nil || f.matches(p) }

// keys handles the actions that apply on every screen of the view.
type keys struct{ *View }

// quiet is keys on a screen whose footer is better spent on its own.
type quiet struct{ keys }

func (q quiet) Hides(action keymap.Action) bool {
	return action != keymap.NextStart || q.keys.Hides(action)
}

func (keys) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Programs} }

func (k keys) Hides(action keymap.Action) bool {
	return action == keymap.NextStart && len(k.lineage.Starts) < 2
}

func (k keys) Do(action keymap.Action) bool {
	switch action {
	case keymap.Back:
		return k.back()
	case keymap.Search:
		k.hits.Ask()
	case keymap.Filter:
		k.askFilter()
	case keymap.Rank:
		k.pickRanking()
	case keymap.GoTo:
		k.askProgram()
	case keymap.NextStart:
		k.nextStart()
	default:
		return k.selected != nil && k.jump(action)
	}
	return true
}

func (k keys) jump(action keymap.Action) bool {
	goTo := func(p *lineage.Program, otherwise string) {
		if k.choose(p); p == nil {
			k.env.Tell(otherwise)
		}
	}
	switch action {
	case keymap.Best:
		goTo(k.start.CurrentBest(), "no program has a score")
	case keymap.Parent:
		goTo(k.selected.Parent, "it has no known parent")
	case keymap.Child:
		goTo(k.start.Shape().Heir(k.selected), "it has no children")
	case keymap.LargestGain:
		k.goToLargestGain()
	case keymap.Next:
		k.step(1)
	case keymap.Previous:
		k.step(-1)
	case keymap.Mark:
		k.setMark(k.selected)
	case keymap.MarkSeed:
		if seed := k.selected.Start.Seed; seed != nil {
			k.setMark(seed)
		} else {
			k.env.Tell("the initial program of this start is not known")
		}
	default:
		return false
	}
	return true
}

func (k keys) back() bool {
	switch {
	case k.hits.Dismiss():
	case k.filter.text != "":
		k.filter = filter{}
	case k.mark != nil:
		k.setMark(k.mark)
	default:
		return false
	}
	return true
}

func (v *View) setMark(p *lineage.Program) {
	if v.choose(v.selected); v.mark == p {
		v.mark = nil
	} else {
		v.mark = p
		v.env.Tell("marked " + p.Label() + ": the inspector now compares with it; " + v.env.Key(keymap.Back) + " removes the mark")
	}
	v.inspector.Compare = v.mark != nil
}

// step goes to the next search hit, filter match or new best in time, around the ends.
func (v *View) step(direction int) {
	if v.hits.Active() {
		v.hits.Step(direction)
		return
	}
	wanted, what := func(p *lineage.Program) bool { return p.NewBest }, "new best"
	if v.filter.matches != nil {
		wanted, what = v.filter.matches, "match"
	}
	programs, from := v.start.Programs, v.start.Index(v.selected)
	for i := 1; i <= len(programs); i++ {
		at := from + i*direction
		if p := programs[(at+len(programs))%len(programs)]; wanted(p) {
			if v.choose(p); at < 0 {
				v.env.Tell("went around to the last " + what)
			} else if at >= len(programs) {
				v.env.Tell("went around to the first " + what)
			}
			return
		}
	}
	v.env.Tell("there is no " + what)
}

func (v *View) nextStart() {
	starts := v.lineage.Starts
	if len(starts) < 2 {
		v.env.Tell("this run was started only once")
		return
	}
	show := func(i int) {
		v.choice = i + 1
		if i == len(starts) {
			v.choice = model.AllStarts
		}
		v.tracking, v.selected = chosen, nil
		v.start, v.wanted = v.chooseStart(), ""
		v.choose(v.lead())
	}
	current := (v.start.Number + len(starts)) % (len(starts) + 1) // all comes last
	if len(starts) <= 4 {
		show((current + 1) % (len(starts) + 1))
		return
	}
	options := make([]string, len(starts), len(starts)+1)
	for i, s := range starts {
		began, best := 0.0, format.None
		if len(s.Programs) > 0 {
			began = s.Programs[0].Time
		}
		if s.Best() != nil {
			best = format.Score(s.Best().Score)
		}
		options[i] = fmt.Sprintf("%-2d  %s  best %8s  %s, %s failed", s.Number, format.Clock(began, "Jan 02 15:04"), best,
			format.Plural(len(s.Programs), "program"), format.Count(s.Failed()))
	}
	v.env.Pick("Start", append(options, "all starts"), current, func(i int) { show(min(i, len(v.lineage.Starts))) })
}

func (v *View) askFilter() {
	v.env.Ask(kit.Question{Label: "filter", Initial: v.filter.text, Example: "score>0.8 island=2 gain>0, or failed", Accept: func(answer string) error {
		matches, err := v.lineage.ParseFilter(answer)
		switch {
		case err != nil:
			return err
		case strings.TrimSpace(answer) == "":
			v.filter = filter{}
			v.hits.Repeat()
		case !slices.ContainsFunc(v.start.Programs, matches):
			return errors.New("no program matches")
		default:
			v.setFilter(answer, matches)
		}
		return nil
	}})
}

func (v *View) setFilter(text string, matches lineage.Filter) {
	v.filter = filter{text, matches}
	switch v.deck.Current() {
	case v.story: // its ideas obey the filter
		return
	case v.search:
		v.hits.Repeat()
		return
	}
	if v.selected == nil || !matches(v.selected) {
		if i := slices.IndexFunc(v.start.Programs, matches); i >= 0 {
			v.choose(v.start.Programs[i])
		}
	}
	v.deck.Show(v.explore)
}

func (v *View) askProgram() {
	v.env.Ask(kit.Question{Label: "go to", Example: "an iteration, the start of an id, best or initial", Accept: func(answer string) error {
		name := strings.TrimSpace(answer)
		if _, err := strconv.Atoi(name); err == nil && len(name) < 8 {
			name = "@" + name
		}
		p, err := v.start.Find(name)
		if several := new(lineage.AmbiguousError); errors.As(err, &several) && name != "" {
			candidates := several.Candidates[:min(len(several.Candidates), 1000)]
			options := make([]string, len(candidates))
			for i, p := range candidates {
				options[i] = fmt.Sprintf("%-7s %s  %s", p.Label(), format.Score(p.Score), p.ID)
			}
			v.env.Pick("Which "+name+"?", options, 0, func(i int) { v.choose(v.lineage.Program(candidates[i].ID)) })
			return nil
		}
		v.choose(p)
		return err
	}})
}

// pickMetric offers each metric twice, for higher and for lower as better, after any first choices.
func (v *View) pickMetric(title string, current lineage.Ranking, first []lineage.Ranking, chosen func(lineage.Ranking)) {
	rankings := first
	for _, name := range v.lineage.MetricNames() {
		rankings = append(rankings, lineage.Ranking{Metric: name}, lineage.Ranking{Metric: name, Minimize: true})
	}
	options := make([]string, len(rankings))
	for i, r := range rankings {
		if options[i] = r.Metric + ", higher is better"; r.Minimize {
			options[i] = r.Metric + ", lower is better"
		} else if r.Metric == "" {
			options[i] = "the run's own score"
		}
	}
	v.env.Pick(title, options, max(slices.Index(rankings, current), 0), func(i int) { chosen(rankings[i]) })
}

func (v *View) pickRanking() {
	v.pickMetric("Rank by", v.lineage.Ranking(), []lineage.Ranking{{}}, func(chosen lineage.Ranking) {
		v.lineage.Rank(chosen)
		if v.lineage.Ranking().Minimize && chosen.Metric != "" && !chosen.Minimize { // the run says that it should fall
			chosen.Maximize = true
			v.lineage.Rank(chosen)
		}
	})
}

// Do implements kit.View.
func (v *View) Do(action keymap.Action) bool {
	switch {
	case action == keymap.Follow && v.isFollowing() && v.selected != nil:
		v.choose(v.selected)
	case action == keymap.Follow:
		v.tracking, v.choice, v.start = following, 0, nil
	case action == keymap.Export && v.selected != nil:
		v.env.Export(v.exports())
	default:
		return false
	}
	return true
}
