package export

import "evoscope/model/conversation"

func messagesColumn(name string) column {
	return listOf(name, groupOf("", leaf("role", asText), leaf("content", asText)))
}

func messagesCell(messages conversation.Conversation) value {
	items := make([]value, len(messages))
	for i, m := range messages {
		items[i] = tuple(text(string(m.Role)), knownText(m.Text))
	}
	return tuple(items...)
}

// request returns what the model was told.
func (t transition) request() conversation.Conversation {
	return t.action.Conversation().Request()
}
