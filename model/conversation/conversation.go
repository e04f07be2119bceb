// Package conversation owns what was said to a model and by it: turns, reasoning and tool calls.
package conversation

import (
	"slices"
	"strings"
)

// Role says who speaks. Its values are those of chat templates, and a file may name others.
type Role string

// The usual speakers.
const (
	System    Role = "system"
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Call is a model's request to run a tool.
type Call struct{ Tool, Input string }

// Turn is what one speaker said. A tool's output is a turn of its own.
type Turn struct {
	Role Role
	Text string
	// Thinking is reasoning that was recorded apart from the text.
	Thinking string
	Calls    []Call
}

// Conversation is turns in the order in which they were said.
type Conversation []Turn

// Said returns a conversation of one turn, or of none if its text was not recorded.
func Said(role Role, text string) Conversation {
	if text == "" {
		return nil
	}
	return Conversation{{Role: role, Text: text}}
}

// Request returns the turns before the model first spoke.
func (c Conversation) Request() Conversation {
	for i, turn := range c {
		if turn.Role == Assistant {
			return c[:i:i]
		}
	}
	return c
}

// Reply returns the turns after the request.
func (c Conversation) Reply() Conversation { return c[len(c.Request()):] }

// Last returns the text of a speaker's last turn, or "".
func (c Conversation) Last(role Role) (text string) {
	for _, turn := range c {
		if turn.Role == role {
			text = turn.Text
		}
	}
	return text
}

// Joined merges the assistant's turns that follow one another, which chat templates refuse, and drops its empty ones.
func (c Conversation) Joined() (joined Conversation) {
	for _, turn := range c {
		last := len(joined) - 1
		switch {
		case turn.Role != Assistant:
			joined = append(joined, turn)
		case last >= 0 && joined[last].Role == Assistant:
			joined[last].Text += "\n" + turn.Text
			joined[last].Calls = slices.Concat(joined[last].Calls, turn.Calls)
		case turn.Text != "" || len(turn.Calls) > 0:
			joined = append(joined, turn)
		}
	}
	return joined
}

// Block is a tagged part of a response. Tag is "" for text outside any.
type Block struct{ Tag, Text string }

// Blocks divides a text at some tags, such as "think". One that is never closed runs to the end.
func Blocks(response string, tags ...string) []Block {
	var blocks []Block
	for response != "" {
		tag, at := "", len(response)
		for _, name := range tags {
			if i := strings.Index(response[:at], "<"+name+">"); i >= 0 {
				tag, at = name, i
			}
		}
		if outside := strings.TrimSpace(response[:at]); outside != "" {
			blocks = append(blocks, Block{"", outside})
		}
		if tag == "" {
			break
		}
		var inside string
		inside, response, _ = strings.Cut(response[at+len(tag)+2:], "</"+tag+">")
		blocks = append(blocks, Block{tag, strings.Trim(inside, "\r\n")})
	}
	return blocks
}

// Rich reports whether a turn has tool calls or reasoning apart from its text.
func (c Conversation) Rich() bool {
	return slices.ContainsFunc(c, func(turn Turn) bool { return turn.Thinking != "" || len(turn.Calls) > 0 })
}
