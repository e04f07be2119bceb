// Package keymap is the one table of keys. It drives dispatch, the footer, the
// help screen and the manual's page of keys.
package keymap

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
)

type section struct {
	scope Scope
	rows  []row
}

type row struct {
	action           Action
	keys, hint, help string
}

// Binding ties keys to an action in one scope. Its Help().Desc says what it does.
type Binding struct {
	key.Binding
	Action Action
	// Hint is its word in the footer, or "" if it is not shown there.
	Hint string
}

// Map is the table as a user has it.
type Map struct{ bindings map[Scope][]Binding }

// Default returns the table with the usual keys.
func Default() *Map {
	m := &Map{bindings: map[Scope][]Binding{}}
	for _, s := range table {
		for _, r := range s.rows {
			m.bindings[s.scope] = append(m.bindings[s.scope], Binding{bind(strings.Fields(r.keys), r.help), r.action, r.hint})
		}
	}
	return m
}

func bind(keys []string, help string) key.Binding {
	label := strings.Join(keys, " ")
	if label == "1 2 3 4 5 6 7 8 9" {
		label = "1-9"
	}
	return key.NewBinding(key.WithKeys(keys...), key.WithHelp(label, help))
}

// Scopes returns all scopes, in the order of the manual.
func Scopes() []Scope {
	scopes := make([]Scope, len(table))
	for i, s := range table {
		scopes[i] = s.scope
	}
	return scopes
}

// Bindings returns those of one scope.
func (m *Map) Bindings(scope Scope) []Binding { return m.bindings[scope] }

// Lookup returns what a key does in a scope.
func (m *Map) Lookup(scope Scope, pressed string) (Action, bool) {
	for _, b := range m.bindings[scope] {
		if slices.Contains(b.Keys(), pressed) {
			return b.Action, true
		}
	}
	return "", false
}

// Keys returns the keys of an action, which are the same in every scope.
func (m *Map) Keys(action Action) []string {
	for _, s := range table {
		if i := slices.IndexFunc(m.bindings[s.scope], func(b Binding) bool { return b.Action == action }); i >= 0 {
			return m.bindings[s.scope][i].Keys()
		}
	}
	return nil
}

// Key returns the first key of an action, for messages.
func (m *Map) Key(action Action) string {
	if keys := m.Keys(action); len(keys) > 0 {
		return keys[0]
	}
	return "(no key)"
}

var keyName = regexp.MustCompile(`^(alt\+)?([^\s\p{C}]|(ctrl\+)?(shift\+)?(up|down|left|right|home|end|pgup|pgdown)|` +
	`ctrl\+[a-hj-ln-z@\\\]^_]|space|enter|esc|tab|shift\+tab|backspace|delete|insert|f[1-9]|f1\d|f20)$`)

// Rebind gives an action other keys, wherever it applies. Check for clashes afterwards.
func (m *Map) Rebind(action Action, keys []string) error {
	if m.Keys(action) == nil {
		return fmt.Errorf("there is no action %q; the help screen names them", action)
	}
	if len(keys) == 0 {
		return fmt.Errorf("%s needs a key", action)
	}
	if i := slices.IndexFunc(keys, func(k string) bool { return !keyName.MatchString(k) }); i >= 0 {
		return fmt.Errorf("%q is not a key: give a character, or a name such as space, enter, f2, ctrl+n or alt+x", keys[i])
	}
	for _, bindings := range m.bindings {
		for i, b := range bindings {
			if b.Action == action {
				bindings[i].Binding = bind(keys, b.Help().Desc)
			}
		}
	}
	return nil
}

// together lists the scopes that are active at once and must not share a key.
var together = [][]Scope{
	{Programs, Tree, Lists, Inspector, Reading}, {Programs, Axes, Inspector, Reading}, {Text, Inspector, Reading},
	{Programs, Grid}, {Programs, Scatter}, {Curves, Axes, Comparing}, {Curves, Axes, Log}, {ToRollouts}, {Records, Reading}, {Console}, {Runs, Comparing},
	{Programs, Events, Lists}, {Programs, Spending}, {Attempts, Lists, Inspector, Reading},
	{Rollouts, Groups, Lists, Inspector, Reading}, {Rollouts, Prompts, Lists, Inspector, Reading}, {Rollouts, Habits, Lists, Inspector, Reading},
}

// Clash reports a key of this action that does something else in the same place.
func (m *Map) Clash(action Action) error {
	for _, scopes := range together {
		var active []Binding
		for _, scope := range append([]Scope{Everywhere, Moving}, scopes...) {
			active = append(active, m.bindings[scope]...)
		}
		if !slices.ContainsFunc(active, func(b Binding) bool { return b.Action == action }) {
			continue
		}
		for _, other := range active {
			for _, k := range m.Keys(action) {
				if other.Action != action && slices.Contains(other.Keys(), k) {
					return fmt.Errorf("%q is also the key for %s; give that another key too", k, other.Action)
				}
			}
		}
	}
	return nil
}

// Has reports whether a key does anything anywhere.
func (m *Map) Has(pressed string) bool {
	return slices.ContainsFunc(table, func(s section) bool {
		_, bound := m.Lookup(s.scope, pressed)
		return bound
	})
}

// foremost are the actions that a footer too narrow for all should keep, in order.
var foremost = []Action{NextStart, Open, Best, Next, LargestGain, ShowPrompt, Compare, PreviousTab, NextTab, Filter}

// Priority orders the footer: lower comes first.
func (b Binding) Priority() int {
	if i := slices.Index(foremost, b.Action); i >= 0 {
		return i
	}
	return len(foremost)
}
