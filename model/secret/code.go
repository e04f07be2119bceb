package secret

import (
	"slices"
	"strings"
)

// MaskCode returns code or prose with its keys hidden, and nothing else changed: every line stays, and so
// does what stands around a key. It goes by the value, which has a known shape, or looks generated and
// stands near a secret's name. It must come before a text is cut or wrapped.
func MaskCode(text string) string { return new(Masker).Code(text) }

// MaskCodeAt is MaskCode that also follows a position into the result. One inside a key goes to the start of its mask.
func MaskCodeAt(text string, position int) (masked string, moved int) {
	keys := new(Masker).find(text)
	moved = position
	for _, key := range keys {
		if key.end <= position {
			moved -= key.length() - len(Mask)
		} else if key.start < position {
			moved -= position - key.start
		}
	}
	return replace(text, keys, nil), moved
}

// Masker masks many texts and keeps count. It knows a key again wherever that stands. The zero value is ready.
type Masker struct {
	known  map[string]bool
	places int
}

// Tally counts what a Masker has hidden.
type Tally struct {
	// Keys counts each once, in however many Places it stood.
	Keys, Places int
}

// Tally returns the counts so far.
func (m *Masker) Tally() Tally { return Tally{len(m.known), m.places} }

// Code is MaskCode.
func (m *Masker) Code(text string) string { return replace(text, m.find(text), nil) }

// find returns where the keys of a text stand, in order.
func (m *Masker) find(text string) []span {
	keys := appendPasswords(nil, text)
	var others []span
	for run := range longRuns(text) {
		if key := issuedKeyIn(text, run); !key.empty() {
			keys = append(keys, key)
		} else if value := literalAt(text, run); looksGenerated(text, value) && isNamed(text, value) {
			keys = append(keys, value)
		} else if looksRandom(value.of(text)) {
			others = append(others, value)
		}
	}
	blocks := privateKeys(text)
	keys = slices.DeleteFunc(disjoint(keys), func(key span) bool {
		return slices.ContainsFunc(blocks, func(lines []span) bool { return key.end > lines[0].start && key.start < lines[len(lines)-1].end })
	})
	for _, key := range keys {
		m.note(key.of(text))
	}
	for _, lines := range blocks {
		m.note(lines[len(lines)/2].of(text)) // the first line is much the same in all keys of a kind
		keys = append(keys, lines...)
	}
	named := len(disjoint(slices.Clone(keys)))
	keys = disjoint(m.appendKnown(keys, text, others))
	m.places += len(keys) - named
	return keys
}

// appendKnown adds the values that were found to be keys elsewhere, also at the end of a path.
func (m *Masker) appendKnown(keys []span, text string, values []span) []span {
	for _, value := range values {
		if !m.known[value.of(text)] {
			value.start += strings.LastIndexByte(value.of(text), '/') + 1
		}
		if m.known[value.of(text)] {
			keys = append(keys, value)
		}
	}
	return keys
}

func (m *Masker) note(key string) {
	m.places++
	if m.known == nil {
		m.known = map[string]bool{}
	}
	m.known[strings.Clone(key)] = true
}

// disjoint sorts spans, and joins those that overlap.
func disjoint(spans []span) []span {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	joined := spans[:0]
	for _, s := range spans {
		if last := len(joined) - 1; last >= 0 && s.start <= joined[last].end {
			joined[last].end = max(joined[last].end, s.end)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// replace masks some spans, which are in order and apart.
func replace(text string, secrets []span, found *[]string) string {
	if len(secrets) == 0 {
		return text
	}
	var masked strings.Builder
	masked.Grow(len(text))
	copied := 0
	for _, secret := range secrets {
		masked.WriteString(text[copied:secret.start])
		masked.WriteString(hide(secret.of(text), found))
		copied = secret.end
	}
	masked.WriteString(text[copied:])
	return masked.String()
}
