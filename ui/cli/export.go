package cli

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"evoscope/model/export"
	"evoscope/ui/internal/text"
)

var (
	exportKinds   = []export.What{export.Records, export.Programs, export.Transitions, export.Trajectories, export.Chat}
	exportFormats = []export.Format{export.JSONL, export.CSV, export.Parquet}
	exportLayouts = []export.Layout{export.RLlib, export.D4RL}
)

// exportRequest is the export command's arguments.
type exportRequest struct {
	export.Options
	paths                  []string
	output                 string
	force, skipBad         bool
	minGain                float64
	program, pathTo, where string
}

func (a *app) exportCommand() *cobra.Command {
	var r exportRequest
	cmd := &cobra.Command{
		Use:   "export WHAT PATH...",
		Short: "Write runs as JSONL, CSV or Parquet, for analysis or training",
		Long: `Write runs as JSONL, CSV or Parquet. WHAT says what a row is:

  records        a step of a metric log, with its writes merged
  programs       a program or attempt, with its code and metrics
  transitions    a parent and its child, with the prompt, response and reward
  trajectories   a path from a root to a leaf, with its transitions
  chat           a transition that has a prompt, as messages

Filters choose programs, and all that are given must hold. A trajectory ends at
each chosen program that has no chosen descendant, and keeps every step on the way.`,
		Example: `  evoscope export transitions openevolve_output --new-best -o gains.jsonl
  evoscope export chat openevolve_output --min-gain 0.01 -o chat.parquet
  evoscope export transitions openevolve_output --best-path --layout rllib
  evoscope export records multirun/ -o sweep.csv`,
		Args: needs(2, -1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return exportNames(exportKinds), cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveDefault
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			r.What, r.paths = export.What(args[0]), args[1:]
			if err := r.settle(cmd.Flags().Changed); err != nil {
				return err
			}
			err := a.export(cmd.Context(), r)
			if errors.As(err, new(export.UnreadableError)) && !r.skipBad {
				return fmt.Errorf("%w; --skip-bad exports the rest", err)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&r.Format), "format", "", "the `FORMAT`: jsonl, csv or parquet (default: by the extension of -o, else jsonl)")
	flags.StringVarP(&r.output, "output", "o", "", "write to `FILE`, not to standard output")
	flags.BoolVar(&r.force, "force", false, "replace FILE if it exists")
	flags.BoolVar(&r.skipBad, "skip-bad", false, "warn of damaged or unfinished records, and export the rest")
	flags.StringVar((*string)(&r.Layout), "layout", "", "give transitions the flat columns of a `LIBRARY`: rllib or d4rl")
	flags.Float64Var(&r.minGain, "min-gain", 0, "only programs that gain at least `X` over their parent")
	flags.BoolVar(&r.Filter.NewBest, "new-best", false, "only programs that beat the best before them")
	flags.BoolVar(&r.Filter.BestPath, "best-path", false, "only the best program of each start, and its ancestors")
	flags.StringVar(&r.program, "program", "", "only this `PROGRAM`")
	flags.StringVar(&r.pathTo, "path-to", "", "only this `PROGRAM` and its ancestors")
	flags.StringVar(&r.where, "where", "", "only programs for which `EXPR` holds, such as 'score>0.8 island=2';\nfor AlphaApollo: "+strings.Join(exportFindings, ", "))
	complete(cmd, "format", exportNames(exportFormats)...)
	complete(cmd, "layout", exportNames(exportLayouts)...)
	return cmd
}

func exportNames[T ~string](values []T) []string {
	names := make([]string, len(values))
	for i, value := range values {
		names[i] = string(value)
	}
	return names
}

func exportChoice[T ~string](name string, value T, values []T) error {
	if slices.Contains(values, value) {
		return nil
	}
	return usagef("%s cannot be %q; choose from: %s", name, value, strings.Join(exportNames(values), ", "))
}

// settle fills in the defaults and refuses what makes no sense, before anything is read.
func (r *exportRequest) settle(given func(flag string) bool) error {
	if err := exportChoice("WHAT", r.What, exportKinds); err != nil {
		return err
	}
	for _, flag := range [][2]string{{"output", r.output}, {"program", r.program}, {"path-to", r.pathTo}} {
		if given(flag[0]) && flag[1] == "" {
			return usagef("--%s cannot be empty", flag[0])
		}
	}
	for _, flag := range []string{"min-gain", "new-best", "best-path", "program", "path-to", "where"} {
		if given(flag) && r.What == export.Records {
			return usagef("--%s chooses programs, and records have none", flag)
		}
	}
	if given("min-gain") {
		r.Filter.MinGain = &r.minGain
	}
	extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(r.output), "."))
	if !given("format") {
		if r.Format = export.Format(extension); !slices.Contains(exportFormats, r.Format) {
			r.Format = export.JSONL
		}
	}
	switch {
	case !given("format") && slices.Contains([]string{"gz", "zst", "bz2", "xz", "zip"}, extension):
		return usagef("export does not write .%s files; pipe its output into a compressor", extension)
	case math.IsNaN(r.minGain) || math.IsInf(r.minGain, 0):
		return usagef("--min-gain needs a finite number")
	case r.program != "" && r.pathTo != "":
		return usagef("give --program or --path-to, not both")
	case given("layout") && r.What != export.Transitions:
		return usagef("--layout is for transitions, not %s", r.What)
	case given("layout"):
		if err := exportChoice("--layout", r.Layout, exportLayouts); err != nil {
			return err
		}
	}
	return exportChoice("--format", r.Format, exportFormats)
}

func (a *app) export(ctx context.Context, r exportRequest) error {
	if r.toStdout() && r.Format == export.Parquet && isTerminal(a.stdout) {
		return errParquetOnTerminal
	}
	l, err := a.load(ctx, r.paths...)
	if err != nil {
		return err
	}
	sources, err := a.exportSources(l, r)
	if err != nil {
		return err
	}
	damaged, err := a.exportWarnings(l, sources, r.skipBad)
	if err != nil {
		return err
	}
	out, err := a.openExport(ctx, l, r)
	if err != nil {
		return err
	}
	defer out.discard()
	bar := a.newProgress("exporting")
	if !out.terminal {
		r.Progress = bar.set
	} else if r.Clean = text.Clean; r.Format == export.Parquet {
		return errParquetOnTerminal
	}
	if r.skipBad {
		r.Skip = a.exportSkipper(bar)
	}
	report, err := export.Write(ctx, out, sources, r.Options)
	if err == nil {
		err = out.commit()
	}
	if bar.clear(); err != nil {
		return out.explain(err)
	}
	a.reportExport(r, report, damaged)
	return nil
}

var errParquetOnTerminal = usagef("Parquet is not for a terminal; give -o FILE, or redirect the output")

func (r *exportRequest) toStdout() bool { return r.output == "" || r.output == "-" }
