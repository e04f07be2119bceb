package words

import (
	"strings"

	"evoscope/model"
	"evoscope/model/lineage"
)

// Standing is what decides why a program lacks some text. It is a copy, so that work in the background can hold it.
type Standing struct {
	producer      *model.Producer
	gap           model.Gap
	migrant, seed bool
}

// StandingOf returns the standing of one of a run's programs.
func StandingOf(run *model.Run, p *lineage.Program) Standing {
	gap := model.Gap{Known: p.Origin, Written: p.Start.Origins(), Newest: p.OnlyLoggedSoFar()}
	return Standing{producer: run.Producer(), gap: gap, migrant: p.Migrant, seed: p.Seed()}
}

// StandingOfProposal returns the standing of something that was tried and gave no program.
func StandingOfProposal(run *model.Run, try lineage.Try) Standing {
	origin := try.Lost.Proposal.Source.Origin
	return Standing{producer: run.Producer(), gap: model.Gap{Known: origin, Written: origin, Proposal: true}}
}

// Missing says why the program has no text of some kind, and what would record it.
// part is code, system, prompt, response or artifacts.
func (s Standing) Missing(part string, err error) string {
	switch {
	case err != nil:
		return err.Error()
	case s.migrant && part != "code":
		return "This is a migrant: no model was asked and nothing was evaluated."
	case s.seed && part != "code" && part != "artifacts":
		return "This is the initial program: no model was asked."
	}
	s.gap.Part = part
	return strings.TrimSpace(s.reason() + "\n" + s.producer.Advice(s.gap))
}

func (s Standing) reason() string {
	name := strings.Replace(s.gap.Part, "system", "system prompt", 1)
	switch {
	case s.gap.Proposal:
		return "No " + name + " on record for this proposal."
	case s.gap.Known == 0:
		return "No " + name + " on record: this program is known only as the parent of others."
	case s.gap.Known == lineage.FromLog:
		return "No " + name + " on record: only the log names this program."
	case s.gap.Known&^lineage.FromLog == lineage.FromBest && name != "code":
		return "No " + name + " on record: only the code and metrics of this program were saved."
	case name == "code":
		return "No code was recorded, and it cannot be rebuilt from the prompts."
	case name == "artifacts":
		return "No artifacts were recorded."
	}
	return "No " + name + " was recorded."
}
