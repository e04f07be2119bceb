package ui

import (
	"slices"
	"strings"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/model/format"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

func (a *app) titleRow(header kit.Header) text.Line {
	name, facts := text.New(theme.Bold, strings.Join(a.Paths, " ")), header.Facts
	if run := a.workspace.Run(a.current); run != nil {
		name, facts = text.New(theme.Bold, run.Name()), append([]kit.Fact{statusFact(a.reportOn(run))}, facts...)
		if label := a.list.Label(run); label != "" {
			name = name.Add(theme.Muted, " "+label)
		}
	}
	right := a.troubles()
	if a.env.Loading {
		share := a.workspace.Progress.Share
		loading := text.New(theme.Accent, a.spinner.View()+" ").Add(theme.Muted, format.Percent(share)+" ")
		loading = append(loading, kit.Bar(share, 10, theme.Accent)...)
		facts = append([]kit.Fact{{Line: loading}}, header.Facts...)
	}
	if len(right) > 0 {
		a.chrome.buttons = append(a.chrome.buttons, button{0, a.width - right.Width() - 1, a.width, a.env.Key(keymap.Warnings)})
		right = right.Add(theme.Plain, " ")
	}
	room := a.width - right.Width() - 1
	return append(fitFacts(name, facts, room).Fit(room+1), right...)
}

// fitFacts gives up, in turn: space, the program's name, the long forms, the end of the run's name, and the lesser facts.
func fitFacts(name text.Line, facts []kit.Fact, width int) text.Line {
	const shortestName = 10
	join := func(brand bool, name text.Line, gap string, long bool) text.Line {
		line := text.New(theme.Plain, " ")
		if brand {
			line = line.Add(theme.Accent|theme.Bold, "evoscope").Add(theme.Plain, "  ")
		}
		line = append(line, name...)
		for _, fact := range facts {
			if long && fact.Long != nil {
				fact.Line = fact.Long
			}
			line = append(line.Add(theme.Plain, gap), fact.Line...)
		}
		return line
	}
	for _, line := range []text.Line{join(true, name, "   ", true), join(false, name, "  ", true), join(false, name, "  ", false)} {
		if line.Width() <= width {
			return line
		}
	}
	for len(facts) > 0 {
		room := width - join(false, nil, "  ", false).Width()
		least := slices.MaxFunc(facts, func(x, y kit.Fact) int { return x.Rank - y.Rank }).Rank
		if room >= min(name.Width(), shortestName) || least == 0 {
			return join(false, name.Clip(room), "  ", false)
		}
		facts = slices.DeleteFunc(slices.Clone(facts), func(f kit.Fact) bool { return f.Rank == least })
	}
	return join(false, name, "", false)
}

// troubles counts the warnings, apart from what is merely still being written.
func (a *app) troubles() (line text.Line) {
	count, pending := 0, 0
	for _, w := range a.warnings() {
		if w.Severity == model.Pending {
			pending++
		} else {
			count += 1 + w.More
		}
	}
	if pending > 0 {
		line = text.New(theme.Muted, format.Count(pending)+" pending")
	}
	if skipped := len(a.workspace.Skipped()); skipped > 0 {
		line = line.Then("  ", text.New(theme.Muted, format.Count(skipped)+" skipped"))
	}
	if count > 0 {
		line = line.Then("  ", text.New(theme.Warn|theme.Bold, "! "+format.Count(count)))
	}
	return line
}

// tabRows returns the row of screens, and one of alerts if they do not fit beside it.
func (a *app) tabRows(view kit.View, header kit.Header) []text.Line {
	var tabs, alerts text.Line
	tab := func(key, name string, current bool) {
		from := tabs.Width()
		if current {
			tabs = tabs.Add(theme.Accent|theme.Bold|theme.OnSelected, " "+key+" "+name+" ")
		} else {
			tabs = tabs.Add(theme.Faint, " "+key+" ").Add(theme.Muted, name+" ")
		}
		a.chrome.buttons = append(a.chrome.buttons, button{1, from, tabs.Width(), key})
	}
	if view != nil {
		if view != kit.View(a.list) && len(a.workspace.Runs) > 1 {
			tab(a.env.Key(keymap.RunList), "Runs", false)
		}
		keys := a.env.Keys.Keys(keymap.Screen)
		for i, screen := range view.Deck().Screens[:min(len(keys), len(view.Deck().Screens))] {
			tab(keys[i], screen.Name, screen == a.screen(view))
		}
	}
	for _, alert := range header.Alerts {
		alerts = alerts.Then(" · ", alert)
	}
	if a.Banner != "" {
		alerts = alerts.Then(" · ", text.New(theme.Warn, a.Banner))
	}
	if tabs.Width()+alerts.Width()+3 <= a.width || len(alerts) == 0 {
		return []text.Line{text.Spread(tabs, alerts.Add(theme.Plain, " "), a.width)}
	}
	rows := []text.Line{tabs}
	for _, line := range alerts.WrapAt(" · ", a.width-2, kit.Clamp(a.height/12, 1, 2)) {
		rows = append(rows, append(text.New(theme.Plain, " "), line...))
	}
	return rows
}
