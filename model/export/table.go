package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"evoscope/model/jsontree"
)

// metricTable gives each distinct path of keys in a log a column, in order of appearance.
type metricTable struct {
	root   metricKey
	leaves []*metricKey
}

type metricKey struct {
	path     []string
	children map[string]*metricKey
	seen     shape // 0 if the key has only held objects, and so has no column
	written  shape // as seen, but with numbers in quotes as text
	index    int
}

// shape is a set of the sorts of value that a key has held.
type shape uint8

const (
	sawNull    shape = 1 << iota
	sawInteger       // that a double holds exactly
	sawLong          // that only an int64 does
	sawFloat
	sawBool
	sawText
	sawNumbers // an array of what a double holds
	sawOther
)

func shapeOf(v value) shape {
	switch {
	case missing(v):
		return sawNull
	case v.Kind == jsontree.Bool:
		return sawBool
	case v.Kind == jsontree.String:
		return sawText
	case v.Kind == jsontree.Array && holdsOnlyDoubles(v):
		return sawNumbers
	case v.Kind != jsontree.Number:
		return sawOther
	case strings.ContainsAny(v.Text, ".eE"):
		return sawFloat
	}
	switch n, err := strconv.ParseInt(v.Text, 10, 64); {
	case err != nil:
		return sawOther
	case n > 1<<53 || n < -1<<53:
		return sawLong
	}
	return sawInteger
}

func holdsOnlyDoubles(array value) bool {
	for _, item := range array.Elements() {
		if item.Kind == jsontree.Array || shapeOf(item)&(sawNull|sawInteger|sawFloat) == 0 {
			return false
		}
	}
	return true
}

// isText reports whether a key holds words, of which some may happen to be digits, as ids are.
func (k *metricKey) isText() bool { return k.seen&sawText != 0 && k.written&^sawNull == sawText }

func (k *metricKey) column(name string) column {
	if k.isText() {
		return leaf(name, asText)
	}
	return k.seen.column(name)
}

// column returns the narrowest type that loses none of the values.
func (s shape) column(name string) column {
	switch s &^ sawNull {
	case sawInteger, sawLong, sawInteger | sawLong:
		return leaf(name, asInteger)
	case 0, sawFloat, sawInteger | sawFloat:
		return leaf(name, asFloat)
	case sawBool:
		return leaf(name, asBool)
	case sawText:
		return leaf(name, asText)
	case sawNumbers:
		return listOf(name, leaf("", asFloat))
	}
	return leaf(name, asJSON)
}

func hasMembers(v value) bool { return v.Kind == jsontree.Object && len(v.Items) > 0 }

func (t *metricTable) learn(parent *metricKey, object value) {
	for _, member := range object.Items {
		key := parent.children[member.Key]
		if key == nil {
			if parent.children == nil {
				parent.children = map[string]*metricKey{}
			}
			name := strings.Clone(member.Key)
			key = &metricKey{path: append(slices.Clip(parent.path), name)}
			parent.children[name] = key
		}
		if hasMembers(member) {
			t.learn(key, member)
			continue
		}
		if key.seen == 0 {
			key.index, t.leaves = len(t.leaves), append(t.leaves, key)
		}
		written := shapeOf(member)
		key.written |= written
		if plain, changed := unquoted(member); changed {
			key.seen |= shapeOf(plain)
		} else {
			key.seen |= written
		}
	}
}

// columns names the columns after the step's. Of two keys with one name, the later gets a number.
func (t *metricTable) columns(step column) (columns []column, renamed []Renamed) {
	owners := map[string]*metricKey{"": &t.root, "run": &t.root, step.name: &t.root}
	columns = append(columns, step)
	for _, key := range t.leaves {
		name := validText(strings.Join(key.path, "/"))
		columns = append(columns, key.column(name))
		if owners[name] == nil {
			owners[name] = key
		}
	}
	for i, key := range t.leaves {
		c := &columns[i+1]
		if owners[c.name] == key {
			continue
		}
		plain := c.name
		for n := 2; owners[c.name] != nil; n++ {
			c.name = plain + "_" + strconv.Itoa(n)
		}
		owners[c.name], renamed = key, append(renamed, Renamed{key.path, c.name})
	}
	return columns, renamed
}

// spread appends a record's values, in the order of their columns, which begin at first.
func (t *metricTable) spread(cells []placed, first int, data value, file string) ([]placed, error) {
	if !t.root.fill(&cells, first, data) {
		return cells, fmt.Errorf("%s changed on disk during the export", file)
	}
	slices.SortFunc(cells, func(a, b placed) int { return a.column - b.column })
	return slices.CompactFunc(cells, func(a, b placed) bool { return a.column == b.column }), nil
}

// fill reports false for a value that has no column: its record could not be read when they were chosen.
func (k *metricKey) fill(cells *[]placed, first int, object value) bool {
	for _, member := range object.Items {
		key := k.children[member.Key]
		if key == nil {
			return false
		}
		if hasMembers(member) {
			if !key.fill(cells, first, member) {
				return false
			}
			continue
		}
		expected := key.written
		if !key.isText() {
			member, _ = unquoted(member)
			expected = key.seen
		}
		if expected&shapeOf(member) == 0 {
			return false
		}
		*cells = append(*cells, placed{first + key.index, member})
	}
	return true
}
