// Package secret hides keys and passwords in settings, records and text.
package secret

import (
	"slices"
	"strings"

	"evoscope/model/jsontree"
)

// Mask stands where a secret was.
const Mask = "********"

// isVerbatim recognises the keys under which producers keep code, prompts and responses.
func isVerbatim(key string) bool {
	switch key {
	case "code", "child_code", "parent_code", "code_diff", "solution", "candidate",
		"prompt", "prompts", "system_prompt", "messages", "question", "observation", "next_observation",
		"response", "responses", "llm_response", "completion", "completions",
		"policy_actions", "final_verifier_actions", "representative_report", "tool_input", "tool_payload":
		return true
	}
	return false
}

// Masked returns v with every secret hidden, at any depth: values under keys such
// as api_key, the same among a list of arguments, and what MaskText finds in any
// text but code, prompts and responses.
func Masked(v jsontree.Value) jsontree.Value {
	masked, _ := mask(v, surroundings{})
	return masked
}

// MaskedThroughout is Masked for what leaves the machine: it also hides the keys in code, prompts and responses.
func MaskedThroughout(v jsontree.Value) jsontree.Value {
	masked, _ := mask(v, surroundings{throughout: true})
	return masked
}

// In returns the texts that Masked would hide, so that they can be hidden
// where a message quotes them.
func In(v jsontree.Value) []string {
	var found []string
	mask(v, surroundings{found: &found})
	return found
}

// surroundings are what the keys above a value say about it.
type surroundings struct {
	parent   string
	level    secrecy
	verbatim bool
	// throughout has verbatim texts masked too, as code.
	throughout bool
	found      *[]string // collects the secrets, unless it is nil
}

func mask(v jsontree.Value, around surroundings) (masked jsontree.Value, changed bool) {
	if v.Kind == jsontree.Null || v.Kind == jsontree.Bool {
		return v, false
	}
	around.level = max(around.level, secrecyOf(around.parent, v.Key))
	around.verbatim = around.verbatim || isVerbatim(v.Key)
	switch {
	case v.Kind == jsontree.Number && around.level == secretValue, v.Kind == jsontree.String && around.level.hides(v.Text):
		return jsontree.Value{Kind: jsontree.String, Key: v.Key, Text: hide(v.Text, around.found)}, true
	case v.Kind == jsontree.String && !around.verbatim:
		written := v.Text
		v.Text = maskText(written, around.found)
		return v, v.Text != written
	case v.Kind == jsontree.String && around.throughout:
		written := v.Text
		v.Text = MaskCode(written)
		return v, v.Text != written
	}
	around.parent = v.Key
	if v.Kind == jsontree.Object && around.level == secretIfRandom {
		around.level = public
	}
	items := v.Items
	for i, item := range items {
		inner := around
		if v.Kind == jsontree.Array && i > 0 && !strings.HasPrefix(item.Text, "-") {
			inner.level = max(inner.level, secrecyOfItem(items, i))
		}
		if strings.EqualFold(item.Key, "value") {
			inner.level = max(inner.level, secrecyOfPair(items))
		}
		item, hidden := mask(item, inner)
		if !hidden {
			continue
		}
		if !changed {
			v.Items = slices.Clone(items)
			changed = true
		}
		v.Items[i] = item
	}
	return v, changed
}

// secrecyOfPair judges the value in an object such as {name: WANDB_API_KEY, value: ...}.
func secrecyOfPair(members []jsontree.Value) (level secrecy) {
	for _, member := range members {
		if strings.EqualFold(member.Key, "name") || strings.EqualFold(member.Key, "key") {
			level = max(level, secrecyOfLabel(member.Text))
		}
	}
	return level
}

// secrecyOfLabel judges a name that is itself a value. A plain word such as "token" may be mere data.
func secrecyOfLabel(label string) secrecy {
	level := secrecyOf("", label)
	if level == secretText && !strings.ContainsAny(label, "_-") || strings.ContainsAny(label, " \n=") {
		return min(level, secretIfRandom)
	}
	return level
}

// secrecyOfItem judges an item of a list by the one before it: a flag such as "--api-key", or the name in a pair.
func secrecyOfItem(items []jsontree.Value, index int) secrecy {
	before := items[index-1].Text
	switch {
	case items[index-1].Kind != jsontree.String || strings.ContainsAny(before, " \n="):
		return public
	case strings.HasPrefix(before, "--"):
		return secrecyOf("", before)
	case len(items) == 2:
		return min(secrecyOf("", before), secretIfRandom)
	}
	return public
}

func hide(secret string, found *[]string) string {
	if found != nil {
		*found = append(*found, secret)
	}
	return Mask
}
