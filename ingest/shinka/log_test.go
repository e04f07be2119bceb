package shinka

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"evoscope/ingest/internal/tail"
	"evoscope/model/lineage"
)

// stateOf reads some messages, a minute apart.
func stateOf(messages ...string) logState {
	var log runLog
	chunk := log.NewChunk()
	for i, message := range messages {
		_ = chunk.Line(fmt.Appendf(nil, "2026-03-02 09:%02d:00 - shinka.core - INFO - %s", i, message), tail.Place{}) // no line is an error
	}
	chunk.Send(tail.Sink{}, 1)
	return log.logState
}

const started, completed = "ASYNC EVOLUTION RUN STARTED", "ASYNC EVOLUTION COMPLETED"

func TestWhyALaunchEnded(t *testing.T) {
	const stuck, spent = "❌ SYSTEM PERMANENTLY STUCK: Exceeded max stuck detections (3).", "API cost budget reached: actual=$5"
	for want, messages := range map[lineage.Ending][]string{
		{}:              {started, spent}, // its last jobs are still running
		costLimit:       {started, spent, completed},
		stops[0].ending: {started, stuck, completed},
		{Kind: lineage.Completed, Reason: "the log says that the evolution completed"}: {started, stuck, completed, started, completed},
	} {
		if got := stateOf(messages...).ending; got != want {
			t.Errorf("%q: got %v, want %v", messages, got, want)
		}
	}
}

func TestALaunchLimitedOnlyByDollars(t *testing.T) {
	state := stateOf(started, "Target generations: 9", completed, "Pricing catalog", started, "Target generations: 1000000", "Max API costs: $5.00")
	if state.planned != 0 || state.budget != 5 || state.paused != 120 || state.restarted != state.began+240 {
		t.Errorf("got %+v", state)
	}
}

func TestThinkingIsBilledAsOutput(t *testing.T) {
	m, err := parseMetadata([]byte(`{"llm_result": {"thinking_tokens": 400, "output_tokens": 10}}`))
	if err != nil || m.cost.OutputTokens != 410 {
		t.Errorf("got %+v, %v", m.cost, err)
	}
}

func TestTheLatestScratchpad(t *testing.T) {
	const notes = "# GLOBAL INSIGHTS SCRATCHPAD\n\nThe following are insights:\n\nSmall steps.\n\n# META RECOMMENDATIONS\r\n\r\n1. Go on.\r\n"
	dir := t.TempDir()
	for name, content := range map[string]string{"meta_9.txt": "# META RECOMMENDATIONS\nold", "meta_10.txt": notes} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got := fmt.Sprint(readScratchpad(folder(dir), latestScratchpad(folder(dir))))
	if want := "[{recommendations 1. Go on. meta_10.txt} {insights Small steps. meta_10.txt}]"; got != want {
		t.Errorf("got %s", got)
	}
}
