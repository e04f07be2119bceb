package lineage

import (
	"slices"

	"evoscope/model/conversation"
)

// Conversation returns the turns that were recorded.
func (e Exchange) Conversation() conversation.Conversation {
	return slices.Concat(
		conversation.Said(conversation.System, e.System),
		conversation.Said(conversation.User, e.Prompt),
		conversation.Said(conversation.Assistant, e.Response),
	)
}
