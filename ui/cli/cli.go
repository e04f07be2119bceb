// Package cli is the command line: it opens the screen, and has the commands that need none.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"evoscope/ingest"
	"evoscope/model"
	"evoscope/model/pattern"
	"evoscope/model/report"
	"evoscope/ui/internal/text"
	"evoscope/ui/internal/theme"
)

// Exit statuses.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

func init() { cobra.EnableCommandSorting = false }

// usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// errQuiet fails a command that has said all there is to say.
var errQuiet = errors.New("failed")

// app is the state of one invocation.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	out            *bufio.Writer // stdout, buffered

	selection model.Selection
	limits    report.Limits
	wait      bool
	poll      time.Duration
	rollouts  []string
	sought    *pattern.Pattern // by the search command
	noFollow  bool
	ascii     bool
	theme     string

	began   bool // the arguments were accepted, so an error is no longer one of usage
	cleanup []func()
	// allTexts has a summary read every prompt and response.
	allTexts bool
}

// Main runs a command line, without the program's name, and returns the exit status.
func Main(version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, stop := untilSignalled()
	defer stop()
	return run(ctx, version, args, stdin, stdout, stderr)
}

func run(ctx context.Context, version string, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, out: bufio.NewWriterSize(stdout, 64<<10)}
	defer func() {
		for _, undo := range a.cleanup {
			defer undo()
		}
	}()
	root := a.rootCommand(version)
	root.SetArgs(append([]string{}, args...))
	root.SetOut(a.out)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if flushErr := a.out.Flush(); err == nil && flushErr != nil {
		a.began, err = true, flushErr
	}
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errQuiet) || errors.Is(err, syscall.EPIPE):
		return exitFailed
	case ctx.Err() != nil:
		a.say("interrupted")
		return exitFailed
	case errors.As(err, &usageError{}):
		a.say(err.Error())
		return exitUsage
	case !a.began:
		a.say(fmt.Sprintf("%v\nSee '%s --help'.", err, command.CommandPath()))
		return exitUsage
	}
	a.say(err.Error())
	return exitFailed
}

// say writes a message to standard error.
func (a *app) say(message string) { fmt.Fprintln(a.stderr, "evoscope: "+text.CleanLines(message)) }

func versionOf(stamped string) string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

func (a *app) rootCommand(version string) *cobra.Command {
	root := &cobra.Command{
		Use:   "evoscope [PATH...]",
		Short: "Explore evolution and RL experiments in the terminal",
		Long: `Explore evolution and RL experiments in the terminal, live as they are written.

PATH is a run's folder, one of its files, or a folder of many runs. The default is
the current folder, and - is standard input.
It reads ` + ingest.Readable() + `.
On the screen, ? lists common tasks and their keys.
Without a terminal, the summary is printed.`,
		Example: `  evoscope demo                          try it on a simulated run
  evoscope out/                          follow a run and browse its lineage
  evoscope multirun/                     compare the runs of a sweep
  evoscope summary out/                  is it still gaining, and what does it cost?
  evoscope watch out/ --exec COMMAND     be told when it stalls, crashes or ends
  evoscope report out/ -o report.html    write a page to send to someone
  ssh host tail -n +1 -f run.jsonl | evoscope -
  evoscope show out best --part prompt
  evoscope export transitions out --new-best -o gains.jsonl`,
		Version:       versionOf(version),
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			a.began = true
			a.selection.Ranking.Maximize = a.selection.Maximize
			if a.poll < 0 || a.limits.Stall < 0 || !(a.limits.Budget >= 0) {
				return usagef("--poll, --stall and --budget cannot be negative")
			}
			return nil
		},
		SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, paths []string) error {
			err := a.explore(cmd.Context(), paths, "")
			if len(paths) > 0 && err != nil {
				if _, missing := os.Stat(paths[0]); missing != nil && len(cmd.SuggestionsFor(paths[0])) > 0 && paths[0] != "-" {
					return fmt.Errorf("%w; did you mean 'evoscope %s'?", err, cmd.SuggestionsFor(paths[0])[0])
				}
			}
			return err
		},
	}
	root.SetVersionTemplate("evoscope {{.Version}}\n")
	flags := root.PersistentFlags()
	flags.Var((*startFlag)(&a.selection.Start), "start", "which start, where a folder was begun afresh more than once (default: the latest active)")
	flags.StringVar(&a.selection.Ranking.Metric, "score", "", "rank programs, or the runs of a sweep, by this `METRIC`")
	flags.BoolVar(&a.selection.Ranking.Minimize, "minimize", false, "a lower score is better")
	flags.BoolVar(&a.selection.Maximize, "maximize", false, "a higher score is better, whatever a log's metric is called")
	root.MarkFlagsMutuallyExclusive("minimize", "maximize")
	flags.Var((*rankFlag)(&a.selection.RankBy), "rank", "rank logs by tail (the mean of their last tenth), last, best or common (the value at a point that all reached)")
	flags.StringVar(&a.selection.StepKey, "step-key", "", "the `KEY` that holds a flat log's step")
	flags.StringArrayVar(&a.rollouts, "rollouts", nil, "a `DIR` of rollouts that do not lie in their run's folder")
	flags.DurationVar(&a.limits.Stall, "stall", 0, "the silence that counts as a stall, such as 10m (default: at least 5m, or 15m while its process lives)")
	flags.Float64Var(&a.limits.Budget, "budget", 0, "warn when a run's recorded cost exceeds so many `DOLLARS`")
	flags.BoolVar(&a.wait, "wait", false, "wait for a PATH that does not exist yet")
	flags.DurationVar(&a.poll, "poll", 0, "how often to look for changes without file events (default 1s)")
	flags.BoolVar(&a.noFollow, "no-follow", false, "read once, and do not follow changes")
	flags.BoolVar(&a.ascii, "ascii", theme.LocaleLacksUnicode(), "draw with ASCII characters only")
	flags.StringVar(&a.theme, "theme", "", "the colours: auto, dark, light or none (default auto)")
	complete(root, "theme", "auto", "dark", "light", "none")
	complete(root, "start", "all")
	complete(root, "rank", rankNames...)
	root.AddCommand(a.demoCommand(), a.summaryCommand(), a.watchCommand(), a.lineageCommand(), a.showCommand(), a.searchCommand(),
		a.ideasCommand(), a.briefCommand(), a.promptsCommand(),
		a.plotCommand(), a.reportCommand(), a.exportCommand(), a.checkCommand(), a.completionCommand())
	a.addSweepFlags(root)
	listOnlyFlagsThatApply(root)
	return root
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that does not exist, which the completion test would show.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

// needs checks the number of arguments, and names those that are missing. most is -1 for any number.
func needs(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments: evoscope %s", cmd.Use)
		case most >= 0 && len(args) > most:
			return fmt.Errorf("too many arguments: evoscope %s", cmd.Use)
		}
		return nil
	}
}

func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "completion SHELL",
		Short:     "Print a completion script for bash, zsh, fish or powershell",
		Example:   "  source <(evoscope completion bash)",
		Args:      cobra.MatchAll(needs(1, 1), cobra.OnlyValidArgs),
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(a.out, true)
			case "zsh":
				return root.GenZshCompletion(a.out)
			case "fish":
				return root.GenFishCompletion(a.out, true)
			default:
				return root.GenPowerShellCompletionWithDesc(a.out)
			}
		},
	}
}

// startFlag is --start, as in model.Selection.
type startFlag int

func (f *startFlag) Type() string { return "N|all" }

func (f *startFlag) String() string {
	switch {
	case *f == model.AllStarts:
		return "all"
	case *f > 0:
		return strconv.Itoa(int(*f))
	}
	return ""
}

func (f *startFlag) Set(value string) error {
	if value == "all" {
		*f = model.AllStarts
		return nil
	}
	number, err := strconv.Atoi(value)
	if err != nil || number < 1 {
		return errors.New("give a number from 1, or all")
	}
	*f = startFlag(number)
	return nil
}
