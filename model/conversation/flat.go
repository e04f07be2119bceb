package conversation

import (
	"regexp"
	"slices"
	"strings"
)

// template is how a chat was flattened. The first group of its marker is the role.
type template struct {
	marker *regexp.Regexp
	// bare markers are ordinary words, so only a prompt that begins with one has them.
	bare bool
}

const roles = `(system|developer|user|assistant|model|tool|ipython)`

var (
	templates = []template{
		{marker: regexp.MustCompile(`<\|im_start\|>(\w+)\n?`)},                           // ChatML
		{marker: regexp.MustCompile(`<\|start_header_id\|>(\w+)<\|end_header_id\|>\n*`)}, // Llama
		{marker: regexp.MustCompile(`<start_of_turn>(\w+)\n?`)},                          // Gemma
		{marker: regexp.MustCompile(`<[|｜](?i:` + roles + `)[|｜]>\n?`)},                  // DeepSeek and Phi
		{marker: regexp.MustCompile(`(?m)(?:^|\b)` + roles + `\n`), bare: true},          // without the special tokens
	}
	// Stripped of its tokens, Llama's template leaves each role joined to the text before it.
	joinedRole   = template{marker: regexp.MustCompile(roles + `\n\n`), bare: true}
	specialToken = regexp.MustCompile(`<\|(?:im_end|eot_id|eom_id|end|endoftext|begin_of_text)\|>|<(?:end_of_turn|bos|eos)>|<｜(?:begin|end)▁of▁sentence｜>`)
	otherNames   = map[Role]Role{"model": Assistant, "ipython": Tool, "developer": System}
)

// RoleOf returns the role that a template or an API calls by a name.
func RoleOf(name string) Role {
	role := Role(strings.ToLower(name))
	if usual, ok := otherNames[role]; ok {
		return usual
	}
	return role
}

// Split divides a prompt and its completion, as a chat template flattened them, into turns.
// It is for reading: markers and the space around them are lost.
func Split(prompt, completion string) (request, reply Conversation) {
	t, found := templateOf(prompt)
	if !found {
		return Said(User, prompt), Said(Assistant, withoutTokens(completion))
	}
	request = t.turns(prompt, System, t.markers(prompt))
	if last := len(request) - 1; request[last].Role == Assistant { // the opening of the model's own turn
		completion = request[last].Text + completion
		request = request[:last]
	}
	markers := t.markers(completion)
	// A bare word in a completion is a role only if the model speaks again after it.
	for t.bare && len(markers) > 0 && roleAt(completion, markers[len(markers)-1]) != Assistant {
		markers = markers[:len(markers)-1]
	}
	return tidied(request), tidied(t.turns(completion, Assistant, markers))
}

func templateOf(prompt string) (template, bool) {
	candidates := templates
	if strings.HasSuffix(prompt, "assistant\n\n") && !strings.HasSuffix(prompt, "\nassistant\n\n") {
		candidates = append(slices.Clone(templates[:len(templates)-1]), joinedRole)
	}
	for _, t := range candidates {
		if first := t.marker.FindStringIndex(prompt); first != nil && (!t.bare || first[0] == 0) {
			return t, true
		}
	}
	return template{}, false
}

func (t template) markers(text string) [][]int {
	return slices.DeleteFunc(t.marker.FindAllStringSubmatchIndex(text, -1), func(marker []int) bool {
		if !t.bare || marker[0] == 0 {
			return false
		}
		before := text[marker[0]-1]
		if t == joinedRole {
			return before == ' '
		}
		return before != '\n' && before != '>' // a closing tag may stand right before it
	})
}

func roleAt(text string, marker []int) Role { return RoleOf(text[marker[2]:marker[3]]) }

// turns cuts a text at some markers. What comes before the first is the opening speaker's.
func (template) turns(text string, opening Role, markers [][]int) (c Conversation) {
	role, from := opening, 0
	for _, marker := range markers {
		c = append(c, Turn{Role: role, Text: text[from:marker[0]]})
		role, from = roleAt(text, marker), marker[1]
	}
	return append(c, Turn{Role: role, Text: text[from:]})
}

func withoutTokens(text string) string { return specialToken.ReplaceAllString(text, "") }

// tidied drops empty turns, and gives back to a tool the output that its template put in the user's mouth.
func tidied(c Conversation) (kept Conversation) {
	for _, turn := range c {
		turn.Text = strings.Trim(withoutTokens(turn.Text), "\r\n")
		blocks := Blocks(turn.Text, "tool_response")
		isOutput := turn.Role == User && !slices.ContainsFunc(blocks, func(b Block) bool { return b.Tag != "tool_response" })
		if isOutput {
			for _, block := range blocks {
				kept = append(kept, Turn{Role: Tool, Text: block.Text})
			}
		} else if turn.Text != "" {
			kept = append(kept, turn)
		}
	}
	return kept
}

// Flatten returns all that was said as one text, to search or compare. One turn alone is not named.
func (c Conversation) Flatten() string {
	var lines []string
	for _, turn := range c {
		if len(c) > 1 {
			lines = append(lines, string(turn.Role))
		}
		if turn.Thinking != "" {
			lines = append(lines, "<think>"+turn.Thinking+"</think>")
		}
		if turn.Text != "" {
			lines = append(lines, turn.Text)
		}
		for _, call := range turn.Calls {
			lines = append(lines, call.Tool+" "+call.Input)
		}
	}
	return strings.Join(lines, "\n")
}
