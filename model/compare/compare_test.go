package compare

import (
	"slices"
	"strings"
	"testing"

	"evoscope/model"
	"evoscope/model/curves"
	"evoscope/model/jsontree"
)

// run makes a metric log from a path, a name and settings such as "lr=1 seed=0".
func run(path, name, settings string) *model.Run {
	config := jsontree.Value{Kind: jsontree.Object, Key: "config"}
	for setting := range strings.FieldsSeq(settings) {
		key, value, _ := strings.Cut(setting, "=")
		config.Items = append(config.Items, jsontree.Value{Kind: jsontree.String, Key: key, Text: value})
	}
	header := jsontree.Value{Kind: jsontree.Object, Items: []jsontree.Value{{Kind: jsontree.String, Key: "name", Text: name}, config}}
	return &model.Run{Key: model.Key{Path: path, Kind: "metrics"}, Log: &curves.Log{Header: header}}
}

func describeGroups(groups []Group) (out []string) {
	for _, g := range groups {
		out = append(out, g.Label+" "+strings.Repeat("*", len(g.Runs)))
	}
	return out
}

func TestASweep(t *testing.T) {
	runs := []*model.Run{
		run("a", "ppo", "opt.lr=1 seed=0 output_dir=a envs=4"), run("b", "ppo", "opt.lr=1 seed=1 output_dir=b envs=4"),
		run("c", "ppo", "opt.lr=2 seed=0 output_dir=c envs=4"), run("d", "ppo", "opt.lr=2 seed=1 output_dir=d envs=4"),
	}
	table := New(runs)
	if got := table.Differences(runs); !slices.Equal(got, []string{"opt.lr", "seed"}) || table.FullName(runs[2]) != "ppo lr=2 seed=0" {
		t.Errorf("they differ in %q, and one is %q", got, table.FullName(runs[2]))
	}
	for by, want := range map[string][]string{
		BySeed: {"lr=1 **", "lr=2 **"}, "seed": {"seed=0 **", "seed=1 **"},
		Apart: {"lr=1 seed=0 *", "lr=1 seed=1 *", "lr=2 seed=0 *", "lr=2 seed=1 *"},
	} {
		if got := describeGroups(table.Groups(runs, by)); !slices.Equal(got, want) {
			t.Errorf("by %q: got %q, want %q", by, got, want)
		}
	}
}

func TestRunsWithoutSettingsAreToldApartByPathAndNeverAveraged(t *testing.T) {
	runs := []*model.Run{run("out/small/log.jsonl", "log", ""), run("out/large/log.jsonl", "log", ""), run("es.jsonl", "es", "pop=3")}
	if got, want := describeGroups(New(runs).Groups(runs, BySeed)), []string{"log small *", "log large *", "es *"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEqualSettingsAreAveragedOnlyWithOtherSeedsOrNumberedNames(t *testing.T) {
	runs := []*model.Run{
		run("a", "base1", "lr=1 seed=0"), run("b", "base2", "lr=1 seed=0"), run("c", "fixed", "lr=1 seed=0"),
		run("d", "red", "lr=2 seed=0"), run("e", "blue", "lr=2 seed=1"),
	}
	var sizes []int
	for _, group := range New(runs).Groups(runs, BySeed) {
		sizes = append(sizes, len(group.Runs))
	}
	if want := []int{2, 1, 2}; !slices.Equal(sizes, want) {
		t.Errorf("got groups of %v, want %v", sizes, want)
	}
}

func TestASettingThatOneRunLacks(t *testing.T) {
	runs := []*model.Run{run("a", "x", "n=1"), run("b", "x", "n=1 clip=2")}
	if table := New(runs); table.Label(runs[0]) != "clip=(unset)" || table.Label(runs[1]) != "clip=2" {
		t.Errorf("got %q and %q", table.Label(runs[0]), table.Label(runs[1]))
	}
}
