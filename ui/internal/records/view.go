// Package records is the screens of a metric log: its curves, the records behind them, and its settings.
package records

import (
	"slices"

	"evoscope/keymap"
	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
	"evoscope/ui/internal/doc"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/plots"
	"evoscope/ui/internal/text"
)

// View is the screens of one log. They share a cursor, which is a step.
type View struct {
	env     *kit.Env
	run     *model.Run
	start   int // the chosen one, or 0 to go with the current
	cursor  plots.Cursor
	deck    kit.Deck
	records *kit.Screen
	writes  kit.Pane
	pages   kit.Loader[pageKey, page]
	shown   shownPage
	ordered kit.Memo[orderKey, []*curves.Panel]
	config  kit.Memo[*jsontree.Value, *doc.Document]
}

// New returns the view of a metric log.
func New(env *kit.Env, run *model.Run) kit.View {
	v := &View{env: env, run: run, start: max(env.Selection.Start, 0), pages: kit.Loader[pageKey, page]{Keep: 8}}
	charts := plots.NewPane(env, func() plots.Source {
		member := plots.MemberOfLog(run, v.log())
		member.Panels = v.panels()
		source := plots.Source{Lines: []plots.Line{{Members: []plots.Member{member}}}, StepName: v.log().StepName(), Empty: v.waiting()}
		if len(member.OtherStarts) > 0 {
			source.Note = "other starts are dotted"
		}
		return source
	})
	charts.Cursor = &v.cursor
	merged, writes := v.recordPanes()
	v.writes = writes
	v.records = &kit.Screen{
		Name: "Records", Panes: []kit.Pane{&stepsPane{View: v}, merged}, Layout: v.recordsLayout,
		Shared: []kit.Handler{keys{v}, kit.Remote(merged, keymap.Reading)},
	}
	v.deck.Screens = []*kit.Screen{
		{Name: "Curves", Panes: []kit.Pane{charts}, Shared: []kit.Handler{headlineKeys{v}}},
		v.records,
		{Name: "Config", Panes: []kit.Pane{doc.NewPane(env, v.header)}},
	}
	return v
}

func (v *View) recordsLayout(area kit.Rect) []kit.Rect {
	steps, rest := area.Left(kit.Clamp(area.Width/5, 28, 40))
	if !slices.Contains(v.records.Panes, v.writes) {
		return []kit.Rect{steps, rest}
	}
	merged, writes := rest.Top(area.Height / 2)
	if area.Width >= 116 {
		merged, writes = rest.Left(rest.Width / 2)
	}
	return []kit.Rect{steps, merged, writes}
}

func (v *View) waiting() string {
	switch {
	case v.env.Loading:
		return "Reading…"
	case v.log().Writes() > 0:
		return "The records hold no numbers to draw. The Records screen shows what they do hold."
	}
	return "No records yet. They appear here as soon as they are written."
}

func (v *View) header(int) (text.Line, *doc.Document, string) {
	header := v.log().Header
	if len(header.Items) == 0 {
		header = v.run.Log.Header
	}
	var identity *jsontree.Value
	if len(header.Items) > 0 {
		identity = &header.Items[0]
	}
	return kit.Title("Config", v.run.Path), v.config.Get(identity, func() *doc.Document {
		if identity == nil {
			return doc.Nothing("No settings are on record. A config.json, params.json, args.json or hparams.yaml beside the log would fill this.")
		}
		return doc.Tree(header, "config.json")
	}), "config"
}

// Deck implements kit.View. It leaves out the raw writes of a step that was written once, since they are its record.
func (v *View) Deck() *kit.Deck {
	const always = 2
	v.offerSurroundings()
	screen := v.records
	if entry, _ := v.entry(); len(entry.Spans) > 1 {
		screen.Panes = append(screen.Panes[:always], v.writes)
		return &v.deck
	}
	if screen.Focused() == v.writes {
		screen.Focus(screen.Panes[always-1])
	}
	screen.Panes = screen.Panes[:always]
	return &v.deck
}

// Refresh implements kit.View. The cursor is a step, so there is nothing to look up again.
func (*View) Refresh() {}

// Header implements kit.View.
func (v *View) Header() kit.Header { return kit.Header{Following: !v.cursor.Placed} }

// Do implements kit.View.
func (v *View) Do(action keymap.Action) bool {
	switch {
	case action == keymap.Follow && v.cursor.Placed:
		v.cursor.Placed = false
	case action == keymap.Follow:
		v.moveTo(v.index())
	case action == keymap.Export:
		args := []string{"records", v.run.Path}
		v.env.Export([]kit.ExportChoice{{Label: "the merged records", Args: args, File: "records"}, kit.ReportChoice(v.run.Path)})
	default:
		return false
	}
	return true
}

// index returns the cursor's place among the steps, or -1 if there are none.
func (v *View) index() int {
	steps := v.log().Steps()
	if nearest, ok := steps.Nearest(v.cursor.Step); ok && v.cursor.Placed {
		return steps.Search(nearest.Step)
	}
	return steps.Len() - 1
}

func (v *View) moveTo(index int) {
	if steps := v.log().Steps(); index >= 0 && index < steps.Len() {
		v.cursor = plots.Cursor{Placed: true, Step: steps.At(index).Step}
	}
}

func (v *View) entry() (curves.Entry, bool) {
	if index := v.index(); index >= 0 {
		return v.log().Entry(index), true
	}
	return curves.Entry{}, false
}

// keys handles the actions of the Records screen.
type keys struct{ *View }

func (keys) Scopes() []keymap.Scope { return []keymap.Scope{keymap.Records} }

func (k keys) Do(action keymap.Action) bool {
	corrections := k.log().Corrections()
	entry, _ := k.entry()
	switch n := corrections.Len(); {
	case action == keymap.GoTo:
		plots.AskStep(k.env, k.log().StepName(), func(step float64) {
			k.cursor = plots.Cursor{Placed: true, Step: step}
			k.moveTo(k.index())
		})
	case action != keymap.Next && action != keymap.Previous:
		return false
	case n == 0:
		k.env.Tell("no write has changed an earlier value")
	case action == keymap.Next:
		k.cursor = plots.Cursor{Placed: true, Step: corrections.At(corrections.After(entry.Step) % n).Step}
	default:
		k.cursor = plots.Cursor{Placed: true, Step: corrections.At((corrections.Search(entry.Step) + n - 1) % n).Step}
	}
	return true
}
