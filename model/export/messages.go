package export

import "evoscope/model/rounds"

// message is one turn of a conversation.
type message struct{ role, content string }

func messagesColumn(name string) column {
	return listOf(name, groupOf("", leaf("role", asText), leaf("content", asText)))
}

func messagesCell(messages []message) value {
	items := make([]value, len(messages))
	for i, m := range messages {
		items[i] = tuple(text(m.role), knownText(m.content))
	}
	return tuple(items...)
}

// said returns a message, or none if its text was not recorded.
func said(role, content string) []message {
	if content == "" {
		return nil
	}
	return []message{{role, content}}
}

// request returns what the model was told.
func (t transition) request() []message {
	return append(said("system", t.action.System), said("user", t.action.Prompt)...)
}

// replyOf gives each tool's output a message of its own, so that a model is not
// trained to write it. Turns with no tool between them are joined, since chat
// templates refuse two messages of the assistant in a row.
func replyOf(turns []rounds.Turn) (reply []message) {
	for _, turn := range turns {
		last := len(reply) - 1
		if last >= 0 && reply[last].role == "assistant" {
			reply[last].content += "\n" + turn.Response
		} else {
			reply = append(reply, said("assistant", turn.Response)...)
		}
		if turn.Tool != "" || turn.ToolOutput != "" {
			reply = append(reply, message{"tool", turn.ToolOutput})
		}
	}
	return reply
}
