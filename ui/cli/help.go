package cli

import (
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// sharedFlags names the commands that each shared flag applies to, besides the screen.
// Every command accepts them all, so that a script can pass one set to any.
var sharedFlags = map[string][]string{
	"start":     {"summary", "watch", "lineage", "show", "search", "ideas", "brief", "plot", "report", "export"},
	"score":     {"summary", "watch", "lineage", "show", "search", "ideas", "brief", "plot", "report", "export"},
	"minimize":  {"summary", "watch", "lineage", "show", "search", "ideas", "brief", "plot", "report", "export"},
	"maximize":  {"summary", "watch", "plot", "report", "export"},
	"rank":      {"summary", "plot", "report", "export"},
	"rollouts":  {"summary", "watch", "show", "search", "prompts", "plot", "report", "export", "check"},
	"step-key":  {"summary", "watch", "plot", "report", "export", "check"},
	"stall":     {"summary", "watch", "report"},
	"budget":    {"summary", "watch", "report"},
	"wait":      {"watch"},
	"poll":      {"watch"},
	"no-follow": {"watch"},
	"ascii":     {"demo", "summary", "lineage", "plot"},
	"theme":     {"demo", "summary", "lineage", "plot"},
}

// listOnlyFlagsThatApply keeps the other shared flags out of a command's help.
func listOnlyFlagsThatApply(root *cobra.Command) {
	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.InheritedFlags().VisitAll(func(flag *pflag.Flag) {
			flag.Hidden = !slices.Contains(sharedFlags[flag.Name], cmd.Name())
		})
		help(cmd, args)
	})
}
