package report

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the manual's page of alerts")

func TestManualListsTheAlerts(t *testing.T) {
	const path = "../../docs/alerts.md"
	have, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(have), "-->\n")
	page := written + "-->\n"
	for _, topic := range []Topic{AnyRun, Training, Evolving, Happenings} {
		page += fmt.Sprintf("\n## %s\n\n| Id | When |\n|---|---|\n", topic)
		for _, kind := range Kinds {
			if kind.Topic == topic {
				page += fmt.Sprintf("| `%s` | %s |\n", kind.ID, kind.Holds)
			}
		}
	}
	if *update {
		err = os.WriteFile(path, []byte(page), 0o644)
	}
	if err != nil || !*update && string(have) != page {
		t.Errorf("%s is stale (%v); run: go test ./model/report -update", path, err)
	}
}
