package plots

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sahilm/fuzzy"

	"evoscope/model/curves"
	"evoscope/model/pattern"
)

// Catalogue knows which metrics some lines have. With thousands of them that is
// slow to work out, so it is done only when a member's list of panels is a new one.
type Catalogue struct {
	lists   []**curves.Panel // each list, known by the address of its first element
	byName  map[**curves.Panel]map[string]*curves.Panel
	names   []string
	version int
}

// Update catches up with some lines.
func (c *Catalogue) Update(lines []Line) {
	var members []Member
	var lists []**curves.Panel
	for _, line := range lines {
		for _, m := range line.Members {
			if len(m.Panels) > 0 {
				members, lists = append(members, m), append(lists, &m.Panels[0])
			}
		}
	}
	if slices.Equal(lists, c.lists) {
		return
	}
	var all []*curves.Panel
	seen, byName := map[string]bool{}, map[**curves.Panel]map[string]*curves.Panel{}
	for i, m := range members {
		byName[lists[i]] = make(map[string]*curves.Panel, len(m.Panels))
		for _, p := range m.Panels {
			// Arrays and tables of several runs cannot be laid over each other.
			if byName[lists[i]][p.Name] = p; !seen[p.Name] && (len(members) == 1 || p.Shape == curves.Curve || p.Shape == curves.Stairs) {
				seen[p.Name], all = true, append(all, p)
			}
		}
	}
	if len(members) > 1 && len(all) != len(members[0].Panels) {
		curves.SortPanels(all)
	}
	c.lists, c.byName, c.names = lists, byName, make([]string, len(all))
	for i, p := range all {
		c.names[i] = p.Name
	}
	c.version++
}

// Names returns the metrics, the likely headline first.
func (c *Catalogue) Names() []string { return c.names }

// Find is the package's Find, by index.
func (c *Catalogue) Find(m Member, name string) *curves.Panel {
	if len(m.Panels) == 0 {
		return nil
	}
	return c.byName[&m.Panels[0]][name]
}

// Matching returns the names that a filter picks. One with the symbols of a regular
// expression is taken as one. Otherwise names that contain all its words come first,
// and only if there are none, those that have its letters in order.
func Matching(names []string, filter string) ([]string, error) {
	if filter = strings.TrimSpace(filter); filter == "" {
		return names, nil
	}
	terms := strings.Fields(filter)
	isExpression := regexp.QuoteMeta(filter) != filter
	if isExpression {
		terms = []string{filter}
	}
	found := slices.Clone(names)
	for _, term := range terms {
		query, err := pattern.Compile(term, false)
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(name string) bool { return query.Find(name, 1) == nil })
	}
	if len(found) == 0 && !isExpression {
		for _, match := range fuzzy.Find(strings.Join(terms, ""), names) {
			found = append(found, match.Str)
		}
	}
	return found, nil
}
