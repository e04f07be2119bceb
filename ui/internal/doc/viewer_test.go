package doc

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/bubbles/viewport"

	"evoscope/keymap"
	"evoscope/model/pattern"
	"evoscope/ui/internal/kit"
	"evoscope/ui/internal/syntax"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

func numbered(from, to int) (out string) {
	for i := from; i <= to; i++ {
		out += fmt.Sprintln("line", i)
	}
	return out
}

// after returns the rows in view after some actions, and the one that the cursor is on.
func after(v *Viewer, d *Document, actions ...keymap.Action) (all, cursor string) {
	frame := v.present(d, "subject", 40, 12, true)
	for _, action := range actions {
		v.Do(action)
		frame = v.present(d, "subject", 40, 12, true)
	}
	return text.Render(frame.Body, nil), strings.TrimSpace(frame.Body[frame.Cursor-1].String())
}

func TestADiffFoldsWhatIsUnchangedAndJumpsByHunk(t *testing.T) {
	before := numbered(1, 100)
	d := Diff("code", before, strings.NewReplacer("line 20\n", "line twenty\n", "line 80\n", "").Replace(before), DiffStyle{})
	if notes := d.Notes.String(); notes != "+1 -2 lines" {
		t.Errorf("the notes are %q", notes)
	}
	v := NewViewer(&kit.Env{Tasks: kit.NewTasks(t.Context())})
	if all, cursor := after(v, d); cursor != "20 - line 20" || !strings.Contains(all, "▸ 53 unchanged lines") {
		t.Errorf("it opens on %q:\n%s", cursor, all)
	}
	if _, cursor := after(v, d, keymap.NextSection); cursor != "80 - line 80" {
		t.Errorf("the next hunk is %q", cursor)
	}
	emphasised := ""
	for _, row := range d.Rows {
		for _, span := range row.Line {
			if span.Style == span.Style.On(theme.OnAddedWord) {
				emphasised += span.Text
			}
		}
	}
	if emphasised != "twenty" {
		t.Errorf("%q is emphasised", emphasised)
	}
}

func TestALongPromptOpensAsAnOutlineAndSearchUnfoldsIt(t *testing.T) {
	d := &Document{Prose: true}
	d.AddMarkdown("# History\n## One\n```python\n# a comment\n" + numbered(1, 70) + "```\n## Two\n" + numbered(71, 140) + "# Task\nDo it.")
	v := NewViewer(&kit.Env{Tasks: kit.NewTasks(t.Context())})
	if all, _ := after(v, d); all != "▾ # History\n▸ ## One  73 lines\n▸ ## Two  70 lines\n▾ # Task\nDo it." {
		t.Errorf("got:\n%s", all)
	}
	query, err := pattern.Compile("line 99", false)
	if err != nil {
		t.Fatal(err)
	}
	v.Highlight(query, true)
	if _, cursor := after(v, d); cursor != "line 99" {
		t.Errorf("the search led to %q", cursor)
	}
}

func TestAHugeLineLosesNothing(t *testing.T) {
	line, d := strings.Repeat("训练 data ", 5000), &Document{}
	d.Add(text.New(theme.Plain, line[:9000]).Add(theme.Good, line[9000:]))
	var joined strings.Builder
	for _, row := range d.Rows {
		joined.WriteString(row.Line.String())
	}
	if len(d.Rows) < 10 || joined.String() != line {
		t.Errorf("%d rows hold %d of %d bytes", len(d.Rows), joined.Len(), len(line))
	}
}

func TestCodeFarDownIsColouredInTheLightOfWhatIsAboveIt(t *testing.T) {
	d := new(Document)
	d.AddCode(`"""`+strings.Repeat("\nif in a string", 200)+`"""`+"\nif outside: pass", syntax.For(".py", ""))
	tasks := kit.NewTasks(t.Context())
	v := NewViewer(&kit.Env{Tasks: tasks})
	v.present(d, "subject", 40, 12, true)
	v.Do(keymap.Bottom)
	var frame kit.Frame
	for {
		tasks.Frame(func() { frame = v.present(d, "subject", 40, 12, true) })
		if !tasks.Busy() {
			break
		}
		<-tasks.Woken()
	}
	if !slices.Contains(frame.Body[0], text.Span{Text: "if in a string", Style: theme.Literal}) ||
		!slices.Contains(frame.Body[11], text.Span{Text: "if", Style: theme.Keyword}) {
		t.Errorf("got %v", frame.Body)
	}
}

// BenchmarkOpening is why documents have a viewer of their own.
func BenchmarkOpening(b *testing.B) {
	content := strings.Repeat("    total += weigh(items[i], 0.25)  # why\n", 100_000)
	b.Run("viewport", func(b *testing.B) {
		for b.Loop() {
			v := viewport.New(100, 40)
			v.SetContent(content)
			v.View()
		}
	})
	d := new(Document)
	d.AddText(theme.Plain, content)
	b.Run("viewer", func(b *testing.B) {
		for b.Loop() {
			NewViewer(&kit.Env{}).present(d, "subject", 100, 40, true)
		}
	})
}
