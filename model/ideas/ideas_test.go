package ideas

import (
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"evoscope/model/lineage"
)

const seedCode = "LIMIT = 8\n\ndef plan(jobs):\n    order = list(jobs)\n    place(order, tries=3, gap=1)\n    return order\n"

// grower makes a run of edits to a scheduler. It is the Store of their texts.
type grower struct {
	run     *lineage.Run
	records map[string]*lineage.Record
	loads   atomic.Int64
	source  *lineage.Source
}

var score = &lineage.Field{Name: "score"}

func newGrower() *grower { return newGrowerOf(seedCode) }

func newGrowerOf(seed string) *grower {
	g := &grower{run: lineage.NewRunWith(lineage.Rules{Score: "score"}), records: map[string]*lineage.Record{}}
	g.source = &lineage.Source{Origin: lineage.FromState, Store: g}
	g.add("", seed, "", 1)
	return g
}

func (g *grower) Load(f *lineage.Fact) (*lineage.Record, error) {
	g.loads.Add(1)
	return g.records[f.ID], nil
}

// add returns the new program's id, which is its iteration. A score of 0 is a failure. Odd iterations are on island 1.
func (g *grower) add(parent, code, response string, value float64) string {
	n := len(g.records)
	id := strconv.Itoa(n)
	g.records[id] = &lineage.Record{Code: code, Exchange: lineage.Exchange{Response: response}, Size: 1 << 22}
	fact := lineage.Fact{
		ID: id, Parent: parent, Source: g.source, Time: float64(n + 1), Iteration: int32(n), Island: int32(n % 2),
		Code: lineage.DigestOf(code), HasCode: true, Metrics: lineage.Metrics{{Field: score, Number: value}},
		Detail: &lineage.Detail{Cost: lineage.Cost{Dollars: 0.25, Priced: true}},
	}
	if value == 0 {
		fact.Detail.Failure = fmt.Sprintf("timed out after %d s", 100+n)
	}
	g.run.Add([]lineage.Fact{fact})
	g.run.Settle()
	return id
}

// insert adds a line to the end of the parent's function.
func (g *grower) insert(parent, line, response string, value float64) string {
	return g.add(parent, strings.Replace(g.records[parent].Code, "    return", "    "+line+"\n    return", 1), response, value)
}

func (g *grower) ledger(t *testing.T, filter string) Ledger {
	passes, err := g.run.ParseFilter(filter)
	if err != nil {
		t.Fatal(err)
	}
	return new(Finder).Plan(g.run.Current())(t.Context()).Ledger(passes)
}

func expect(t *testing.T, ledger Ledger, want string) {
	t.Helper()
	var entries []string
	for _, e := range ledger.Entries {
		entries = append(entries, fmt.Sprintf("%s ×%d", e.Name, len(e.Tries)))
	}
	if got := fmt.Sprintf("%s; %d ungrouped", strings.Join(entries, ", "), ledger.Ungrouped); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestTriesAreGroupedHoweverTheyAreWorded(t *testing.T) {
	const manner = "Fairness matters to impatient customers. "
	g := newGrower()
	g.insert("0", "order = tabu_search(order)", manner+"A tabu search leaves a rut.", 0)
	g.insert("0", "tabu = set(order)", manner+"Keep a tabu list.", 0)
	g.insert("0", "order = tabuSearch(order, 5)", manner+"Run Tabu Search.", 0.5)
	g.insert("0", "order = three_opt(order)", manner+"Apply 3-opt.", 2)
	g.insert("0", "order = three_opt(order, 2)", manner+"Two rounds of 3-opt.", 3)
	g.insert("0", "order.reverse()", manner, 0.5)
	g.insert("0", "order = order[1:]", manner, 0.5)
	g.insert("0", "# a tabu search might help", manner+"A tabu search might help.", 1)
	ledger := g.ledger(t, "")
	expect(t, ledger, "tabu search ×3, 3-opt ×2; 3 ungrouped")

	tabu, opt := ledger.Entries[0], ledger.Entries[1]
	if tabu.Failed != 2 || tabu.FailedByCause != 2 || tabu.Improved != 0 || tabu.Dollars != 0.75 || tabu.InBest != Absent || tabu.Best.ID != "3" {
		t.Errorf("tabu search: %+v", tabu)
	}
	if opt.Improved != 2 || opt.NewBests != 2 || opt.Gain != 2 || opt.First != 4 || opt.Last != 5 || opt.InBest != Present {
		t.Errorf("3-opt: %+v", opt)
	}
	expect(t, g.ledger(t, "island=1"), "tabu search ×2, 3-opt ×1; 1 ungrouped")
}

func TestACommonWordDoesNotSwallowASharperIdea(t *testing.T) {
	g := newGrower()
	for i := range 6 {
		g.insert("0", fmt.Sprintf("order = by_deadline(order, %d)", i), "Sort by deadline.", 0.5)
	}
	for range 2 {
		g.insert("0", "import ortools\n    order = ortools.run(order, deadline)", "Let ortools meet each deadline.", 0.5)
	}
	expect(t, g.ledger(t, ""), "deadline ×6, ortools ×2; 0 ungrouped")
}

func TestASmallEditThatRecursIsAnIdea(t *testing.T) {
	for name, edit := range map[string]struct {
		line, response string // the line has a number that differs in each try
		tries          int
		want           string
	}{
		"a name is a whole phrase":      {"order = order[%d:]  # a setup\u2011time compensation", "", 3, "setup-time compensation ×3"},
		"a method is named by its noun": {"swap_budget = %d\n    swap(order, swap_budget)  # then adjacent swaps", "", 3, "adjacent swaps ×3"},
		"what it is for is its idea":    {"order = order[%d:]  # trim for load balancing", "", 3, "load balancing ×3"},
		"a building block is enough":    {"heappush(order, %d)", "", 2, "priority queue ×2"},
		"a lone function is a call":     {"order = np.argpartition(order, %d)", "Use argpartition.", 4, "argpartition() ×4"},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGrower()
			for i := range edit.tries {
				g.insert("0", fmt.Sprintf(edit.line, i), edit.response, 0.5)
			}
			expect(t, g.ledger(t, ""), edit.want+"; 0 ungrouped")
		})
	}
}

func TestATechniqueIsOneIdeaInAllItsSpellings(t *testing.T) {
	g := newGrower()
	for _, line := range []string{"order = basinhopping(order)", "order = BasinHopper(order)  # Basin-hopping", "basin_hop(order)"} {
		g.insert("0", line, "", 0.5)
	}
	expect(t, g.ledger(t, ""), "basin hopping ×3; 0 ungrouped")
}

func TestWhatIsNoIdeaStaysUngrouped(t *testing.T) {
	for name, edit := range map[string]struct{ line, response string }{
		"a helper":                       {"order = reply(order)", ""},
		"a function of a standard kind":  {"from math import gcd\n    step = gcd(*order)", ""},
		"two words that happen to meet":  {"order = order[1:]  # stay in the range observed", ""},
		"a word with a technique's stem": {"vector = list(order)", "Hold a vector."},
		"what is avoided":                {"order = order[1:]  # drop one to avoid backtracking", ""},
		"an unused import":               {"import ortools", "Try ortools."},
		"a review of the parent":         {"order = order[1:]", "The current program is a beam search. Drop a job."},
		"a small part of a large edit":   {strings.Repeat("order += [0]\n    ", 40) + "order.sort(key=by_regret)", ""},
		"what a step is for":             {"order.pop()  # first\n    order = order[1:]  # trim for load balancing", ""},
		"a remark in brackets":           {"order = order[1:]  # trim the head (load balancing)", ""},
		"a comment's subject and verb":   {"order = order[1:]  # rewards decay", ""},
		"a comment on a few of many":     {"# load balancing\n    order.pop()\n    # the rest\n" + strings.Repeat("    order += [0]\n", 40), ""},
		"a building block of a rewrite":  {"import heapq\n" + strings.Repeat("    heapq.heappush(order, 0)\n", 40), ""},
		"one word of a comment":          {"order = order[1:]  # more damping", "More damping."},
		"an acronym in small letters":    {"arc = order[0]", ""},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGrower()
			for i := range 4 {
				g.insert("0", fmt.Sprintf("order += [%d]\n    %s", i, edit.line), edit.response, 0.5)
			}
			expect(t, g.ledger(t, ""), "; 4 ungrouped")
		})
	}
}

func TestAnAbbreviationIsSpelledOutOnlyIfATryDoesSo(t *testing.T) {
	g := newGrower()
	for i := range 3 {
		g.insert("0", fmt.Sprintf("order = order[%d:]  # ask the CMS", i), "", 0.5)
	}
	expect(t, g.ledger(t, ""), "CMS ×3; 0 ungrouped")
	g.insert("0", "order = count_min_sketch(order)", "", 0.5)
	expect(t, g.ledger(t, ""), "count-min sketch ×4; 0 ungrouped")
}

func TestWordsOfACommentDoNotTellThatTheBestLacksAnIdea(t *testing.T) {
	g := newGrower()
	for i := range 3 {
		g.insert("0", fmt.Sprintf("order = order[%d:]  # a local search", i), "", 0.5)
	}
	g.insert("0", "order = order[1:]", "", 2)
	if e := g.ledger(t, "").Entries[0]; e.Name != "local search" || e.InBest != Untold {
		t.Errorf("%s: %v", e.Name, e.InBest)
	}
}

func TestThePhrasesThatHeadAPromptAreItsIdeas(t *testing.T) {
	const prompt = "Sort the letters that reach the office by their urgency."
	g := newGrowerOf(prompt)
	for i := range 4 {
		g.add("0", fmt.Sprintf("%s\nObservations:\n- Overdue invoices: put these in tray %d, for Adam. Adam knows.", prompt, i), "", 0.5)
	}
	expect(t, g.ledger(t, ""), "overdue invoices ×4; 0 ungrouped")
}

func TestTalkThatWasTakenForAProgramTriesNothing(t *testing.T) {
	g := newGrower()
	for i := range 4 {
		g.add("0", fmt.Sprintf("I will use a tabu search (depth = %d).", i), "", 0)
	}
	g.add("0", "I will use a beam search: beam_search(order).\n<<<<<<< SEARCH\n"+seedCode, "Use a beam search.", 0)
	expect(t, g.ledger(t, ""), "; 5 ungrouped")
}

func TestANewCommentOnOldCodeIsNoIdea(t *testing.T) {
	g := newGrower()
	for i := range 4 {
		added := strings.Repeat(fmt.Sprintf("order += [%d]\n    ", i), 30)
		g.add("0", strings.Replace(seedCode, "return", added+"# A beam search.\n    return", 1), "", 0.5)
	}
	expect(t, g.ledger(t, ""), "; 4 ungrouped")
}

func TestARewriteJoinsTheTechniqueThatItAnnounces(t *testing.T) {
	g := newGrower()
	for i := range 2 {
		g.insert("0", fmt.Sprintf("order = tabu(heapq.merge(heappush(order, %d), heappush(order)))", i), "Escape the rut with a tabu search.", 0.5)
	}
	expect(t, g.ledger(t, ""), "tabu search ×2; 0 ungrouped")
}

func TestARewriteIsWhatItsHeadlineSaysFirst(t *testing.T) {
	g := newGrower()
	for i := range 2 {
		body := strings.Repeat(fmt.Sprintf("order = bloom_filter(order, %d)  # ask the Bloom filter\n    ", i), 30)
		g.add("0", "# A beam search with a Bloom filter.\n"+strings.Replace(seedCode, "return", body+"return", 1), "", 0.5)
	}
	expect(t, g.ledger(t, ""), "beam search ×2; 0 ungrouped")
}

func TestACommentSpeaksForTheLoopUnderIt(t *testing.T) {
	g := newGrower()
	for i := range 3 {
		steps := strings.Repeat("        # another step\n        order += [0]\n", 30)
		g.insert("0", fmt.Sprintf("order += [%d]\n    # Tabu search\n    for _ in jobs:\n%s", i, steps), "", 0.5)
	}
	expect(t, g.ledger(t, ""), "tabu search ×3; 0 ungrouped")
}

func TestAnOptionIsNamedWithWhatItChooses(t *testing.T) {
	g := newGrower()
	for i := range 4 {
		g.add("0", fmt.Sprintf("%s\ndef make_kernel(kind):\n    if kind == \"cubic\":\n        return %d\n", seedCode, i), "A cubic kernel.", 0.5)
	}
	expect(t, g.ledger(t, ""), "cubic kernel ×4; 0 ungrouped")
}

func TestNewWordsForWhatTheParentHasAreNoIdea(t *testing.T) {
	const kernel = "\ndef make_kernel(%s):\n    if %[1]s == \"gaussian\":\n        return 1\n"
	g := newGrower()
	renamed := g.add("0", seedCode+fmt.Sprintf(kernel, "k"), "", 0.5)
	relabelled := g.insert("0", "order = shells(order)", "", 0.5)
	for i := range 4 {
		g.add(renamed, seedCode+fmt.Sprintf(kernel, fmt.Sprint("kind", i)), "", 0.5)
		g.insert(relabelled, fmt.Sprintf("order = order[%d:]  # shell packing", i), "", 0.5)
	}
	expect(t, g.ledger(t, ""), "; 10 ungrouped")
}

func TestTriesThatChangeNothingAreCounted(t *testing.T) {
	g := newGrower()
	g.add("0", seedCode, "Use a beam search.", 1)
	g.insert("0", "order.reverse()", "", 1)
	if ledger := g.ledger(t, ""); ledger.Ungrouped != 2 || ledger.Unchanged != 1 {
		t.Errorf("%+v", ledger)
	}
}

func TestAFactThatAPromptRepeatsIsNoIdea(t *testing.T) {
	const prompt = "Answer the question from what you know of the world."
	g := newGrowerOf(prompt)
	for i := range 4 {
		fact := fmt.Sprintf("The Spanish Armada sailed with %d ships, and the Spanish Armada was lost.", i)
		g.add("0", prompt+"\n### An incorrect answer\n"+fact, "", 0.5)
	}
	expect(t, g.ledger(t, ""), "negative examples ×4; 0 ungrouped")
}

func TestSynonymsAreOneIdeaUnderTheCommonerName(t *testing.T) {
	g := newGrower()
	for _, call := range []string{"local_search", "hill_climb", "hill_climbing"} {
		g.insert("0", "order = "+call+"(order)", "", 0.5)
	}
	expect(t, g.ledger(t, ""), "hill climbing ×3; 0 ungrouped")
}

func TestOneTryOfAKnownTechniqueIsListedOnlyIfItIsDone(t *testing.T) {
	g := newGrower()
	g.insert("0", "order = beam_search(order)  # beam search", "Use a beam search.", 0.5)
	g.insert("0", "order = order[1:]", "Simulated annealing failed before, so drop a job.", 0.5)
	expect(t, g.ledger(t, ""), "beam search ×1; 1 ungrouped")
}

// A spelling that two techniques share would belong to the later one without notice.
func TestEverySpellingLeadsToItsTechnique(t *testing.T) {
	for _, s := range listedSpellings() {
		var found []string
		for m := range (lexicon{}).mentions(s.text, inSpeech) {
			found = append(found, m.first.Value())
		}
		if len(found) != 1 || found[0] != s.technique {
			t.Errorf("%q is read as %q, want %q", s.text, found, s.technique)
		}
	}
}

func TestConstantsAreGroupedByWhatTheyTune(t *testing.T) {
	g := newGrower()
	for _, change := range [][2]string{{"= 8", "= 9"}, {"= 8", "= 12  # roomy"}, {"3, gap=1", "4, gap=2"}} {
		g.add("0", strings.Replace(seedCode, change[0], change[1], 1), "Try a roomy limit.", 0.5)
	}
	g.add("0", strings.NewReplacer("= 8", "= 9", "gap=1", "gap=2").Replace(seedCode), "", 0.5)
	expect(t, g.ledger(t, ""), "tuning LIMIT ×2, tuning constants in plan() ×1, tuning constants in several places ×1; 0 ungrouped")
}

func TestAnIdeaThatWasRemovedComesBack(t *testing.T) {
	g := newGrower()
	first := g.insert("0", "order = tabu_search(order)", "", 2)
	g.insert("0", "order = tabu_search(order, 2)", "", 2)
	if g.ledger(t, "").Entries[0].CameBack {
		t.Error("siblings are no return")
	}
	without := g.add(first, seedCode+"\n", "", 1)
	g.insert(without, "order = tabu_search(order, 3)", "", 3)
	if !g.ledger(t, "").Entries[0].CameBack {
		t.Error("the return is not marked")
	}
}

func TestRejectedProposalsAreTries(t *testing.T) {
	g := newGrower()
	var rejections []lineage.Failure
	for i := range int32(3) {
		fact := &lineage.Fact{ID: fmt.Sprint("r", i), Parent: "0", Source: g.source, Iteration: i + 1}
		g.records[fact.ID] = &lineage.Record{Code: seedCode + "tabu_search(jobs)"}
		rejections = append(rejections, lineage.Failure{Time: float64(i + 2), Cause: "no better", Iteration: i + 1, Proposal: fact})
	}
	rejections[2].Proposal = nil
	g.run.Log(&lineage.Source{Origin: lineage.FromLog}, lineage.Journal{Began: 1, TrueTimes: true, Fresh: true, Rejections: rejections})
	g.run.Settle()
	ledger := g.ledger(t, "")
	expect(t, ledger, "tabu search ×2; 1 ungrouped")
	if ledger.Entries[0].Rejected != 2 || ledger.Textless != 1 {
		t.Errorf("%+v", ledger)
	}
}

func TestANewProgramCostsOnlyItsOwnText(t *testing.T) {
	g := newGrower()
	for i := range 50 {
		g.insert("0", fmt.Sprintf("tabu_search(order, %d)", i), "", 0.5)
	}
	var finder Finder
	finder.Plan(g.run.Current())(t.Context())
	g.insert("0", "tabu_search(order)", "", 0.5)
	g.loads.Store(0)
	expect(t, finder.Plan(g.run.Current())(t.Context()).Ledger(nil), "tabu search ×51; 0 ungrouped")
	if loads := g.loads.Load(); loads > 3 {
		t.Errorf("%d records were read", loads)
	}
}
