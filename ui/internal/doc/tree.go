package doc

import (
	"slices"
	"strconv"

	"evoscope/model/format"
	"evoscope/model/jsontree"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// AddTree appends the members of an object or array as a foldable tree. remark,
// if not nil, gives something to say after the value at a path joined by slashes.
func (d *Document) AddTree(v jsontree.Value, remark func(path string) text.Line) {
	d.addMembers(v, "", 0, remark)
}

// listed returns the items that have rows, and the number of all. Only a packed array, which may hold millions, is cut.
func listed(v jsontree.Value) (items []jsontree.Value, all int) {
	const mostBytes = 16 << 10
	if !v.Packed() {
		return v.Items, len(v.Items)
	}
	size := 0
	for _, item := range v.Elements() {
		if size < mostBytes {
			items = append(items, item)
			size += len(item.Text) + 1
		}
		all++
	}
	return items, all
}

func (d *Document) addMembers(parent jsontree.Value, prefix string, depth int, remark func(string) text.Line) {
	const inline, deepest = 8, 12
	for i, v := range parent.Items {
		if parent.Kind == jsontree.Array {
			v.Key = strconv.Itoa(i)
		}
		path, indent := prefix+v.Key, text.New(theme.Plain, text.Spaces(2*min(depth, deepest)))
		var after text.Line
		if remark != nil {
			after = remark(path)
		}
		at := len(d.Rows)
		items, length := listed(v)
		if v.Packed() {
			v = jsontree.Value{Kind: v.Kind, Key: v.Key, Items: items}
		}
		flat := !slices.ContainsFunc(items, func(item jsontree.Value) bool { return item.Len() > 0 })
		switch all := lines(v.Text); {
		case v.Kind == jsontree.Object && len(v.Items) > 0 || v.Kind == jsontree.Array && (len(v.Items) > inline || !flat):
			heading := text.New(theme.Bold, v.Key)
			if v.Kind == jsontree.Array {
				heading = heading.Add(theme.Muted, "  "+format.Plural(length, "item"))
			}
			if len(items) < length {
				heading = heading.Add(theme.Muted, ", the first "+format.Count(len(items))+" listed; a saved copy has all")
			}
			d.Section(heading.Then("  ", after), path, v.Kind == jsontree.Array && len(v.Items) > inline, func() {
				d.addMembers(v, path+"/", depth+1, remark)
			})
			d.Rows[at].Gutter = indent
		case len(all) > 1:
			d.Section(text.New(theme.Muted, v.Key).Then("  ", after), path, len(all) > inline, func() {
				for _, line := range all {
					d.AddRow(Row{Cell: Cell{Gutter: text.New(theme.Plain, indent[0].Text+"    "), Line: text.New(theme.Literal, line)}})
				}
			})
			d.Rows[at].Gutter = indent
		default:
			line := text.New(theme.Muted, v.Key+"  ").Add(valueStyle(v), Scalar(v))
			d.AddRow(Row{Cell: Cell{Gutter: indent.Add(theme.Plain, "  "), Line: line.Then("  ", after)}})
		}
	}
}

// Scalar returns a value on one line, with an empty text made visible.
func Scalar(v jsontree.Value) string {
	if v.Kind == jsontree.String && v.Text == "" {
		return `""`
	}
	return v.String()
}

func valueStyle(v jsontree.Value) theme.Style {
	switch v.Kind {
	case jsontree.String:
		return theme.Literal
	case jsontree.Null, jsontree.Bool:
		return theme.Keyword
	}
	return theme.Plain
}

// Tree returns a document of a JSON object or array.
func Tree(v jsontree.Value, file string) *Document {
	d := &Document{Plain: v.Indented() + "\n", File: file, Prose: true}
	d.AddTree(v, nil)
	return d
}
