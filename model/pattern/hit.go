package pattern

import (
	"fmt"
	"slices"
	"strings"

	"evoscope/model/secret"
)

// Parts is a set of the kinds of text to search.
type Parts uint8

// The kinds of text. The prompt includes the system prompt.
const (
	InCode Parts = 1 << iota
	InPrompt
	InResponse
	InArtifacts
	InAll = InCode | InPrompt | InResponse | InArtifacts
)

// ParseParts reads a list such as "code,prompt".
func ParseParts(list string) (parts Parts, err error) {
	names := []string{"code", "prompt", "response", "artifacts"}
	for name := range strings.SplitSeq(list, ",") {
		i := slices.Index(names, strings.TrimSpace(name))
		if i < 0 {
			return 0, fmt.Errorf("cannot search in %q: choose from %s", name, strings.Join(names, ", "))
		}
		parts |= 1 << i
	}
	return parts, nil
}

// Hit is the first match in one text.
type Hit struct {
	// Part names the text, as the show command does.
	Part string
	// Line counts from 1.
	Line int
	// Excerpt is that line, cut to the neighbourhood of the match if it is long.
	Excerpt string
	// Count is the number of matches in the whole text.
	Count int
}

// AppendHit appends the first match in a text, if there is one.
func (p *Pattern) AppendHit(hits []Hit, part, text string) []Hit {
	const before, after = 40, 200
	if text == "" {
		return hits
	}
	found := p.Find(text, -1)
	if len(found) == 0 {
		return hits
	}
	text, at := secret.MaskCodeAt(text, found[0][0]) // before it is cut, or a key would not be recognised
	from, to := strings.LastIndexByte(text[:at], '\n')+1, len(text)
	if i := strings.IndexByte(text[at:], '\n'); i >= 0 {
		to = at + i
	}
	if to-from > before+after {
		from, to = max(from, at-before), min(to, at+after)
	}
	excerpt := strings.Clone(strings.ToValidUTF8(strings.TrimSpace(text[from:to]), ""))
	return append(hits, Hit{Part: part, Line: strings.Count(text[:at], "\n") + 1, Excerpt: excerpt, Count: len(found)})
}
