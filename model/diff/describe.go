package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// onlyComments describes a change that leaves every statement as it was.
const onlyComments = "only comments and spacing changed"

// Describe says in a line what changed between two versions of a program, such as
// "search(): restarts 8 → 12; adds polish()". It is "" if they are equal.
func Describe(before, after string) string {
	switch {
	case before == after:
		return ""
	case isProse(before) && isProse(after):
		return describeProse(before, after)
	}
	old, updated := scopesOf(outline(before)), scopesOf(outline(after))
	var parts []part
	added, removed := updated.missingFrom(old), old.missingFrom(updated)
	if len(added) > 0 {
		parts = append(parts, part{"adds " + listed(added, 3), updated.size(added)})
	}
	for _, name := range updated.names {
		if was, kept := old.lines[name]; kept || name == "" {
			parts = append(parts, describeScope(name, was, updated.lines[name], added, removed))
		}
	}
	if len(removed) > 0 {
		parts = append(parts, part{"removes " + listed(removed, 3), old.size(removed) / 2})
	}
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.text == "" })
	switch {
	case len(parts) > 0:
		return joinParts(parts)
	case !slices.Equal(old.names, updated.names):
		return "reorders definitions"
	}
	return onlyComments
}

// part is one clause of a description, with the number of lines that it stands for.
type part struct {
	text  string
	lines int
}

// joinParts puts the largest first, and counts those that do not fit.
func joinParts(parts []part) string {
	const room = 160
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.lines, a.lines) })
	line := parts[0].text
	for i, next := range parts[1:] {
		if len(line)+len(next.text) > room {
			return fmt.Sprintf("%s; %d more", line, len(parts)-1-i)
		}
		line += "; " + next.text
	}
	return line
}

func listed(names []string, most int) string {
	if len(names) > most+1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// scopes are a program's lines by the definition that they are in. The top level is "".
type scopes struct {
	names []string
	lines map[string][]statementLine
}

func scopesOf(lines []statementLine) scopes {
	s := scopes{names: []string{""}, lines: map[string][]statementLine{"": nil}}
	for _, line := range lines {
		if _, seen := s.lines[line.scope]; !seen {
			s.names = append(s.names, line.scope)
		}
		s.lines[line.scope] = append(s.lines[line.scope], line)
	}
	return s
}

// missingFrom returns the definitions that another version lacks, the longest first.
func (s scopes) missingFrom(other scopes) []string {
	var names []string
	for _, name := range s.names {
		if _, has := other.lines[name]; !has {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return len(s.lines[b]) - len(s.lines[a]) })
	return names
}

func (s scopes) size(names []string) (lines int) {
	for _, name := range names {
		lines += len(s.lines[name])
	}
	return lines
}

// describeScope describes the change to one definition. Calls of the definitions that
// were added and removed go unsaid, since those are named already.
func describeScope(name string, before, after []statementLine, added, removed []string) part {
	gone, come := changedLines(before, after)
	size := len(gone) + len(come)
	values, gone, come := changedValues(gone, come)
	var clauses []string
	if len(values) > 0 {
		clauses = append(clauses, listed(values, 3))
	}
	if len(gone)+len(come) > 0 {
		clauses = append(clauses, describeLines(gone, come, namesIn(before, added), namesIn(after, removed)))
	}
	if len(clauses) == 0 && changesNesting(before, after) {
		clauses = []string{"indentation changed"}
	}
	text := strings.Join(clauses, ", ")
	if text != "" && name != "" {
		text = name + ": " + text
	}
	return part{text, size}
}

// changesNesting reports whether the same statements stand in other blocks, as they may in Python.
func changesNesting(before, after []statementLine) bool {
	for i := 1; i < min(len(before), len(after)); i++ {
		if cmp.Compare(before[i].indent, before[i-1].indent) != cmp.Compare(after[i].indent, after[i-1].indent) {
			return true
		}
	}
	return false
}

// changedLines compares statements without regard to their spacing, or to where their lines break.
func changedLines(before, after []statementLine) (gone, come []string) {
	a, b := squeezed(before), squeezed(after)
	if strings.Join(a, "") == strings.Join(b, "") {
		return nil, nil
	}
	removed, added, _ := compare(a, b)
	return marked(before, removed), marked(after, added)
}

func squeezed(lines []statementLine) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = withoutSpace(line.text)
	}
	return texts
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }

func marked(lines []statementLine, marks []bool) []string {
	var texts []string
	for i, line := range lines {
		if marks[i] {
			texts = append(texts, line.text)
		}
	}
	return texts
}

// changedValues finds the lines in which only literals changed, and returns the other lines.
func changedValues(gone, come []string) (values, otherGone, otherCome []string) {
	byShape := map[string][]int{}
	for i, line := range gone {
		shape := shapeOf(line)
		byShape[shape] = append(byShape[shape], i)
	}
	paired := make([]bool, len(gone))
	for _, line := range come {
		shape := shapeOf(line)
		candidates := byShape[shape]
		var changes []string
		if len(candidates) > 0 {
			changes = literalChanges(codeTokens(gone[candidates[0]]), codeTokens(line))
		}
		if len(changes) == 0 {
			otherCome = append(otherCome, line)
			continue
		}
		paired[candidates[0]] = true
		byShape[shape] = candidates[1:]
		values = appendNew(values, changes...)
	}
	for i, line := range gone {
		if !paired[i] {
			otherGone = append(otherGone, line)
		}
	}
	return values, otherGone, otherCome
}

func appendNew(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// shapeOf is the same for lines that differ only in their literals.
func shapeOf(line string) string {
	tokens := codeTokens(line)
	for i, token := range tokens {
		if isLiteral(token) {
			tokens[i] = "0"
		}
	}
	return strings.Join(tokens, " ")
}

// literalChanges compares two lines of one shape.
func literalChanges(before, after []string) []string {
	const longest = 24
	var changes []string
	for i := range min(len(before), len(after)) {
		if strings.Trim(before[i], `"'`) == strings.Trim(after[i], `"'`) {
			continue
		}
		change := clipped(before[i], longest) + " → " + clipped(after[i], longest)
		if clipped(before[i], longest) == clipped(after[i], longest) {
			change = "reworded"
		}
		changes = append(changes, strings.TrimSpace(subjectOf(after, i)+" "+change))
	}
	return changes
}

// subjectOf names the literal at an index: by what it is assigned to, or else by the name before it.
// One that is only part of an expression is said to be "in" that.
func subjectOf(tokens []string, at int) string {
	whole := at+1 == len(tokens) || strings.Contains(",);}", tokens[at+1])
	if at >= 4 && tokens[at-1] == "=" && tokens[at-3] == ":" && whole {
		return tokens[at-4] // it has a type
	}
	if at >= 2 && (tokens[at-1] == "=" || tokens[at-1] == ":=" || tokens[at-1] == ":") && whole {
		if key := tokens[at-2]; isName(key) || isLiteral(key) {
			return strings.Trim(key, `"'`)
		}
	}
	if target := assignedName(tokens); target != "" {
		return "in " + target
	}
	for _, token := range slices.Backward(tokens[:at]) {
		if isName(token) && len(token) > 1 {
			return "in " + token
		}
	}
	return ""
}

func clipped(text string, most int) string {
	if utf8.RuneCountInString(text) <= most {
		return text
	}
	return strings.TrimRight(string([]rune(text)[:most-1]), " ") + "…"
}
