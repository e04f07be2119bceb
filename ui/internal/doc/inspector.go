package doc

import (
	"context"
	"fmt"
	"slices"

	"evoscope/keymap"
	"evoscope/model/pattern"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// The tabs that have keys of their own.
const (
	DiffTab     = "Diff"
	PromptTab   = "Prompt"
	ResponseTab = "Response"
	CodeTab     = "Code"
	BlameTab    = "Blame"
)

// Mode is how the user wants to see the selection.
type Mode struct {
	Tab        string
	SideBySide bool
	// Compare asks for a prompt or response as a diff.
	Compare bool
	// Narrow is true if the pane has room for few columns.
	Narrow bool
}

// Page is what an inspector shows of the selection in one mode.
type Page[K comparable] struct {
	// Key changes whenever Build would give another document.
	Key K
	// Subject changes when the reader should start from the top.
	Subject string
	// Label names the selection, and Headline sums it up.
	Label    string
	Headline text.Line
	// Build runs in the background.
	Build func(context.Context) *Document
}

// Inspector is a pane of tabs about whatever is selected.
type Inspector[K comparable] struct {
	*Viewer
	Mode

	tabs     []string
	describe func(Mode) Page[K]
	pages    kit.Loader[pageKey[K], *Document]
	tabEdges []int // where each tab's name ends in the title
	above    int   // rows of headline
}

type pageKey[K comparable] struct {
	key K
	Mode
}

// NewInspector returns an inspector on the first of some tabs.
func NewInspector[K comparable](env *kit.Env, tabs []string, describe func(Mode) Page[K]) *Inspector[K] {
	return &Inspector[K]{Viewer: NewViewer(env), Mode: Mode{Tab: tabs[0]}, tabs: tabs, describe: describe, pages: kit.Loader[pageKey[K], *Document]{Keep: 8}}
}

// Beside returns the handler by which other panes drive the inspector.
func (in *Inspector[K]) Beside() kit.Handler { return kit.Remote(in, keymap.Inspector, keymap.Reading) }

// ShowMatch opens a tab at the first match of a pattern.
func (in *Inspector[K]) ShowMatch(tab string, query *pattern.Pattern) {
	in.Tab, in.Compare = tab, false
	in.Highlight(query, true)
}

// Scopes implements kit.Handler.
func (in *Inspector[K]) Scopes() []keymap.Scope { return append(in.Viewer.Scopes(), keymap.Inspector) }

func (in *Inspector[K]) comparable() bool { return in.Tab == PromptTab || in.Tab == ResponseTab }

// Hides implements kit.Hider.
func (in *Inspector[K]) Hides(action keymap.Action) bool {
	return action == keymap.Compare && !in.comparable() || action == keymap.ShowPrompt && in.Tab == PromptTab || in.Viewer.Hides(action)
}

// Do implements kit.Handler.
func (in *Inspector[K]) Do(action keymap.Action) bool {
	at := slices.Index(in.tabs, in.Tab)
	named := map[keymap.Action]string{
		keymap.ShowDiff: DiffTab, keymap.ShowPrompt: PromptTab, keymap.ShowResponse: ResponseTab, keymap.ShowCode: CodeTab, keymap.ShowBlame: BlameTab,
	}[action]
	switch {
	case slices.Contains(in.tabs, named):
		in.Tab = named
	case action == keymap.NextTab:
		in.Tab = in.tabs[(at+1)%len(in.tabs)]
	case action == keymap.PreviousTab:
		in.Tab = in.tabs[(at+len(in.tabs)-1)%len(in.tabs)]
	case action == keymap.SideBySide:
		in.SideBySide = !in.SideBySide
	case (action == keymap.Compare || action == keymap.ShowDiff) && !in.comparable():
		in.Tab, in.Compare = PromptTab, true
	case action == keymap.Compare || action == keymap.ShowDiff:
		in.Compare = !in.Compare
	default:
		return in.Viewer.Do(action)
	}
	return true
}

// Draw implements kit.Pane.
func (in *Inspector[K]) Draw(width, height int, focused bool) kit.Frame {
	in.Narrow = width < 56
	page := in.describe(in.Mode)
	subject := fmt.Sprint(page.Subject, in.Tab, in.SideBySide, in.Compare)
	d, _ := in.pages.Get(in.env.Tasks, pageKey[K]{page.Key, in.Mode}, page.Build)
	headline := page.Headline
	if d != nil {
		headline = headline.Then(" · ", d.Notes)
	}
	var above []text.Line
	if len(headline) > 0 && height > 4 {
		above = headline.WrapAt(" · ", width, kit.Clamp(height/3, 1, 4))
		if height > 16 {
			above = append(above, nil)
		}
	}
	in.above = len(above)
	frame := in.present(d, subject, width, height-len(above), focused)
	if frame.Body = append(above, frame.Body...); frame.Cursor > 0 {
		frame.Cursor += len(above)
	}
	frame.Title = in.title(page.Label, width)
	return frame
}

// title lists as many tabs around the current one as fit.
func (in *Inspector[K]) title(label string, width int) text.Line {
	var title text.Line
	if label != "" {
		title = text.New(theme.Bold, label).Clip(width/3).Add(theme.Plain, " ")
	}
	at := slices.Index(in.tabs, in.Tab)
	from, to, room := at, at+1, width-title.Width()-text.Width("‹["+in.Tab+"]›")
	for grown := true; grown; {
		grown = false
		if to < len(in.tabs) && len(in.tabs[to])+1 <= room {
			room, to, grown = room-len(in.tabs[to])-1, to+1, true
		}
		if from > 0 && len(in.tabs[from-1])+1 <= room {
			room, from, grown = room-len(in.tabs[from-1])-1, from-1, true
		}
	}
	if from > 0 {
		title = title.Add(theme.Muted, "‹")
	}
	in.tabEdges = make([]int, len(in.tabs))
	for i := from; i < to; i++ {
		if i > from {
			title = title.Add(theme.Plain, " ")
		}
		if i == at {
			title = title.Add(theme.Accent|theme.Bold, "["+in.tabs[i]+"]")
		} else {
			title = title.Add(theme.Muted, in.tabs[i])
		}
		in.tabEdges[i] = title.Width()
	}
	if to < len(in.tabs) {
		title = title.Add(theme.Muted, "›")
	}
	return title
}

// Click implements kit.Clickable.
func (in *Inspector[K]) Click(x, y int) {
	if y >= 0 {
		in.Viewer.Click(x, y-in.above)
	} else if i := slices.IndexFunc(in.tabEdges, func(edge int) bool { return x < edge }); i >= 0 {
		in.Tab = in.tabs[i]
	}
}
