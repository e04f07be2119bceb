package compare

import (
	"cmp"
	"slices"
	"strconv"

	"evoscope/model"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/secret"
)

// SystemPrompt is the setting that holds an evolution run's system prompt. A run without it may have
// any prompt, since none is on disk before the first checkpoint.
const SystemPrompt = "system-prompt"

// promptSearch is how far the search for a run's system prompt has come.
type promptSearch struct {
	version uint64
	start   int
	// done is true once enough records were read that more would not change the answer.
	done bool
}

// updatePrompt looks for the system prompt if there may be more to find, and reports whether it has changed.
func (s *settings) updatePrompt(run *model.Run) bool {
	if run.Lineage == nil {
		return false
	}
	start := run.Lineage.Current()
	if s.search.version == run.Version() || s.search.done && s.search.start == start.Number {
		return false
	}
	prompt, done := sharedPrompt(start)
	s.search = promptSearch{run.Version(), start.Number, done}
	if prompt == s.values[SystemPrompt] {
		return false
	}
	s.values[SystemPrompt] = prompt
	if prompt == "" {
		delete(s.values, SystemPrompt)
	}
	return true
}

// sharedPrompt returns the system prompt of a sample of children. One that varies, by the
// kind of edit or because it evolves too, is no setting, and gives "".
func sharedPrompt(start *lineage.Start) (prompt string, done bool) {
	const enough, mostTried = 8, 400
	var prompts []string
	records := 0
	for i := 0; i < len(start.Programs) && records < enough; i += 1 + len(start.Programs)/mostTried {
		if !start.Programs[i].Transition() {
			continue
		}
		texts := start.Run().Texts(start.Programs[i])
		if texts.Raw.Kind != jsontree.Null {
			records++
		}
		if texts.System != "" {
			prompts = append(prompts, texts.System)
		}
	}
	if prompts = slices.Compact(prompts); len(prompts) == 1 {
		prompt = secret.MaskCode(prompts[0])
	}
	return prompt, records == enough
}

func (t *Table) promptOf(run *model.Run) string { return t.of(run).values[SystemPrompt] }

// numberPrompts numbers the system prompts in the order of their runs.
func (t *Table) numberPrompts(runs []*model.Run) {
	t.prompts = map[string]string{}
	for _, run := range runs {
		if prompt := t.promptOf(run); prompt != "" && t.prompts[prompt] == "" {
			t.prompts[prompt] = "#" + strconv.Itoa(len(t.prompts)+1)
		}
	}
}

// Shown is Setting with a number in place of a system prompt, whose text is long, and not for every reader.
func (t *Table) Shown(run *model.Run, key string) string {
	if key == SystemPrompt {
		return cmp.Or(t.prompts[t.promptOf(run)], Unset)
	}
	return t.Setting(run, key)
}

// promptsDiffer reports whether two of some runs are known to have different system prompts.
func (t *Table) promptsDiffer(runs []*model.Run) bool { return countKnown(runs, t.promptOf) > 1 }

// splitByPrompt divides runs whose system prompts differ. One whose prompt is not known goes with its namesakes.
func (t *Table) splitByPrompt(runs []*model.Run) [][]*model.Run {
	if !t.promptsDiffer(runs) {
		return [][]*model.Run{runs}
	}
	byStem := map[string]string{}
	for _, run := range runs {
		if prompt := t.promptOf(run); prompt != "" {
			byStem[t.namesOf(run).path] = prompt
		}
	}
	return divide(runs, func(run *model.Run) string { return cmp.Or(t.promptOf(run), byStem[t.namesOf(run).path]) })
}
