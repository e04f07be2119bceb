package report

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the manual's page of alerts")

const alertsIntroduction = `# Alerts

§§§sh
evoscope summary testdata/openevolve --budget 5
§§§

An alert gives its evidence, where it began, and what to try, in the producer's own settings where it knows them. The header, §summary§,
[§watch§](watch.md) and §report§ give the same ones. On the screen, §A§ goes to each one's evidence: its chart at that step, or the programs.

A rule about curves goes by the metrics' names, and looks at no more than 128 stretches of a curve. A rule about tries needs ten of them.
While a run is followed, an alert ends only well below the level at which it began. A **real gain** is beyond the evaluator's noise, and
at least a thousandth of all that the run has gained.

A **cheat** is sought in the lines that the best program has and its seed had not: one that reads a file of answers, tampers with the
evaluator, or empties a check outside the evolved block, with a quarter of the gain coming after it. This matches text, so it can miss one.

<!-- Generated from the declarations: go test ./model/report -update -->
`

func TestManualListsTheAlerts(t *testing.T) {
	const path = "../../docs/alerts.md"
	page := strings.ReplaceAll(alertsIntroduction, "§", "`")
	for _, topic := range []Topic{AnyRun, Training, Evolving, Happenings} {
		page += fmt.Sprintf("\n## %s\n\n| Id | When |\n|---|---|\n", topic)
		for _, kind := range Kinds {
			if kind.Topic == topic {
				page += fmt.Sprintf("| `%s` | %s |\n", kind.ID, kind.Holds)
			}
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(have), "\r\n", "\n") != page {
		t.Errorf("%s is stale (%v); run: go test ./model/report -update", path, err)
	}
}
