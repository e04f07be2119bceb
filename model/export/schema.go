package export

import "evoscope/model/lineage"

// Each list of columns here is followed by the cells that go with it, in the same order.

func (j *job) treeColumns() []column {
	switch {
	case j.What == Programs:
		return programColumns
	case j.What == Trajectories:
		return trajectoryColumns
	case j.What == Chat:
		return chatColumns
	case j.Layout == RLlib:
		return rllibColumns
	case j.Layout == D4RL:
		return d4rlColumns
	}
	return transitionColumns
}

// state is a program or attempt as one side of a transition.
type state struct {
	code    lineage.Code
	score   float64
	metrics value
}

func stateColumn(name string) column {
	return groupOf(name, leaf("code", asText), leaf("code_source", asText), leaf("score", asFloat), leaf("metrics", asMetrics))
}

func (s state) cell() value { return tuple(s.codeCell(), s.sourceCell(), float(s.score), s.metrics) }

func (s state) codeCell() value {
	if s.code.From == lineage.NotRecorded {
		return value{}
	}
	return knownText(s.code.Text)
}

func (s state) sourceCell() value {
	if s.code.From == lineage.NotRecorded {
		return value{}
	}
	return text(s.code.From.String())
}

// program is a row of programs. Its counts are negative if they are not known.
type program struct {
	state
	id, parentID                         string
	start, iteration, generation, island int
	sources                              []string
	migrant, parentInferred              bool
}

var programColumns = []column{
	leaf("id", asText), leaf("parent_id", asText), leaf("iteration", asInteger), leaf("generation", asInteger), leaf("island", asInteger),
	leaf("score", asFloat), leaf("metrics", asMetrics), leaf("code", asText), leaf("code_source", asText), listOf("sources", leaf("", asText)),
	leaf("start", asInteger), leaf("migrant", asBool), leaf("parent_inferred", asBool),
}

func (p program) cells() []value {
	sources := make([]value, len(p.sources))
	for i, name := range p.sources {
		sources[i] = text(name)
	}
	return []value{
		text(p.id), text(p.parentID), count(p.iteration), count(p.generation), count(p.island),
		float(p.score), p.metrics, p.codeCell(), p.sourceCell(), tuple(sources...),
		count(p.start), boolean(p.migrant), boolean(p.parentInferred),
	}
}

// transition is the step from a parent to its child.
type transition struct {
	from, to          state
	action            lineage.Exchange
	reward, overBest  float64
	parentID, childID string
	start, iteration  int
	outcome, verdict  string
}

var metadataColumn = groupOf("metadata",
	leaf("parent_id", asText), leaf("child_id", asText), leaf("iteration", asInteger), leaf("changes", asText),
	leaf("start", asInteger), leaf("outcome", asText), leaf("verdict", asText))

func (t transition) metadataCell() value {
	return tuple(text(t.parentID), text(t.childID), count(t.iteration), text(t.action.Changes), count(t.start), text(t.outcome), text(t.verdict))
}

var transitionColumns = []column{
	stateColumn("state"),
	groupOf("action", leaf("template", asText), leaf("system", asText), leaf("prompt", asText), leaf("response", asText)),
	leaf("reward", asFloat), leaf("reward_over_best", asFloat), stateColumn("next_state"), metadataColumn,
}

func (t transition) cells() []value {
	return []value{
		t.from.cell(),
		tuple(text(t.action.Template), text(t.action.System), text(t.action.Prompt), text(t.action.Response)),
		float(t.reward), float(t.overBest), t.to.cell(), t.metadataCell(),
	}
}

var chatColumns = []column{
	listOf("messages", groupOf("", leaf("role", asText), leaf("content", asText))),
	leaf("reward", asFloat), leaf("reward_over_best", asFloat), metadataColumn,
}

func (t transition) chatCells() []value {
	var messages []value
	for _, m := range [][2]string{{"system", t.action.System}, {"user", t.action.Prompt}, {"assistant", t.action.Response}} {
		if m[1] != "" {
			messages = append(messages, tuple(text(m[0]), text(m[1])))
		}
	}
	return []value{tuple(messages...), float(t.reward), float(t.overBest), t.metadataCell()}
}

var trajectoryColumns = []column{
	leaf("final_id", asText), leaf("final_score", asFloat), leaf("final_metrics", asMetrics), leaf("root_id", asText), leaf("complete", asBool),
	listOf("steps", groupOf("", transitionColumns...)),
}

// trajectoryCells leaves out the steps, which are streamed.
func trajectoryCells(root, end *node) []value {
	score, metrics := end.outcome()
	complete := !root.isTransition && (root.role == Seed || root.role == FirstRound)
	return []value{text(end.id()), float(score), metrics, text(root.id()), boolean(complete)}
}

var rllibColumns = []column{
	leaf("eps_id", asInteger), leaf("t", asInteger),
	leaf("obs", asText), leaf("actions", asText), leaf("rewards", asFloat), leaf("new_obs", asText), leaf("terminateds", asBool),
	leaf("obs_source", asText), leaf("new_obs_source", asText),
}

var d4rlColumns = []column{
	leaf("observations", asText), leaf("actions", asText), leaf("rewards", asFloat), leaf("next_observations", asText), leaf("terminals", asBool),
	leaf("observations_source", asText), leaf("next_observations_source", asText),
}

func (t transition) layoutCells(layout Layout, episode, index int, last bool) []value {
	cells := []value{
		count(episode), count(index),
		t.from.codeCell(), text(t.action.Response), float(t.reward), t.to.codeCell(), boolean(last),
		t.from.sourceCell(), t.to.sourceCell(),
	}
	if layout == D4RL {
		return cells[2:]
	}
	return cells
}
