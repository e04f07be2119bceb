package lineage

import (
	"io/fs"
	"slices"
	"strings"

	"evoscope/model/diff"
)

// JoinComponents returns the code of a program that is made of named texts: the only one
// as it is, or each under a line with its name.
func JoinComponents(components []Component) string {
	if len(components) == 1 {
		return components[0].Text
	}
	var code strings.Builder
	for i, c := range components {
		if i > 0 {
			code.WriteString("\n")
		}
		code.WriteString("=== " + c.Name + " ===\n" + c.Text + "\n")
	}
	return code.String()
}

// ComponentNamed returns the text of one component, and whether there is such a one.
func ComponentNamed(components []Component, name string) (string, bool) {
	for _, c := range components {
		if c.Name == name {
			return c.Text, true
		}
	}
	return "", false
}

// ComponentPair is one component's text in two programs. It is "" in one that lacks it.
type ComponentPair struct{ Name, Before, After string }

// PairComponents matches two programs' components by name, in the later one's order.
func PairComponents(before, after []Component) []ComponentPair {
	var pairs []ComponentPair
	for _, c := range after {
		was, _ := ComponentNamed(before, c.Name)
		pairs = append(pairs, ComponentPair{Name: c.Name, Before: was, After: c.Text})
	}
	for _, c := range before {
		if _, kept := ComponentNamed(after, c.Name); !kept {
			pairs = append(pairs, ComponentPair{Name: c.Name, Before: c.Text})
		}
	}
	return pairs
}

// ComponentPatch returns a unified diff in which each component is a file.
func ComponentPatch(before, after []Component) string {
	var patch strings.Builder
	for _, pair := range PairComponents(before, after) {
		name := patchName(pair.Name)
		patch.WriteString(diff.Unified("a/"+name, "b/"+name, pair.Before, pair.After))
	}
	return patch.String()
}

// patchName keeps a file's path, but no name may lead out of the folder that is patched or into git's own, or end its line.
func patchName(name string) string {
	isPath := fs.ValidPath(name) && !slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git")
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r <= ' ' || r == '\\' || r == '/' && !isPath }), "_")
}
