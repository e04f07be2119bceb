package doc

import (
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"evoscope/model/conversation"
	"evoscope/ui/internal/syntax"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// longestUnfolded is the length in bytes beyond which reasoning and a system prompt start folded.
const longestUnfolded = 600

const thinkingKey = "thinking"

// AddConversation appends turns, each under the name of its speaker.
func (d *Document) AddConversation(turns conversation.Conversation) {
	for _, turn := range turns {
		if turn.Role != conversation.System && turn.Role != conversation.Tool {
			if len(d.Rows) > 0 {
				d.Add(nil)
			}
			d.AddSpeaker(cases.Title(language.Und).String(string(turn.Role)), "")
		}
		d.AddTurn(turn)
	}
}

// AddTurn appends one turn of a conversation. What the user and the assistant say has no heading: see AddSpeaker.
func (d *Document) AddTurn(turn conversation.Turn) {
	switch turn.Role {
	case conversation.System:
		d.Section(text.New(theme.Accent|theme.Bold, "System"), "system", len(turn.Text) > longestUnfolded, func() { d.AddMarkdown(turn.Text) })
	case conversation.Tool:
		d.addPart("Tool output", theme.Literal, turn.Text)
	case conversation.Assistant:
		d.addReply(turn)
	default:
		d.AddMarkdown(turn.Text)
	}
}

// AddSpeaker appends the heading of a turn, with a remark.
func (d *Document) AddSpeaker(name, remark string) {
	d.AddRow(Row{Cell: Cell{Line: text.New(theme.Accent|theme.Bold, name).Add(theme.Faint, "  "+remark)}, Stop: true})
}

// AddThinking appends a model's reasoning, if there is any.
func (d *Document) AddThinking(thinking string) {
	if thinking = strings.TrimSpace(thinking); thinking != "" {
		d.Section(text.New(theme.Bold, "Thinking"), thinkingKey, len(thinking) > longestUnfolded, func() { d.AddText(theme.Muted, thinking) })
	}
}

// FoldThinking folds all reasoning so far, however short.
func (d *Document) FoldThinking() {
	for i := range d.Rows {
		if d.Rows[i].Key == thinkingKey {
			d.Rows[i].Folded = true
		}
	}
}

func (d *Document) addReply(turn conversation.Turn) {
	d.AddThinking(turn.Thinking)
	calls := turn.Calls
	if thought, _, closed := strings.Cut(turn.Text, "</think>"); closed && !strings.Contains(thought, "<think>") {
		turn.Text = "<think>" + turn.Text // the template had opened it
	}
	for _, block := range conversation.Blocks(turn.Text, "think", "python_code", "answer", "report", "tool_call", "tool_response") {
		switch block.Tag {
		case "tool_call":
			d.addCall(conversation.CallIn(block.Text))
			calls = nil // the block is the call
		case "tool_response":
			d.AddTurn(conversation.Turn{Role: conversation.Tool, Text: block.Text})
		case "think":
			d.AddThinking(block.Text)
		case "python_code":
			d.Section(text.New(theme.Bold, "Tool call: python"), block.Tag, false, func() { d.AddCode(block.Text, syntax.For(".py", "")) })
			calls = nil // the block is the call
		case "answer":
			d.addPart("Answer", theme.Plain, block.Text)
		case "report":
			d.addPart("Report", theme.Plain, block.Text)
		default:
			d.AddText(theme.Plain, block.Text)
		}
	}
	for _, call := range calls {
		d.addCall(call)
	}
}

func (d *Document) addCall(call conversation.Call) {
	d.addPart("Tool call: "+call.Tool, theme.Plain, call.Readable())
}

func (d *Document) addPart(name string, style theme.Style, content string) {
	d.Section(text.New(theme.Bold, name), name, false, func() { d.AddText(style, content) })
}
