package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evoscope/model"
	"evoscope/model/diff"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
	"evoscope/model/rounds"
	"evoscope/model/secret"
	"evoscope/ui/internal/words"
)

var showParts = []string{"code", "diff", "system", "prompt", "response", "artifacts", "record"}

func (a *app) showCommand() *cobra.Command {
	var part, against, component string
	cmd := &cobra.Command{
		Use:   "show PATH PROGRAM",
		Short: "Print a program's code, diff, prompt or response",
		Long: `Print one text of a program. Into a pipe it is the exact bytes, and a diff is one that patch accepts.

PROGRAM is best, seed, @N for an iteration, or an id or its first letters. For AlphaApollo it
is an attempt (p3-t0-b1-r2): code is its solution, and artifacts are the verifiers' reports.
For rollouts it is a sample (s12-7, s12-best, val-s10-g3-worst), and the default part is its response.`,
		Example: `  evoscope show out best > best.py
  evoscope show out @40 --part prompt
  evoscope show out best --part diff --against seed
  evoscope show out @40 --part prompt --against @12`,
		Args: needs(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if part != "" && !slices.Contains(showParts, part) {
				return usagef("--part %s: choose from %s", part, strings.Join(showParts, ", "))
			}
			run, err := a.loadWithText(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			if run.Rollouts != nil {
				return a.show(rolloutFinder(run.Rollouts), "response", part, args[1], against)
			}
			if run.Study != nil {
				return a.show(attemptFinder(run.Study), "response", part, args[1], against)
			}
			if component != "" && part != "" && part != "code" && part != "diff" {
				return usagef("--component goes with --part code or diff")
			}
			find, err := a.programFinder(run, component)
			if err != nil {
				return err
			}
			return a.show(find, "code", part, args[1], against)
		},
	}
	cmd.Flags().StringVar(&part, "part", "", "the `PART` to print: "+strings.Join(showParts, ", ")+" (default code)")
	cmd.Flags().StringVar(&against, "against", "", "print the part's diff from this `PROGRAM`; a diff is otherwise from the parent")
	cmd.Flags().StringVar(&component, "component", "", "print only the component of this `NAME`, where programs have named parts")
	complete(cmd, "part", showParts...)
	complete(cmd, "against", "best", "seed")
	return cmd
}

// shown is a program or an attempt, as far as show cares.
type shown struct {
	id, parent string
	text       func(part string) (string, error)
	// components are the named parts of its code, unless the user chose one.
	components []lineage.Component
}

// show prints a part, or its diff. main is the part that "diff" and no part at all stand for.
func (a *app) show(find func(name string) (shown, error), main, part, name, against string) error {
	target, err := find(name)
	if err != nil {
		return err
	}
	if part == "diff" {
		if against = cmp.Or(against, target.parent); against == "" {
			return fmt.Errorf("%s has no known parent; name a program to compare it with, by --against", target.id)
		}
	}
	if part == "diff" || part == "" {
		part = main
	}
	after, err := target.text(part)
	if err != nil || against == "" {
		a.printText(after)
		return err
	}
	base, err := find(against)
	if err != nil {
		return err
	}
	before, err := base.text(part)
	if err != nil {
		return err
	}
	if before == after {
		a.say(fmt.Sprintf("%s and %s have the same %s", base.id, target.id, part))
	}
	if part == "code" && len(target.components) > 1 {
		a.printText(lineage.ComponentPatch(base.components, target.components))
		return nil
	}
	a.printText(diff.Unified("a/"+part, "b/"+part, before, after))
	return nil
}

func (a *app) programFinder(run *model.Run, component string) (func(string) (shown, error), error) {
	start, err := a.startOf(run, false)
	return func(name string) (shown, error) {
		p, err := findProgram(start, name)
		if err != nil {
			if proposal, found, err := findProposal(run, start, name); found {
				return proposal, err
			}
			return shown{}, err
		}
		s := shown{id: p.ID, text: func(part string) (string, error) { return a.programText(run, p, part) }}
		components := run.Lineage.Texts(p).Components
		if component == "" {
			s.components = components
		} else {
			s.text = func(string) (string, error) { return componentText(p, components, component) }
		}
		if p.Parent != nil {
			s.parent = p.Parent.ID
		}
		return s, nil
	}, err
}

func (a *app) programText(run *model.Run, p *lineage.Program, part string) (content string, err error) {
	if part == "code" {
		code := run.Lineage.Code(p)
		if content, err = code.Text, code.Err; code.From > lineage.Recorded {
			a.say("the code of " + p.Label() + " was not recorded; this is rebuilt from prompts and responses")
		}
	} else {
		t := run.Lineage.Texts(p)
		content, err = map[string]string{"system": t.System, "prompt": t.Prompt, "response": t.Response, "artifacts": t.ArtifactText()}[part], t.Err
		if part == "record" && err == nil {
			return recordOf(run.Lineage, p, t.Raw), nil
		}
	}
	if content == "" {
		return "", errors.New(p.Label() + ": " + words.StandingOf(run, p).Missing(part, err))
	}
	return content, nil
}

// recordOf returns the record as written or, for a program that has none, what is known of it.
func recordOf(run *lineage.Run, p *lineage.Program, raw jsontree.Value) string {
	if raw.Kind == jsontree.Null {
		parent := jsontree.Value{Key: "parent_id"}
		if p.Parent != nil {
			parent.Kind, parent.Text = jsontree.String, p.Parent.ID
		}
		raw = jsontree.Value{Kind: jsontree.Object, Items: []jsontree.Value{
			{Kind: jsontree.String, Key: "id", Text: p.ID}, parent, run.Evaluation(p).Value().Named("metrics"),
		}}
	}
	return string(secret.Masked(raw).AppendIndentedJSON(nil)) + "\n"
}

func attemptFinder(study *rounds.Study) func(string) (shown, error) {
	return func(name string) (shown, error) {
		attempt, err := findAttempt(study, name)
		if err != nil {
			return shown{}, err
		}
		s := shown{id: attempt.ID(), text: func(part string) (string, error) { return attemptText(attempt, part) }}
		if attempt.Parent != nil {
			s.parent = attempt.Parent.ID()
		}
		return s, nil
	}
}

func attemptText(attempt *rounds.Attempt, part string) (string, error) {
	t, err := attempt.Transcript()
	if err != nil {
		return "", err
	}
	if part == "record" {
		return string(t.Raw.AppendIndentedJSON(nil)) + "\n", nil
	}
	content := map[string]string{
		"code": t.Solution(), "system": attempt.Branch.SystemPrompt(), "prompt": t.Prompt(), "response": t.Response(), "artifacts": t.Reports(),
	}[part]
	if content == "" {
		missing := map[string]string{"code": "solution", "system": "system prompt", "artifacts": "verifier reports"}[part]
		return "", fmt.Errorf("%s has no %s", attempt.ID(), cmp.Or(missing, part))
	}
	return content, nil
}
