package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "rewrite the manual's page of commands")

func TestHelpListsOnlyTheFlagsThatApply(t *testing.T) {
	var out strings.Builder
	run(t.Context(), "", []string{"check", "--help"}, nil, &out, &out)
	if !strings.Contains(out.String(), "--step-key") || strings.Contains(out.String(), "--budget") {
		t.Errorf("got:\n%s", &out)
	}
	if status := run(t.Context(), "", []string{"check", "../../testdata/sweep", "--budget", "1"}, nil, &out, &out); status != exitDone {
		t.Errorf("a flag that does not apply gave status %d", status)
	}
	new(app).rootCommand("").PersistentFlags().VisitAll(func(f *pflag.Flag) {
		if sharedFlags[f.Name] == nil {
			t.Errorf("no command lists --%s", f.Name)
		}
	})
}

// flagList describes the flags that are not yet explained, and only names the others.
func flagList(flags *pflag.FlagSet, explained map[string]bool) string {
	var list strings.Builder
	var again []string
	flags.VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		if explained[usage] {
			again = append(again, "`--"+f.Name+"`")
			return
		}
		explained[usage] = true
		fmt.Fprintf(&list, "- `%s`: %s\n", strings.TrimSpace("--"+f.Name+" "+value), usage)
	})
	if again != nil {
		fmt.Fprintf(&list, "- as above: %s\n", strings.Join(again, ", "))
	}
	return list.String()
}

func TestManualListsTheCommands(t *testing.T) {
	const path = "../../docs/commands.md"
	have, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(have), "-->\n")
	root, explained := new(app).rootCommand(""), map[string]bool{}
	page := written + "-->\n\n## Any command\n\n" + flagList(root.PersistentFlags(), explained)
	for _, cmd := range root.Commands() {
		page += fmt.Sprintf("\n## `%s`\n\n%s.\n", cmd.Use, cmd.Short)
		if flags := flagList(cmd.LocalNonPersistentFlags(), explained); flags != "" {
			page += "\n" + flags
		}
	}
	if *update {
		err = os.WriteFile(path, []byte(page), 0o644)
	}
	if err != nil || !*update && string(have) != page {
		t.Errorf("%s is stale (%v); run: go test ./ui/cli -run Manual -update", path, err)
	}
}
