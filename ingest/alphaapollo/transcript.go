package alphaapollo

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"sync"

	"evoscope/ingest/internal/pyjson"
	"evoscope/ingest/internal/tail"
	"evoscope/model/conversation"
	"evoscope/model/jsontree"
	"evoscope/model/rounds"
	"evoscope/model/secret"
)

// store reads one version of a problem's file back.
type store struct {
	file  *tail.File
	sum   uint32
	cache *transcriptCache
}

// transcriptCache keeps the problem last looked at; users step through its attempts.
type transcriptCache struct {
	mu          sync.Mutex
	of          *store
	transcripts rounds.Transcripts
}

func (s *store) Load() (rounds.Transcripts, error) {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	if s.cache.of == s {
		return s.cache.transcripts, nil
	}
	data, err := s.file.ReadWhole(nil)
	if err != nil {
		return nil, errors.New(tail.Unreadable(s.file.Path, err).String())
	}
	problem, err := pyjson.Parse(data)
	if err != nil || tail.Checksum(data) != s.sum {
		return nil, fmt.Errorf("%s has changed on disk", s.file.Path)
	}
	secrets := secret.In(problem.Get("full_config"))
	transcripts := rounds.Transcripts{}
	for _, step := range secret.Masked(problem.Get("step_outputs")).Items {
		hideWithin(&step, secrets)
		round, _ := pyjson.NumberIn([]byte(step.Get("evolving_round").Text))
		place := rounds.Place{Branch: step.Get("branch_id").Text, Round: int(round)}
		if transcripts[place] == nil {
			transcripts[place] = &rounds.Transcript{Raw: jsontree.Value{Kind: jsontree.Array}}
		}
		addStep(transcripts[place], step)
	}
	s.cache.of, s.cache.transcripts = s, transcripts
	return transcripts, nil
}

func hideWithin(v *jsontree.Value, secrets []string) {
	v.Text = hide(v.Text, secrets)
	for i := range v.Items {
		hideWithin(&v.Items[i], secrets)
	}
}

func addStep(t *rounds.Transcript, step jsontree.Value) {
	t.Raw.Items = append(t.Raw.Items, step)
	review := func(agent int) *rounds.Review {
		for len(t.Reviews) <= agent {
			t.Reviews = append(t.Reviews, rounds.Review{})
		}
		return &t.Reviews[agent]
	}
	switch step.Get("role").Text {
	case policyRole:
		t.Policy = withStep(t.Policy, step, 0)
	case verifierRole:
		for agent, action := range step.Get("policy_actions").Items {
			if r := review(agent); action.Kind == jsontree.String && action.Text != "None" { // "None" has finished
				r.Turns, r.Report = withStep(r.Turns, step, agent), action.Text
			}
		}
	case aggregationRole:
		t.Report = plain(step.Get("representative_report"))
		for agent, action := range step.Get("final_verifier_actions").Items {
			if r := review(agent); action.Text != "None" {
				r.Report = cmp.Or(action.Text, r.Report)
			}
		}
	}
}

// item returns one agent's entry of a list that has one for each.
func item(list jsontree.Value, agent int) string {
	if agent < len(list.Items) {
		return plain(list.Items[agent])
	}
	return list.Text
}

// withStep adds what one agent did in a step. Only the first prompt is kept: later ones repeat the turns so far.
func withStep(c conversation.Conversation, step jsontree.Value, agent int) conversation.Conversation {
	if len(c) == 0 {
		c = conversation.Said(conversation.User, item(step.Get("observation", "text"), agent))
	}
	c = append(c, conversation.Turn{Role: conversation.Assistant, Text: item(step.Get("policy_actions"), agent)})
	caller := len(c) - 1
	for _, event := range step.Get("tool_events").Items {
		index := event.Get("env_index")
		if event.Get("tool_input").Kind == jsontree.Null || index.Kind == jsontree.Number && int(index.Float()) != agent {
			continue
		}
		c[caller].Calls = []conversation.Call{{Tool: cmp.Or(event.Get("tool_name").Text, "tool"), Input: plain(event.Get("tool_input"))}}
		output := toolOutput(event.Get("tool_payload"), item(step.Get("next_observation", "anchor"), agent))
		c = append(c[:caller+1], conversation.Turn{Role: conversation.Tool, Text: output})
	}
	return c
}

// toolOutput prefers the payload. With branches it is null, and the same JSON is in the observation.
func toolOutput(payload jsontree.Value, observation string) string {
	if payload.Kind == jsontree.Null {
		inner := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(observation), "<tool_response>"), "</tool_response>")
		var err error
		if payload, err = pyjson.Parse([]byte(inner)); err != nil {
			return inner
		}
	}
	result, stderr := payload.Get("result"), payload.Get("stderr")
	if result.Kind != jsontree.String {
		return payload.String()
	}
	output := strings.TrimRight(result.Text+stderr.Text, "\n")
	if status := payload.Get("status").Text; status != "" && status != "success" {
		output += "\n(" + status + ")"
	}
	return output
}
