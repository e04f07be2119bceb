package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"evoscope/model/format"
	"evoscope/ui/internal/text"
)

func (a *app) checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "check PATH...",
		Short:   "List every problem in the files, as FILE:LINE: message",
		Example: "  evoscope check out",
		Args:    needs(1, -1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			l, err := a.load(cmd.Context(), paths...)
			if err != nil {
				return err
			}
			count := 0
			for _, w := range l.allWarnings() {
				w.Line = max(w.Line, 1) // editors expect one
				fmt.Fprintln(a.out, text.Clean(w.String()))
				count += 1 + w.More
			}
			if err := a.out.Flush(); err != nil {
				return err
			}
			a.saySkipped(l.Skipped(), len(l.Skipped()))
			if count > 0 {
				return fmt.Errorf("%s in %s", format.Plural(count, "problem"), format.Plural(len(l.Runs), "run"))
			}
			a.say("no problems in " + format.Plural(len(l.Runs), "run"))
			return nil
		},
	}
}
