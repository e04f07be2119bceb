package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// busyLog is a launch of 400 iterations that has done 20, one each second up to a time.
func busyLog(until time.Time) string {
	var log strings.Builder
	at := until.Add(-20 * time.Second)
	say := func(level, message string) {
		fmt.Fprintf(&log, "%s - openevolve.controller - %s - %s\n", at.Format("2006-01-02 15:04:05,000"), level, message)
	}
	say("INFO", "Adding initial program to database")
	say("INFO", "Evaluated program p0 in 0.10s: combined_score=0.1000")
	say("INFO", "Starting process-based evolution from iteration 1 for 400 iterations")
	for i := 1; i <= 20; i++ {
		at = at.Add(time.Second)
		say("INFO", fmt.Sprintf("Iteration %d: Program p%d (parent: p0) completed in 1.00s", i, i))
		say("INFO", fmt.Sprintf("Metrics: combined_score=0.%d000", 10+i))
	}
	say("ERROR", "Error in stage 2 evaluation: no room with api_key=sk-0123456789abcdefghij")
	return log.String()
}

func followBusyRun(t *testing.T) *user {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "logs", "openevolve_1.log"), busyLog(time.Now()))
	u := follow(t, dir)
	u.env.Now = func() time.Time { return u.workspace.Runs[0].Written }
	u.Update(clockMsg{})
	return u.settle()
}

func TestAStallIsLoud(t *testing.T) {
	for _, bell := range []bool{true, false} {
		u := followBusyRun(t).sees("● running", "20 of 400", "about 6 min left")
		u.alarm.enabled = bell
		u.env.Now = func() time.Time { return u.workspace.Runs[0].Written.Add(6 * time.Minute) }
		u.Update(clockMsg{})
		u.Update(clockMsg{})
		u.sees("✗ STALLED", "stalled at iteration 20 of 400", "last error: Error").seesNo("min left")
		rings := strings.Count(u.terminal.String(), "\a")
		if titled := strings.HasPrefix(u.alarm.title, "stalled: "); (rings == 1) != bell || titled != bell {
			t.Errorf("with bell = %v it rang %d times, and the title is %q", bell, rings, u.alarm.title)
		}
	}
}

func TestEventsShowTheLog(t *testing.T) {
	u := followBusyRun(t).press("5").sees("an iteration every 1 s", "20 iterations cannot be resumed")
	u.press("v").waitFor("all lines").isOn("ERROR - Error in stage 2").seesNo("sk-0123")
	u.press("L").waitFor("warnings and errors").seesNo("Iteration 20")
	u.press("esc", ":", "7", "enter", "5", "v").waitFor("all lines").isOn("Iteration 7: Program p7")
}

func TestAKeyGoesToTheDivergence(t *testing.T) {
	log := filepath.Join(t.TempDir(), "run.jsonl")
	var records strings.Builder
	for step, loss := range []string{"3", "2", "1", "NaN", "NaN", "NaN"} {
		fmt.Fprintf(&records, `{"step": %d, "loss": %s}`+"\n", 10*step, loss)
	}
	write(t, log, records.String())
	explore(t, log).sees("diverged: loss has not been finite since step 30").press("A", "2").isOn("30")
}
