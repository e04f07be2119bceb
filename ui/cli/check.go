package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"evoscope/ui/internal/format"
	"evoscope/ui/internal/text"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check PATH...",
		Short:   "List every problem in the files, as FILE:LINE: message",
		Example: "  evoscope check openevolve_output",
		Args:    needs(1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			l, err := a.load(cmd.Context(), paths...)
			if err != nil {
				return err
			}
			warnings, count := l.Warnings(), 0
			for _, run := range l.Runs {
				warnings = append(warnings, run.Warnings()...)
			}
			for _, w := range warnings {
				w.Line = max(w.Line, 1) // editors expect one
				fmt.Fprintln(a.out, text.Clean(w.String()))
				count += 1 + w.More
			}
			if err := a.out.Flush(); err != nil {
				return err
			}
			if count > 0 {
				return fmt.Errorf("%s in %s", format.Plural(count, "problem"), format.Plural(len(l.Runs), "run"))
			}
			a.say("no problems in " + format.Plural(len(l.Runs), "run"))
			return nil
		},
	}
}
