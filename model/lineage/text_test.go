package lineage

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"evoscope/model/pattern"
)

// shelf is a Store in memory.
type shelf map[string]Record

func (s shelf) Load(f *Fact) (*Record, error) {
	if record, ok := s[f.ID]; ok {
		return &record, nil
	}
	return nil, errors.New("gone")
}

func (shelf) Artifacts(_, folder string) []Artifact { return []Artifact{{Name: "file", Text: folder}} }

func (s shelf) facts(source *Source, descriptions ...string) (facts []Fact) {
	for _, description := range descriptions {
		f := fact(source, description)
		record := s[f.ID]
		f.HasCode, f.HasResponse = f.HasCode || record.Code != "", record.Response != ""
		if record.Code != "" && f.Code == 0 {
			f.Code = DigestOf(record.Code)
		}
		if parent := newRun().parentCodeIn(&record); parent.From != NotRecorded {
			f.ParentCode = DigestOf(parent.Text)
		}
		facts = append(facts, f)
	}
	return facts
}

func (s shelf) run(descriptions ...string) *Run {
	r := newRun()
	r.Add(s.facts(&Source{Origin: FromTrace, Store: s}, descriptions...))
	r.Settle()
	return r
}

func edit(search, replace string) string {
	return "<<<<<<< SEARCH\n" + search + "\n=======\n" + replace + "\n>>>>>>> REPLACE\n"
}

func quoting(code string) string {
	return "# Current Program\n```python\n" + code + "\n```\n\n# Task\nImprove it."
}

func family() *Run {
	return shelf{
		"b":    {Exchange: Exchange{Prompt: quoting("one\ntwo"), Response: edit("two", "2") + edit("absent", "x")}, ArtifactFolder: "stderr"},
		"c":    {Exchange: Exchange{Response: edit("one", "1\nnew")}},
		"copy": {Exchange: Exchange{Changes: "copied"}},
		"d":    {Exchange: Exchange{Response: "```python\nfresh\n```"}},
		"fork": {Exchange: Exchange{Response: edit("one", "1")}, Code: "other\n2"},
		"mute": {},
		"e":    {Code: "one\nlast"},
	}.run("b<a t:1 g:1", "c<b t:2", "copy<c t:3 migrant", "d<copy t:4", "fork<b t:5", "mute<b t:6", "e<mute t:7", "lost<b t:8 code:x")
}

func TestCodeAndVerdicts(t *testing.T) {
	r := family()
	for _, c := range []struct {
		id, text string
		from     Provenance
		verdict  string
	}{
		{"a", "one\ntwo", Quoted, ""},
		{"b", "one\n2", Replayed, "1 of 2 edits applied"},
		{"c", "1\nnew\n2", Replayed, "1 of 1 edit applied"},
		{"copy", "1\nnew\n2", Replayed, ""},
		{"d", "fresh", Replayed, "full rewrite"},
		{"fork", "other\n2", Recorded, "1 edit, not checked against the code"},
		{"mute", "", NotRecorded, ""},
	} {
		change := r.Change(r.Program(c.id))
		equal(t, c.id, change.Code, Code{Text: c.text, From: c.from})
		equal(t, c.id, change.Verdict(), c.verdict)
	}
	lost := r.Change(r.Program("lost"))
	equal(t, "a lost record says so", lost.Code.Err != nil && lost.Err != nil, true)
	equal(t, "a migrant's changes", r.Texts(r.Program("copy")).Changes, "")
}

func TestReplayIsNotKeptPastAChange(t *testing.T) {
	r := family()
	r.Code(r.Program("c"))
	truth := shelf{"b": {Code: "one\nrecorded"}}
	r.Add(truth.facts(&Source{Origin: FromState, Store: truth}, "b<a t:1"))
	r.Settle()
	equal(t, "code", r.Code(r.Program("c")).Text, "1\nnew\nrecorded")
}

// countingShelf counts the attempts to load the record of the program p0.
type countingShelf struct {
	shelf
	attempts int
}

func (s *countingShelf) Load(f *Fact) (*Record, error) {
	if f.ID == "p0" {
		s.attempts++
	}
	return s.shelf.Load(f)
}

func TestChainBelowAnUnreadableRecordIsClimbedOnce(t *testing.T) {
	const depth = 200
	store := &countingShelf{shelf: shelf{"p0": {Code: "x"}}}
	descriptions := []string{"p0 t:0"}
	for i := 1; i <= depth; i++ {
		store.shelf[fmt.Sprint("p", i)] = Record{Exchange: Exchange{Response: edit("x", "x")}}
		descriptions = append(descriptions, fmt.Sprintf("p%d<p%d t:%d", i, i-1, i))
	}
	r := newRun()
	r.Add(store.facts(&Source{Origin: FromTrace, Store: store}, descriptions...))
	r.Settle()
	seed := store.shelf["p0"]
	delete(store.shelf, "p0")
	for _, p := range r.All.Programs {
		if r.Code(p).Err == nil {
			t.Fatalf("%s has no error", p.ID)
		}
	}
	if store.attempts > depth/10 {
		t.Errorf("the record was tried %d times", store.attempts)
	}

	store.shelf["p0"] = seed
	r.texts.failedAt = r.texts.failedAt.Add(-2 * retryAfter)
	equal(t, "the code, once the record is back", r.Code(r.All.Programs[depth]).Text, "x")
}

func TestBlame(t *testing.T) {
	blame := func(r *Run, name string) string {
		lines, err := r.Blame(t.Context(), r.Program(name).Ancestry())
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, line := range lines {
			names = append(names, line.ID+map[bool]string{true: "?"}[line.OrEarlier])
		}
		return strings.Join(names, " ")
	}
	r := family()
	equal(t, "through a migrant", blame(r, "copy"), "c c b")
	equal(t, "across a gap", blame(r, "e"), "a e?")
	equal(t, "without code", blame(r, "mute"), "")
	fragment := shelf{"b": {Exchange: Exchange{Prompt: quoting("one\ntwo"), Response: edit("two", "2")}}}
	equal(t, "under a stub that is no seed", blame(fragment.run("b<a t:1 g:7"), "b"), "a? b")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := r.Blame(ctx, r.Program("c").Ancestry())
	equal(t, "cancelled", err, context.Canceled)
}

func TestSearch(t *testing.T) {
	r := family()
	query, _ := pattern.Compile("two|stderr|new", false)
	for name, want := range map[string]string{"b": "prompt response artifacts ", "c": "code response ", "copy": ""} {
		hits, _ := r.Search(Try{Program: r.Program(name)}, query, pattern.InAll)
		got := ""
		for _, hit := range hits {
			got += hit.Part + " "
		}
		equal(t, name, got, want)
	}
}

func TestTextLoadsWhileTheRunChanges(t *testing.T) {
	const length = 60
	records := shelf{"p0": {Code: "0"}}
	for i := 1; i < length; i++ {
		records[fmt.Sprint("p", i)] = Record{Exchange: Exchange{Response: edit(fmt.Sprint(i-1), fmt.Sprint(i))}, Size: cacheBudget / 8}
	}
	r, source := records.run("p0 t:0"), &Source{Origin: FromTrace, Store: records}
	var readers sync.WaitGroup
	for i := 1; i < length; i++ {
		line := fmt.Sprintf("p%d<p%d t:%d", i, i-1, i)
		r.Add(records.facts(source, line))
		if r.tell(logged, line); i%5 == 0 {
			r.Forget(logged)
			r.Settle()
		}
		path := r.Program(fmt.Sprint("p", i)).Ancestry()
		readers.Go(func() {
			lines, _ := r.Blame(t.Context(), path)
			equal(t, "lines", len(lines), 1)
			equal(t, "code", r.Change(path[i]).Code.Text, fmt.Sprint(i))
		})
	}
	readers.Wait()
}
