package sim

import (
	"fmt"
	"slices"
	"strconv"

	"evoscope/ingest/sim/internal/py"
)

const toolTag = "python_code"

// action is one response of a solver or a verifier.
type action struct{ tag, thought, body string }

func (a action) String() string {
	body := a.body
	if a.tag == toolTag {
		body = "\n" + body + "\n"
	}
	return fmt.Sprintf("<think>%s</think>\n<%s>%s</%[2]s>", a.thought, a.tag, body)
}

// record adds the steps of agents that act side by side, each from its script.
// Only a script's first action may use the tool.
func (s *solving) record(a attempt, role, prompt, anchor string, scripts [][]action) {
	output := "<tool_response>" + string(py.Dumps(py.Object{"result", fmt.Sprintln(s.right.value), "stderr", "", "status", "success", "returncode", 0})) + "</tool_response>"
	prompts, anchors := slices.Repeat(py.List{prompt}, len(scripts)), slices.Repeat(py.List{anchor}, len(scripts))
	for step, more := 0, true; more; step++ {
		more = false
		var actions, nextAnchors, rewards, dones, infos, events, memory py.List
		nextPrompts := slices.Clone(prompts)
		for i, script := range scripts {
			text, observed, tag := "None", "", ""
			if step < len(script) {
				text, tag = script[step].String(), script[step].tag
			}
			event := py.Object{"env_index", i, "tool_name", "done_reason", "tool_input", nil, "raw_observation", nil, "tool_payload", nil}
			if tag == toolTag {
				more, observed, nextPrompts[i] = true, output, prompt+"\n\nYour code returned: "+output
				event = py.Object{"env_index", i, "tool_name", toolTag, "tool_input", script[step].body, "raw_observation", nil, "tool_payload", nil}
			}
			won := tag == "answer" && a.correct
			recent := py.List{}
			if step > 0 && script[0].tag == toolTag {
				recent = py.List{py.Object{"text_obs", output, "action", "<python_code>" + script[0].body + "</python_code>"}}
			}
			actions, nextAnchors, events = append(actions, text), append(nextAnchors, observed), append(events, event)
			rewards, dones = append(rewards, float64(judgment(won))), append(dones, tag != toolTag)
			infos = append(infos, py.Object{"won", won, "is_action_valid", judgment(tag != "")})
			memory = append(memory, py.Object{"env_index", i, "size", len(recent), "recent", recent})
		}
		var policyMemory, verifierMemory any = nil, memory
		var outcome py.Object
		if role == "policy" {
			policyMemory, verifierMemory = memory, nil
			outcome = py.Object{"policy_answer", strconv.Itoa(a.value), "policy_answer_correct", a.correct}
			if more {
				outcome = py.Object{"policy_answer", "", "policy_answer_correct", false}
			}
		}
		s.steps = append(s.steps, append(py.Object{
			"role", role, "branch_id", a.branch, "step", step,
			"observation", py.Object{"text", prompts, "image", nil, "anchor", anchors}, "policy_actions", actions,
			"next_observation", py.Object{"text", nextPrompts, "image", nil, "anchor", nextAnchors},
			"rewards", rewards, "dones", dones, "infos", infos, "verifier", nil,
			"ground_truth", strconv.Itoa(s.right.value), "gt_traj", s.right.text, "data_source", dataset,
			"policy_memory", policyMemory, "verifier_memory", verifierMemory, "tool_events", events, "evolving_round", a.round,
		}, outcome...))
		prompts, anchors = nextPrompts, nextAnchors
	}
}
