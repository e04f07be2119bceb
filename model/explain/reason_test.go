package explain

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"evoscope/model/edits"
)

func editBlock(search, replace string) string {
	return "<<<<<<< SEARCH\n" + search + "\n=======\n" + replace + "\n>>>>>>> REPLACE"
}

const scheduler = `LIMIT = 8

def plan(jobs):
    order = list(jobs)
    for job in order:
        place(job, tries=3)
    return order
`

func TestReason(t *testing.T) {
	missed := "\n\n" + editBlock("absent()", "anneal(jobs)") + "\n\n"
	raise := "\n\n" + editBlock("LIMIT = 8", "LIMIT = 12") + "\n\n"
	sorting := "\n\n" + editBlock("    order = list(jobs)", "    order = sorted(jobs, key=deadline)") + "\n\n"
	const annealing, more = "Switch to simulated annealing.", "Allow more jobs on each machine."
	const musing = "The current loop is slow. Perhaps a sorted list of deadline buckets would help. Nothing else stands out. "
	for _, c := range []struct{ name, response, want string }{
		{"words before each edit", annealing + missed + more + raise, more},
		{"words after each edit", missed + annealing + raise + more, more},
		{"words at both ends", "Two things follow on queues." + missed + annealing + raise + "That settles the queues.", ""},
		{"one passage for all", "Anneal the sorted jobs by deadline. Take the jobs sorted by deadline." + missed + sorting, "Take the jobs sorted by deadline."},
		{"nothing applied", annealing + missed, ""},
		{"preamble", "To improve the fitness score, I'll take the jobs sorted by deadline." + sorting, "Take the jobs sorted by deadline."},
		{"only an aim", "I'll improve the job scheduler to maximize throughput." + raise, ""},
		{"a number that is in neither version", "Raise the limit to 64." + raise, ""},
		{"a name that is in neither version", "Raise max_queue for larger inputs." + raise, ""},
		{"a musing", musing + sorting, ""},
		{"a caption of two sentences", "Urgent jobs wait too long. Put those at the front." + sorting, "Urgent jobs wait too long. Put those at the front."},
		{"a complaint", "No sorted deadline order" + sorting, ""},
		{"a list of faults", "Weaknesses:\n1. Jobs sorted by arrival, and blind to the deadline key\n\nChanges:\n1. Jobs sorted by deadline" + sorting, "Jobs sorted by deadline"},
		{"the rest of a review", "The current plan is naive. It ignores the deadline by which jobs are sorted." + sorting, ""},
		{"a proposal after a review", "The current plan is naive. I'll take jobs sorted by deadline." + sorting, "Take jobs sorted by deadline."},
		{"a contrast", "Instead of arrival, jobs are sorted by deadline." + sorting, "Instead of arrival, jobs are sorted by deadline."},
		{"thinking", "<think>" + annealing + "</think>" + raise, ""},
		{"a fenced edit", "```python" + raise + "```\n" + more, more},
		{"a comment", editBlock("LIMIT = 8", "# leave room for bursts\nLIMIT = 12"), "leave room for bursts"},
	} {
		after, _ := edits.Apply(scheduler, edits.Parse(c.response))
		if got := reasonIn(c.response, newEvidence("", scheduler, after)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestARewriteIsCreditedOnlyWithWhatItDid(t *testing.T) {
	after := strings.Replace(scheduler, "list(jobs)", "sorted(jobs, key=deadline)", 1)
	code := "\n```python\n" + after + "```\n"
	const sorting = "Jobs are now sorted by deadline."
	for response, want := range map[string]string{
		"I'll use a genetic algorithm with crossover." + code:           "",
		"I'll use a genetic algorithm with crossover." + code + sorting: sorting,
	} {
		if got := reasonIn(response, newEvidence("", scheduler, after)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAProofIsNeitherQuotedNorTakenForProse(t *testing.T) {
	const before = "Lemma twice_large : forall n, n <= twice n.\nProof. Admitted on good faith for now.\n"
	const proof = "  -- apply twice_grows to the goal and finish by induction."
	after := strings.Replace(before, "Proof. Admitted on good faith for now.", proof, 1)
	for _, response := range []string{editBlock("Proof. Admitted on good faith for now.", proof), after} {
		if got := reasonIn(response, newEvidence("coq", before, after)); got != "" {
			t.Errorf("quoted %q", got)
		}
	}
	if got := describe(newEvidence("coq", before, after)); strings.Contains(got, "sentence") || !strings.Contains(got, "twice_large: adds") {
		t.Errorf("described as %q", got)
	}
}

func TestDescribe(t *testing.T) {
	const c = "int steps = 4;\nstatic double cost(int n) {\n    return n * 2;\n}\n"
	const prompt = "Answer the question in one line. Do not guess at all.\n"
	for _, c := range []struct{ before, old, updated, want string }{
		{scheduler, "8", "8", ""},
		{scheduler, "8", "12", "LIMIT 8 → 12"},
		{scheduler, "tries=3", "tries=-1", "plan(): tries 3 → -1"},
		{scheduler, "list(jobs)", "sorted(jobs)", "plan(): order = list(jobs) → sorted(jobs)"},
		{scheduler, "    return", "    shuffle(order)\n    return", "plan(): adds shuffle(order)"},
		{scheduler, "def plan", "def rank(job):\n    return job.due\n\ndef plan", "adds rank()"},
		{scheduler, "    return order", "        return order", "plan(): indentation changed"},
		{scheduler, "jobs):\n", "jobs):  # greedy\n    \"\"\"Plan\n    jobs.\"\"\"\n\n", onlyComments},
		{scheduler, "job, tries", "job,\n              tries", onlyComments},
		{c, "n * 2", "n * 3", "cost(): 2 → 3"},
		{c, "= 4", "= 5", "steps 4 → 5"},
		{prompt, "Do not guess at all.", "Check the units of the result.", `adds "Check the units of the result."; drops 1`},
	} {
		if got := describe(newEvidence("", c.before, strings.Replace(c.before, c.old, c.updated, 1))); got != c.want {
			t.Errorf("%q to %q: got %q, want %q", c.old, c.updated, got, c.want)
		}
	}
}

func TestANumberHasOneSpelling(t *testing.T) {
	got := slices.Sorted(maps.Keys(termsOf("0.50, .5 or 5e-1 of 100ms, to 100.0. x2")))
	if want := []string{".5", "100"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func FuzzExplanations(f *testing.F) {
	f.Add("Raise it.\n"+editBlock("LIMIT = 8", "LIMIT = 9")+"\nDone.\n"+editBlock("x[", "'"), scheduler, "LIMIT = 9\nfn a() {\n b[\"k\"]: int = -1 /* c\n}")
	f.Fuzz(func(t *testing.T, response, before, after string) {
		description := describe(newEvidence("", before, after))
		if strings.Contains(description, "\n") || (description == "") != (before == after) {
			t.Fatalf("describe(%q, %q) = %q", before, after, description)
		}
		reason := reasonIn(response, newEvidence("", before, after))
		if utf8.RuneCountInString(reason) > maxReasonRunes || strings.ContainsAny(reason, "\r\n") {
			t.Fatalf("reasonIn(%q) = %q", response, reason)
		}
	})
}
