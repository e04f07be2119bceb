package dumps

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"evoscope/ingest/internal/pyjson"
	"evoscope/model/conversation"
	"evoscope/model/jsontree"
)

// plain returns a string's content, "" for null, and anything else as JSON.
func plain(v jsontree.Value) string {
	if v.Kind == jsontree.Null || v.Kind == jsontree.Array && v.Len() == 0 {
		return ""
	}
	return v.String()
}

// numberOf returns a number, also one in quotes, and NaN for anything else.
func numberOf(v jsontree.Value) float64 {
	if number, ok := pyjson.NumberIn([]byte(v.Text)); ok {
		return number
	}
	return math.NaN()
}

// conversationOf reads a list of chat messages, or returns nil if the value is something else.
func conversationOf(list jsontree.Value) (turns conversation.Conversation) {
	if list.Kind != jsontree.Array {
		return nil
	}
	for _, message := range list.Items {
		if message.Get("role").Text == "" {
			return nil
		}
		turns = append(turns, turnOf(message))
	}
	return turns
}

func turnOf(message jsontree.Value) conversation.Turn {
	turn := conversation.Turn{
		Role:     conversation.RoleOf(message.Get("role").Text),
		Thinking: cmp.Or(message.Get("reasoning_content").Text, message.Get("reasoning").Text),
	}
	content := message.Get("content")
	if content.Kind != jsontree.Array {
		turn.Text = plain(content)
	} else {
		var parts []string
		for _, part := range content.Items {
			switch kind := part.Get("type").Text; kind {
			case "thinking":
				turn.Thinking += part.Get("thinking").Text
			case "text":
				parts = append(parts, part.Get("text").Text)
			case "":
				parts = append(parts, plain(part))
			default:
				// Such as an image. The record has its bytes, and the sum tells its prompt from others with the same words.
				parts = append(parts, fmt.Sprintf("[%s %08x]", kind, crc32.ChecksumIEEE([]byte(part.String()))))
			}
		}
		turn.Text = strings.Join(parts, "\n")
	}
	for _, call := range message.Get("tool_calls").Items {
		turn.Calls = append(turn.Calls, callOf(call))
	}
	return turn
}

// callOf reads a tool call, which verifiers writes as a string of JSON.
func callOf(call jsontree.Value) conversation.Call {
	if call.Kind == jsontree.String {
		decoded, err := pyjson.Parse([]byte(call.Text))
		if err != nil {
			return conversation.Call{Tool: "tool", Input: call.Text}
		}
		call = decoded
	}
	if function := call.Get("function"); function.Kind == jsontree.Object {
		call = function
	}
	return conversation.Call{Tool: cmp.Or(call.Get("name").Text, "tool"), Input: plain(call.Get("arguments"))}
}
