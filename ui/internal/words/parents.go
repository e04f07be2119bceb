package words

import (
	"strings"

	"evoscope/model/format"
	"evoscope/model/lineage"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Parents names all the parents of a program that has several, as in "#6+#14", or is nothing.
func Parents(p *lineage.Program) text.Line {
	others := p.OtherParents()
	if len(others) == 0 || p.Parent == nil || p.Migrant {
		return nil
	}
	labels := []string{Original(p.Parent).Label()}
	for _, other := range others {
		labels = append(labels, Original(other).Label())
	}
	return text.New(theme.Accent, strings.Join(labels, "+"))
}

// SecondParents says what a program was merged with, or is nothing.
func SecondParents(p *lineage.Program) (line text.Line) {
	for _, link := range p.Detail().Links {
		other := p.Start.Run().Program(link.ID)
		if link.Role != lineage.SecondParent || other == nil || p.Migrant {
			continue
		}
		said := text.New(theme.Accent, "merged with "+Name(other))
		if link.Inferred {
			said = said.Add(theme.Muted, " (inferred)")
		}
		line = line.Then(", ", said)
	}
	return line
}

// Contest sums up how a program did against another on the validation examples.
func Contest(c lineage.Contest) text.Line {
	return text.New(theme.Good, "won "+format.Count(len(c.Won))).
		Add(theme.Muted, ", ").
		Add(theme.Bad, "lost "+format.Count(len(c.Lost))).
		Add(theme.Muted, " of "+format.Plural(c.Compared(), "example"))
}
