package conversation

import (
	"fmt"
	"strings"
	"testing"
)

func written(c Conversation) string {
	var turns []string
	for _, turn := range c {
		turns = append(turns, fmt.Sprintf("%s=%s", turn.Role, turn.Text))
	}
	return strings.Join(turns, "|")
}

func TestSplit(t *testing.T) {
	for name, c := range map[string]struct{ prompt, completion, request, reply string }{
		"plain text":      {"Ask the\nuser\nfirst.", "No.\nassistant\nYes.", "user=Ask the\nuser\nfirst.", "assistant=No.\nassistant\nYes."},
		"bare roles":      {"system\nBe brief.\nuser\nHelp the user\nnow.\nassistant\n", "Hi.", "system=Be brief.|user=Help the user\nnow.", "assistant=Hi."},
		"opened thinking": {"user\nQ\nassistant\n<think>\n", "Hm.</think>A", "user=Q", "assistant=<think>\nHm.</think>A"},
		"a word in code":  {"user\nQ\nassistant\n", "roles:\nuser\nadmin", "user=Q", "assistant=roles:\nuser\nadmin"},
		"tools": {
			"user\nQ\nassistant\n", "<tool_call>x</tool_call>user\n<tool_response>\n4\n</tool_response>\nassistant\nFour.",
			"user=Q", "assistant=<tool_call>x</tool_call>|tool=4|assistant=Four.",
		},
		"ChatML": {"<|im_start|>user\nQ<|im_end|>\n<|im_start|>assistant\n", "A<|im_end|>", "user=Q", "assistant=A"},
		"Llama": {
			"<|begin_of_text|><|start_header_id|>user<|end_header_id|>\n\nQ<|eot_id|><|start_header_id|>assistant<|end_header_id|>\n\n", "A<|eot_id|>",
			"user=Q", "assistant=A",
		},
		"Llama stripped": {"system\n\nHelp the user\n\nwell.user\n\nQ?assistant\n\n", "A", "system=Help the user\n\nwell.|user=Q?", "assistant=A"},
		"Gemma":          {"<bos><start_of_turn>user\nQ<end_of_turn>\n<start_of_turn>model\n", "A", "user=Q", "assistant=A"},
		"DeepSeek":       {"Be brief.<｜User｜>Q<｜Assistant｜>", "A", "system=Be brief.|user=Q", "assistant=A"},
	} {
		request, reply := Split(c.prompt, c.completion)
		if written(request) != c.request || written(reply) != c.reply {
			t.Errorf("%s: %q and %q", name, written(request), written(reply))
		}
	}
}

func TestJoinedKeepsToolsApart(t *testing.T) {
	c := Conversation{{Role: Assistant}, {Role: Assistant, Text: "a"}, {Role: Assistant, Text: "b"}, {Role: Tool, Text: "4"}, {Role: Assistant, Text: "c"}}
	if got := written(c.Joined()); got != "assistant=a\nb|tool=4|assistant=c" {
		t.Errorf("%q", got)
	}
}

func TestCallsAreReadable(t *testing.T) {
	call := CallIn(`{"name": "run", "arguments": {"timeout": 5, "code": "a = 1\nb = 2"}}`)
	if call.Tool != "run" || call.Readable() != "code:\na = 1\nb = 2\ntimeout: 5" {
		t.Errorf("%s: %q", call.Tool, call.Readable())
	}
	if broken := CallIn(`{"name": "run"`); broken.Readable() != `{"name": "run"` {
		t.Errorf("%q", broken.Readable())
	}
}
