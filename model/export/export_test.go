package export_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"evoscope/ingest/sim"
	"evoscope/model/export"
	"evoscope/model/lineage"
)

// family is a checkpoint in which m and n are migrants and x crashed:
//
//	s ─ a ─ m ─ b      gone ─ o
//	  │   └ x
//	  └ c ─ n
func family(t *testing.T) (dir string, sources []export.Source) {
	dir = t.TempDir()
	for i, p := range []struct {
		id, parent, metrics string
		generation          int
	}{
		{"s", `null`, `"combined_score": 0.25`, 0}, {"a", `"s"`, `"combined_score": 0.5`, 1}, {"m", `"a"`, `"combined_score": 0.5`, 1},
		{"b", `"m"`, `"combined_score": 1.0`, 2}, {"x", `"a"`, `"error": 0.0`, 2}, {"c", `"s"`, `"combined_score": 0.375`, 1},
		{"n", `"c"`, `"combined_score": 0.375`, 1}, {"o", `"gone"`, `"combined_score": 0.125`, 7},
	} {
		prompts := `null`
		if strings.Contains("abx", p.id) {
			prompts = `{"diff_user": {"system": "be brief", "user": "improve", "responses": ["made ` + p.id + `"]}}`
		}
		writeFile(t, filepath.Join(dir, "checkpoints/checkpoint_9/programs", p.id+".json"), fmt.Sprintf(
			`{"id": %q, "parent_id": %s, "code": "code %[1]s", "metrics": {%[3]s}, "generation": %d, "iteration_found": %d, "timestamp": %d, "metadata": {"migrant": %t}, "prompts": %s}`,
			p.id, p.parent, p.metrics, p.generation, i, 1000+i, p.id == "m" || p.id == "n", prompts))
	}
	return dir, load(t, dir)
}

func show[T any](p *T) string {
	if p == nil {
		return "null"
	}
	return fmt.Sprint(*p)
}

func paths(t *testing.T, jsonl string) (found []string) {
	for _, row := range decode[trajectory](t, jsonl) {
		path := row.Root
		for _, step := range row.Steps {
			path += " " + step.Metadata.Child
		}
		if !row.Complete {
			path = "… " + path
		}
		found = append(found, path)
	}
	return found
}

func TestTransitions(t *testing.T) {
	_, sources := family(t)
	out, report := write(t, sources, export.Options{What: export.Transitions})
	var got []string
	for _, row := range decode[transition](t, out) {
		got = append(got, strings.Join([]string{
			row.Metadata.Parent, row.Metadata.Child, show(row.Reward), show(row.OverBest), show(row.State.Source), show(row.Next.Code), show(row.Action.Response),
		}, "|"))
	}
	equal(t, "rows", got, []string{
		"s|a|0.25|0.25|recorded|code a|made a", "m|b|0.5|0.5|recorded|code b|made b", "a|x|null|null|recorded|code x|made x",
		"s|c|0.125|-0.625|recorded|code c|null", "gone|o|null|-0.875|null|code o|null",
	})
	want := export.Report{Rows: 5, NoResponse: 2}
	want.LeftOut[export.Migrant], want.LeftOut[export.Seed], want.LeftOut[export.Orphan] = 2, 1, 1
	want.NullRewards.Failed = 1
	want.NullRewards.NoParentScore = 1
	equal(t, "report", report, want)
}

func TestRebuiltCodeSaysSo(t *testing.T) {
	dir := t.TempDir()
	if _, err := sim.Workload("trace", dir, 20); err != nil {
		t.Fatal(err)
	}
	out, report := write(t, load(t, dir), export.Options{What: export.Transitions})
	equal(t, "rows", report.Rows, 20)
	for _, row := range decode[transition](t, out) {
		equal(t, "sources", show(row.State.Source)+" "+show(row.Next.Source), "rebuilt rebuilt")
	}
}

func TestFiltersChooseRowsAndEnds(t *testing.T) {
	_, sources := family(t)
	gain := 0.125
	for name, c := range map[string]struct {
		filter   export.Filter
		programs string
		paths    []string
	}{
		"none":      {export.Filter{}, "s a m b x c n gone o", []string{"s a b", "s a x", "s c", "… gone o"}},
		"best path": {export.Filter{BestPath: true}, "s a m b", []string{"s a b"}},
		"new best":  {export.Filter{NewBest: true}, "a b", []string{"s a b"}},
		"min gain":  {export.Filter{MinGain: &gain}, "a b c", []string{"s a b", "s c"}},
		"together":  {export.Filter{MinGain: &gain, BestPath: true}, "a b", []string{"s a b"}},
	} {
		out, _ := write(t, sources, export.Options{What: export.Programs, Filter: c.filter})
		var ids []string
		for _, row := range decode[struct{ ID string }](t, out) {
			ids = append(ids, row.ID)
		}
		equal(t, name, strings.Join(ids, " "), c.programs)
		out, _ = write(t, sources, export.Options{What: export.Trajectories, Filter: c.filter})
		equal(t, name, paths(t, out), c.paths)
	}
}

func TestLayoutsAndChat(t *testing.T) {
	_, sources := family(t)
	sources[0].Programs = []lineage.Filter{func(p *lineage.Program) bool { return p.ID == "x" || p.ID == "c" }}
	out, _ := write(t, sources, export.Options{What: export.Transitions, Layout: export.RLlib, Format: export.CSV})
	equal(t, "rllib", out, `eps_id,t,obs,actions,rewards,new_obs,terminateds,obs_source,new_obs_source,truncateds,child_id,weight
0,0,code s,made a,0.25,code a,false,recorded,recorded,false,a,1.0
0,1,code a,made x,,code x,true,recorded,recorded,false,x,1.0
1,0,code s,,0.125,code c,true,recorded,recorded,true,c,1.0
`)
	out, _ = write(t, sources, export.Options{What: export.Transitions, Layout: export.D4RL, Format: export.CSV})
	equal(t, "d4rl", strings.Split(out, "\n")[:2], []string{
		"observations,actions,rewards,next_observations,terminals,observations_source,next_observations_source,timeouts,child_id,weight",
		"code s,made a,0.25,code a,false,recorded,recorded,false,a,1.0",
	})
	out, report := write(t, sources, export.Options{What: export.Chat})
	messages, _, _ := strings.Cut(out, `,"reward_over_best"`)
	equal(t, "chat", messages, `{"messages":[{"role":"system","content":"be brief"},{"role":"user","content":"improve"},{"role":"assistant","content":"made x"}],"reward":null`)
	equal(t, "without a prompt", report.LeftOut[export.NoPrompt], 1)
}

func TestProgramChangedOnDisk(t *testing.T) {
	dir, sources := family(t)
	damage(t, filepath.Join(dir, "checkpoints/checkpoint_9/programs/x.json"), "{", "?")
	for _, what := range []export.What{export.Programs, export.Transitions, export.Trajectories, export.Chat} {
		o := export.Options{What: what, Format: export.JSONL}
		if _, err := export.Write(t.Context(), io.Discard, sources, o); !errors.As(err, new(export.UnreadableError)) || !strings.Contains(err.Error(), "x.json") {
			t.Errorf("%s: got %v, want the file's name", what, err)
		}
		o.Skip = func(error) {}
		out, report := write(t, sources, o)
		if equal(t, string(what), report.LeftOut[export.Unreadable], 1); what == export.Trajectories {
			equal(t, "paths", paths(t, out), []string{"s a b", "s c", "… gone o"})
		}
	}
}

func TestAttemptsAreRewardedForCorrectness(t *testing.T) {
	sources := load(t, "../../testdata/alphaapollo")
	out, _ := write(t, sources, export.Options{What: export.Transitions})
	fixed := 0
	for _, row := range decode[transition](t, out) {
		a := sources[0].Run.Study.Find(row.Metadata.Child)[0]
		want, best := 0.0, 0.0
		if a.Fixed() {
			want, fixed = 1, fixed+1
		} else if a.Lost() {
			want = -1
		}
		for earlier := a.Parent; earlier != nil; earlier = earlier.Parent {
			if earlier.Correct {
				best = 1
			}
		}
		equal(t, a.ID(), [2]float64{*row.Reward, *row.OverBest}, [2]float64{want, *row.Next.Score - best})
		equal(t, a.ID(), show(row.Metadata.Verdict), a.Verdict.String())
	}
	if fixed == 0 || strings.Contains(out, "sk-fake") {
		t.Errorf("%d attempts were fixed, or the API key shows", fixed)
	}
}

func everyKind() []export.Options {
	return []export.Options{
		{What: export.Programs}, {What: export.Transitions}, {What: export.Trajectories}, {What: export.Chat},
		{What: export.Chat, IncludeRoots: true}, {What: export.Pairs}, {What: export.Pairs, PairBy: export.ByParent},
		{What: export.Transitions, Layout: export.RLlib}, {What: export.Transitions, Layout: export.D4RL},
	}
}

func TestEveryFormatIsRepeatableAndAddsUp(t *testing.T) {
	runs := []string{"../../testdata/openevolve", "../../testdata/alphaapollo"}
	first, second := load(t, runs...), load(t, runs...)
	total := len(first[0].Run.Study.Attempts()) + len(first[1].Run.Lineage.All.Programs)
	for _, o := range everyKind() {
		for _, o.Format = range formats {
			name, share := fmt.Sprint(o.What, " ", o.Layout, " ", o.Format), 0.0
			o.Progress = func(done float64) { share = done }
			out, report := write(t, first, o)
			if again, _ := write(t, second, o); again != out {
				t.Errorf("%s differs from one export to the next", name)
			}
			kept := report.Rows
			if report.Trajectories > 0 || o.What == export.Pairs {
				kept = report.Distinct
			}
			equal(t, name+" accounts", kept+leftOut(report), total)
			equal(t, name+" progress", share, 1)
			equal(t, name+" rows", countRows(t, o.Format, out), report.Rows)
		}
	}
}

func countRows(t *testing.T, format export.Format, out string) int {
	switch format {
	case export.CSV:
		rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
		equal(t, "CSV error", err, nil)
		return len(rows) - 1
	case export.Parquet:
		return len(readParquet[struct {
			Run *string `parquet:"run"`
		}](t, out))
	}
	return len(decode[struct{ Run string }](t, out))
}

func readParquet[T any](t *testing.T, content string) []T {
	t.Helper()
	rows, err := parquet.Read[T](strings.NewReader(content), int64(len(content)))
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestFormatsAgree(t *testing.T) {
	sources := load(t, "../../testdata/openevolve")
	jsonl, _ := write(t, sources, export.Options{What: export.Transitions})
	typed, _ := write(t, sources, export.Options{What: export.Transitions, Format: export.Parquet})
	equal(t, "transitions", readParquet[transition](t, typed), decode[transition](t, jsonl))

	jsonl, _ = write(t, sources, export.Options{What: export.Trajectories})
	table, _ := write(t, sources, export.Options{What: export.Trajectories, Format: export.CSV})
	typed, _ = write(t, sources, export.Options{What: export.Trajectories, Format: export.Parquet})
	cells, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	nested := readParquet[struct {
		Steps []transition `parquet:"steps,list,optional" parquet-element:",optional"`
	}](t, typed)
	for i, row := range decode[trajectory](t, jsonl) {
		equal(t, "CSV steps", decode[[]transition](t, cells[i+1][5])[0], row.Steps)
		equal(t, "Parquet steps", nested[i].Steps, row.Steps)
	}
}

func TestNoRowsStillHaveASchema(t *testing.T) {
	_, sources := family(t)
	gain := 9.0
	for _, o := range everyKind() {
		for _, o.Format = range formats {
			o.Filter.MinGain = &gain
			out, _ := write(t, sources, o)
			equal(t, string(o.What), countRows(t, o.Format, out), 0)
		}
	}
}

var errFull = errors.New("full")

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestFailingWriterAndCancellation(t *testing.T) {
	programs, logs := load(t, "../../testdata/openevolve"), load(t, "../../testdata/sweep")
	for _, o := range append(everyKind(), export.Options{What: export.Records}) {
		sources := programs
		if o.What == export.Records {
			sources = logs
		}
		for _, o.Format = range formats {
			if _, err := export.Write(t.Context(), fullDisk{}, sources, o); !errors.Is(err, errFull) {
				t.Errorf("%s as %s to a full disk: %v", o.What, o.Format, err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			o.Progress = func(float64) { cancel() }
			if _, err := export.Write(ctx, io.Discard, sources, o); !errors.Is(err, context.Canceled) {
				t.Errorf("%s as %s, interrupted: %v", o.What, o.Format, err)
			}
			cancel()
		}
	}
}
