package cli

import (
	"fmt"
	"strings"

	"evoscope/model/lineage"
)

func componentText(p *lineage.Program, components []lineage.Component, name string) (string, error) {
	if content, found := lineage.ComponentNamed(components, name); found {
		return content, nil
	}
	if len(components) == 0 {
		return "", fmt.Errorf("%s has no named components", p.Label())
	}
	names := make([]string, len(components))
	for i, c := range components {
		names[i] = c.Name
	}
	return "", fmt.Errorf("%s has no component %q; it has %s", p.Label(), name, strings.Join(names, ", "))
}

// contestOutput has the ids of the validation examples on which a child did better and worse than its parent.
type contestOutput struct {
	Won  []string `json:"won"`
	Lost []string `json:"lost"`
	Tied int      `json:"tied"`
}

func contestJSON(contest lineage.Contest) *contestOutput {
	if contest.Compared() == 0 {
		return nil
	}
	ids := func(changes []lineage.ExampleChange) []string {
		all := make([]string, len(changes))
		for i, change := range changes {
			all[i] = change.ID
		}
		return all
	}
	return &contestOutput{Won: ids(contest.Won), Lost: ids(contest.Lost), Tied: contest.Tied}
}
