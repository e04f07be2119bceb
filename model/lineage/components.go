package lineage

import "strings"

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
