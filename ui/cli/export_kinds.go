package cli

import (
	"fmt"
	"slices"
	"strings"

	"evoscope/model"
	"evoscope/model/export"
)

// exportWhats lists the words that WHAT may be.
func exportWhats() []export.What {
	return exportWhatsThat(func(export.Kind) bool { return true })
}

func exportWhatsThat(holds func(export.Kind) bool) (whats []export.What) {
	for _, kind := range export.Kinds {
		if holds(kind) && !slices.Contains(whats, kind.What) {
			whats = append(whats, kind.What)
		}
	}
	return whats
}

func exportKindsOf(what export.What) []export.Kind {
	return slices.DeleteFunc(slices.Clone(export.Kinds), func(kind export.Kind) bool { return kind.What != what })
}

func exportKindsHelp() string {
	var help strings.Builder
	for _, what := range exportWhats() {
		fmt.Fprintf(&help, "  %-14s %s\n", what, exportKindsOf(what)[0].Row)
	}
	return help.String()
}

// checkFlags refuses a flag that is for other kinds than these, which share a What.
func (r *exportRequest) checkFlags(kinds ...export.Kind) error {
	for _, other := range export.Kinds {
		for _, flag := range other.Flags {
			takes := func(kind export.Kind) bool { return slices.Contains(kind.Flags, flag) }
			switch {
			case !r.given(flag) || slices.ContainsFunc(kinds, takes):
			case slices.ContainsFunc(exportKindsOf(r.What), takes):
				return usagef("--%s is not for the %s of %s", flag, r.What, kinds[0].Needs)
			default:
				return usagef("--%s is for %s, not %s", flag, strings.Join(exportNames(exportWhatsThat(takes)), ", "), r.What)
			}
		}
	}
	return nil
}

// nothingFits says what the export needs, and which others the runs that were found would give.
func (r *exportRequest) nothingFits(found []*model.Run) error {
	var needs []string
	for _, kind := range exportKindsOf(r.What) {
		needs = append(needs, kind.Needs)
	}
	advice := "name one"
	if others := exportWhatsThat(func(kind export.Kind) bool { return slices.ContainsFunc(found, kind.Fits) }); len(others) > 0 {
		advice += fmt.Sprintf(", or try 'evoscope export %s'", others[0])
	}
	return usagef("export %s needs %s; %s. Found in %s:%s",
		r.What, strings.Join(needs, " or "), advice, strings.Join(r.paths, ", "), exportRunList(found))
}
