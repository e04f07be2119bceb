package programs

import (
	"slices"

	"evoscope/ui/internal/kit"
)

// exports lists what the export key offers.
func (v *View) exports() []kit.ExportChoice {
	var choices []kit.ExportChoice
	add := func(label, what, file string, flags ...string) {
		choices = append(choices, kit.ExportChoice{Label: label, File: file, Args: slices.Concat([]string{what, v.run.Path}, flags)})
	}
	p := v.selected
	if v.filter.text != "" {
		add("the filter's matches, as transitions", "transitions", "filtered", "--where", v.filter.text)
		add("the filter's matches, as programs", "programs", "filtered-programs", "--where", v.filter.text)
	}
	add("every new best, with its prompt and response", "transitions", "new-bests", "--new-best")
	add("every gain over a parent, with its prompt and response", "transitions", "improvements", "--where", "gain>0")
	add("the path to "+p.Label()+", as transitions", "transitions", "path", "--path-to", p.ID)
	if p.Transition() {
		add(p.Label()+" alone, with its prompt and response", "transitions", "transition", "--program", p.ID)
	}
	add(p.Label()+" alone, as a program", "programs", "program", "--program", p.ID)
	add("all transitions", "transitions", "transitions")
	add("all prompts and responses, as chat messages", "chat", "chat")
	return append(append(choices, v.savings(p)...), kit.ReportChoice(v.run.Path))
}
