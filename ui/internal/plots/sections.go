package plots

import (
	"slices"
	"strings"

	"evoscope/model/format"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// listing is the tiles of a grid.
type listing struct {
	names []string
	// folded has those that are sections.
	folded map[string]section
}

// section is the metrics that begin alike, such as all of "actor/".
type section struct {
	prefix  string
	metrics []string
}

// name is unlike that of any metric.
func (s section) name() string { return s.prefix + "\x00" }

// fold gathers many metrics into sections, by what follows a prefix that they all have. The sections come
// in the order of their first metrics, after the few that matter most, which stay in sight as well.
func fold(names []string, within string) listing {
	const manyMetrics, fewestMetrics, leading = 30, 3, 3
	if len(names) <= manyMetrics {
		return listing{names: names}
	}
	byPrefix := map[string][]string{}
	for _, name := range names {
		prefix := prefixOf(name, within)
		byPrefix[prefix] = append(byPrefix[prefix], name)
	}
	if prefix := prefixOf(names[0], within); len(byPrefix) == 1 && prefix != "" { // one section would only be one more key to press
		return fold(names, prefix)
	}
	listed := listing{names: slices.Clone(names[:leading]), folded: map[string]section{}}
	var loose []string
	for i, name := range names {
		prefix := prefixOf(name, within)
		s := section{prefix, byPrefix[prefix]}
		isFolded := prefix != "" && len(s.metrics) >= fewestMetrics
		switch {
		case isFolded && s.metrics[0] == name:
			listed.names = append(listed.names, s.name())
			listed.folded[s.name()] = s
		case !isFolded && i >= leading:
			loose = append(loose, name)
		}
	}
	listed.names = append(listed.names, loose...)
	return listed
}

// prefixOf returns a name up to the next slash or, without one, the next dot or underscore, or "".
func prefixOf(name, within string) string {
	rest := name[len(within):]
	at := strings.IndexByte(rest, '/')
	if at <= 0 {
		at = strings.IndexAny(rest, "._")
	}
	if at <= 0 {
		return ""
	}
	return name[:len(within)+at+1]
}

func (p *Pane) isOnSection() bool {
	return len(p.names) > 0 && p.folded[p.names[p.index()]].prefix != ""
}

func (p *Pane) enterSection(s section) {
	p.outer = append(p.outer, p.section)
	p.section = s.prefix
	p.selected = ""
}

func (p *Pane) leaveSection() {
	last := len(p.outer) - 1
	p.selected = section{prefix: p.section}.name()
	p.section = p.outer[last]
	p.outer = p.outer[:last]
}

// sectionTile lists as many of a section's metrics as fit, with their values if there is one line.
func (p *Pane) sectionTile(s section, selected bool) []text.Line {
	g := p.grid
	title := text.New(theme.Plain, " ")
	if selected {
		title = text.New(theme.Accent|theme.Bold, "▶")
	}
	title = text.Spread(title.Add(theme.Bold, s.prefix+"…"), text.New(theme.Accent, format.Plural(len(s.metrics), "metric")), g.width)
	if selected {
		title = title.On(theme.OnSelected)
	}
	tile := []text.Line{title}
	shown := s.metrics
	if room := max(g.height-1-g.spacing(), 1); len(shown) > room {
		shown = shown[:room-1]
	}
	for _, name := range shown {
		var value text.Line
		if chart := p.chart(name); len(p.Lines) == 1 && chart.Drawable() {
			if readings := chart.Read(p.cursorX()); len(readings) == 1 {
				value = text.New(theme.Muted, readings[0].value(format.Short))
			}
		}
		tile = append(tile, text.Spread(text.New(theme.Plain, "  "+name[len(s.prefix):]), value, g.width))
	}
	if more := len(s.metrics) - len(shown); more > 0 {
		tile = append(tile, text.New(theme.Muted, "  and "+format.Count(more)+" more"))
	}
	return append(tile, make([]text.Line, max(g.height-len(tile), 0))...)[:g.height]
}
