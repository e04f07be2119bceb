package ui

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// loggedRun writes an OpenEvolve log for each launch, with a message every second.
func loggedRun(t *testing.T, launches ...[]string) (dir string) {
	dir = t.TempDir()
	at := time.Date(2026, time.March, 2, 9, 0, 0, 0, time.UTC)
	for i, messages := range launches {
		var log strings.Builder
		for _, message := range messages {
			at = at.Add(time.Second)
			fmt.Fprintf(&log, "%s - openevolve.controller - INFO - %s\n", at.Format("2006-01-02 15:04:05,000"), message)
		}
		write(t, filepath.Join(dir, "logs", fmt.Sprintf("openevolve_%d.log", i)), log.String())
	}
	return dir
}

// firstLaunch has a seed that scores 0.1, and a child of it for each score. The distance falls as the score rises.
func firstLaunch(scores ...float64) []string {
	messages := []string{
		"Adding initial program to database",
		"Evaluated program p0 in 0.10s: combined_score=0.1000, dimension=8.0000, distance=9.9000",
		"Starting process-based evolution from iteration 1 for 9 iterations",
	}
	for i, score := range scores {
		messages = append(messages,
			fmt.Sprintf("Iteration %d: Program p%d (parent: p0) completed in 1.00s", i+1, i+1),
			fmt.Sprintf("Metrics: combined_score=%.5f, dimension=8.0000, distance=%.5f", score, 10-score),
			fmt.Sprintf("Saved checkpoint at iteration %d to checkpoints/checkpoint_%d", i+1, i+1))
	}
	return messages
}

func TestWhatAResumeLeftBehindDoesNotSetTheScale(t *testing.T) {
	resume := []string{
		"Loading checkpoint from checkpoints/checkpoint_2",
		"Checkpoint loaded successfully (iteration 2)",
		"Resuming from checkpoint at iteration 3",
		"Starting process-based evolution from iteration 3 for 7 iterations",
		"Iteration 3: Program q3 (parent: p2) completed in 1.00s",
		"Metrics: combined_score=0.4000, distance=9.6000",
	}
	u := explore(t, loggedRun(t, firstLaunch(0.2, 0.3, 0.35, 90), resume)).resize(120, 36).sees("left behind #4")
	for _, screen := range []string{"1", "3", "4"} {
		u.press(screen).sees("0.2┤").seesNo("50┤").seesNo("80┤")
	}
}

func TestTheFrontIsOfAMetricThatMovedAndTheWayItWent(t *testing.T) {
	explore(t, loggedRun(t, firstLaunch(0.2, 0.3, 0.4, 0.5))).resize(120, 36).press("4").sees("by distance↓", "Pareto front, 1")
}

func TestTheLastGainSaysWhyItIsNotTheBest(t *testing.T) {
	explore(t, loggedRun(t, firstLaunch(0.9, 0.9002))).resize(200, 45).press("5").sees("#1, 1 iteration", "later ones are too small to count")
	explore(t, loggedRun(t, firstLaunch(0.2, 0.9))).resize(200, 45).press("5").sees("#2, the latest iteration").seesNo("too small")
}

func TestEvolutionCurvesGoOnAnotherAxis(t *testing.T) {
	for _, axis := range []string{"dollars", "tokens", "time"} {
		u := explore(t, shinkaRun(t)).resize(120, 36).press("3", "/", "combined", "enter")
		points := strings.Count(u.text(), "•")
		u.press("X", axis, "enter").sees("x: " + axis)
		if got := strings.Count(u.text(), "•"); got != points || points < 2 {
			t.Errorf("by %s there are %d points, and by iteration %d:\n%s", axis, got, points, u.text())
		}
	}
}

func TestTheStoryWrapsReasonsWhereItHasRoom(t *testing.T) {
	long := family[0]
	long.reason = "Raise x a little, since a larger x has helped in all the trials so far."
	trace := filepath.Join(t.TempDir(), "evolution_trace.jsonl")
	write(t, trace, long.String())
	explore(t, trace).resize(100, 30).press("2").sees(`trials so far."`)
}

func TestHelpLeadsToTheScreenThatAnswers(t *testing.T) {
	explore(t, evolution).press("?").sees("6 which model earns its cost?", "evoscope watch", "evoscope report").seesNo("which setting")
	explore(t, sweep).press("?").sees("3 which setting wins?").seesNo("which model")
}
