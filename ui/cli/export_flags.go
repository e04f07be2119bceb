package cli

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"evoscope/model/export"
)

// exportFlagUses gives the kinds of row for each flag that does not suit all.
var exportFlagUses = []struct {
	flag  string
	kinds []export.What
}{
	{"layout", []export.What{export.Transitions}},
	{"include-roots", []export.What{export.Chat}},
	{"pair-by", []export.What{export.Pairs}},
	{"failure-reward", []export.What{export.Transitions, export.Trajectories, export.Chat, export.Pairs}},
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
	for _, use := range exportFlagUses {
		if given(use.flag) && !slices.Contains(use.kinds, r.What) {
			return usagef("--%s is for %s, not %s", use.flag, strings.Join(exportNames(use.kinds), ", "), r.What)
		}
	}
	return cmp.Or(r.settleFilters(given), r.settleRewards(given), r.settleFormat(given))
}

func (r *exportRequest) settleFilters(given func(flag string) bool) error {
	for _, flag := range []string{"min-gain", "new-best", "best-path", "program", "path-to", "where"} {
		if given(flag) && r.What == export.Records {
			return usagef("--%s chooses programs, and records have none", flag)
		}
	}
	if r.program != "" && r.pathTo != "" {
		return usagef("give --program or --path-to, not both")
	}
	if given("min-gain") {
		r.Filter.MinGain = &r.minGain
	}
	return exportFinite("--min-gain", r.minGain)
}

func (r *exportRequest) settleRewards(given func(flag string) bool) error {
	if given("failure-reward") {
		r.FailureReward = &r.failureReward
	}
	return cmp.Or(exportFinite("--failure-reward", r.failureReward), exportChoice("--pair-by", r.PairBy, exportPairings))
}

func exportFinite(flag string, number float64) error {
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return usagef("%s needs a finite number", flag)
	}
	return nil
}

func (r *exportRequest) settleFormat(given func(flag string) bool) error {
	if !given("format") {
		switch extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(r.output), ".")); {
		case slices.Contains([]string{"gz", "zst", "bz2", "xz", "zip"}, extension):
			return usagef("export does not write .%s files; pipe its output into a compressor", extension)
		case extension == "h5":
			r.Format = export.HDF5
		case slices.Contains(exportFormats, export.Format(extension)):
			r.Format = export.Format(extension)
		default:
			r.Format = export.JSONL
		}
	}
	if given("layout") {
		if err := exportChoice("--layout", r.Layout, exportLayouts); err != nil {
			return err
		}
	}
	switch {
	case r.Format != export.HDF5:
	case r.What != export.Transitions:
		return usagef("HDF5 holds transitions in the d4rl layout, not %s; export transitions, or choose Parquet", r.What)
	case r.Layout == export.RLlib:
		return usagef("RLlib does not open HDF5; choose Parquet, or --layout d4rl")
	default:
		r.Layout = export.D4RL
	}
	return exportChoice("--format", r.Format, exportFormats)
}
