package keymap

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md")

func TestDefaultKeysAreValidAndDoNotClash(t *testing.T) {
	m := Default()
	for _, scope := range Scopes() {
		if scope != Everywhere && scope != Moving && !slices.ContainsFunc(together, func(s []Scope) bool { return slices.Contains(s, scope) }) {
			t.Errorf("scope %q is never checked for clashes", scope)
		}
		for _, b := range m.Bindings(scope) {
			if !slices.Equal(b.Keys(), m.Keys(b.Action)) {
				t.Errorf("%s has keys %v in %q and %v elsewhere", b.Action, b.Keys(), scope, m.Keys(b.Action))
			}
			if err := Default().Rebind(b.Action, b.Keys()); err != nil {
				t.Error(err)
			}
			if err := m.Clash(b.Action); err != nil {
				t.Errorf("%s: %v", b.Action, err)
			}
		}
	}
}

func TestRebindAppliesInEveryScope(t *testing.T) {
	m := Default()
	if err := m.Rebind(Next, []string{"ctrl+n"}); err != nil {
		t.Fatal(err)
	}
	for _, scope := range []Scope{Programs, Text, Records} {
		if action, _ := m.Lookup(scope, "ctrl+n"); action != Next {
			t.Errorf("ctrl+n in %q does %q", scope, action)
		}
		if action, ok := m.Lookup(scope, "n"); ok {
			t.Errorf("n in %q still does %q", scope, action)
		}
	}
	if action, _ := Default().Lookup(Programs, "n"); action != Next {
		t.Error("rebinding changed the default table")
	}
}

func TestMistakesAreRefused(t *testing.T) {
	m := Default()
	for action, keys := range map[Action][]string{"fly": {"f"}, Best: {"control-b"}, Mark: {}} {
		if m.Rebind(action, keys) == nil {
			t.Errorf("%s = %q was accepted", action, keys)
		}
	}
	if err := m.Rebind(Best, []string{"p"}); err != nil {
		t.Fatal(err)
	}
	if err := m.Clash(Best); err == nil || !strings.Contains(err.Error(), "parent") {
		t.Errorf("clash with parent: got %v", err)
	}
}

func TestManualListsTheKeys(t *testing.T) {
	const path = "../docs/keys.md"
	var page strings.Builder
	page.WriteString("# Keys\n\n`?` shows these on the screen. The action is the name to use in the [settings file](guide.md#settings).\n" +
		"The mouse clicks, scrolls and, over a chart, zooms; hold shift to select text.\n\n" +
		"<!-- Generated from the key table: go test ./keymap -update -->\n")
	for _, scope := range Scopes() {
		fmt.Fprintf(&page, "\n## %s\n\n| Keys | What they do | Action |\n|---|---|---|\n", scope)
		for _, b := range Default().Bindings(scope) {
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", strings.ReplaceAll(b.Help().Key, " ", "` `"), b.Help().Desc, b.Action)
		}
	}
	if *update {
		if err := os.WriteFile(path, []byte(page.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, err := os.ReadFile(path); err != nil || strings.ReplaceAll(string(have), "\r\n", "\n") != page.String() {
		t.Errorf("%s is stale (%v); run: go test ./keymap -update", path, err)
	}
}
