package cli

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// benchmarkCommands times each command on a trace, which it writes from the fields that a step has besides its place and score.
func benchmarkCommands(b *testing.B, steps int, fieldsOf func(step int) map[string]string, commands ...string) {
	var trace bytes.Buffer
	for step := 1; step <= steps; step++ {
		fmt.Fprintf(&trace, `{"iteration": %d, "timestamp": %[1]d, "generation": %[1]d, "child_id": "p%[1]d", "child_metrics": {"combined_score": %[1]d}, `+
			`"parent_id": "p%[2]d", "parent_metrics": {"combined_score": %[2]d}`, step, step-1)
		for name, content := range fieldsOf(step) {
			fmt.Fprintf(&trace, ", %q: %q", name, content)
		}
		trace.WriteString("}\n")
	}
	path := filepath.Join(b.TempDir(), "evolution_trace.jsonl")
	if err := os.WriteFile(path, trace.Bytes(), 0o644); err != nil {
		b.Fatal(err)
	}
	for _, line := range commands {
		args := strings.Fields(strings.Replace(line, "PATH", path, 1))
		b.Run(args[0], func(b *testing.B) {
			for b.Loop() {
				var stderr strings.Builder
				if Main("", args, nil, io.Discard, &stderr) != exitDone && !strings.Contains(stderr.String(), "nothing matches") {
					b.Fatal(stderr.String())
				}
			}
		})
	}
}

// madeLine returns a line of a made program, every 25th of which begins a function.
func madeLine(random *rand.Rand, number int) string {
	names := strings.Fields("beam cache depth edge flow grid heap jump knot limit merge node path queue rank tree")
	name := func() string { return fmt.Sprint(names[random.IntN(len(names))], "_", random.IntN(300)) }
	if number%25 == 0 {
		return fmt.Sprintf("def %s_%d(x):\n", name(), number)
	}
	return fmt.Sprintf("    %s = %s(%s, %d) + %.3f\n", name(), name(), name(), random.IntN(99), random.Float64())
}

func madeLines(random *rand.Rand, count int) []string {
	lines := make([]string, count)
	for i := range lines {
		lines[i] = madeLine(random, i)
	}
	return lines
}

// BenchmarkChainOfRebuiltCode has only the seed's code on record. Eight times the depth should take eight times as long.
func BenchmarkChainOfRebuiltCode(b *testing.B) {
	seed := strings.Join(madeLines(rand.New(rand.NewPCG(1, 1)), 100), "") + "n = 0\n"
	step := func(n int) map[string]string {
		fields := map[string]string{"llm_response": fmt.Sprintf("Raise n by one.\n<<<<<<< SEARCH\nn = %d\n=======\nn = %d\n>>>>>>> REPLACE", n-1, n)}
		if n == 1 {
			fields["parent_code"] = seed
		}
		return fields
	}
	for _, depth := range []int{2500, 20_000} {
		b.Run(strconv.Itoa(depth), func(b *testing.B) {
			benchmarkCommands(b, depth, step, "summary PATH", "lineage PATH", "report PATH -o -")
		})
	}
}

// BenchmarkHugePrograms has 40 programs of 10,000 lines, half rewritten at each step.
func BenchmarkHugePrograms(b *testing.B) {
	random := rand.New(rand.NewPCG(2, 2))
	lines := madeLines(random, 10_000)
	benchmarkCommands(b, 40, func(int) map[string]string {
		parent := strings.Join(lines, "")
		for i := range lines {
			if i%25 != 0 && random.IntN(2) == 0 {
				lines[i] = madeLine(random, i)
			}
		}
		child := strings.Join(lines, "")
		return map[string]string{"parent_code": parent, "child_code": child, "llm_response": "Rework the heap and the queue.\n```python\n" + child + "```"}
	}, "lineage PATH", "report PATH -o -", "ideas PATH")
}

// BenchmarkManyPrograms reads 50,000 programs that each add a function, in made words: for a word that is not there, and for their ideas.
func BenchmarkManyPrograms(b *testing.B) {
	random := rand.New(rand.NewPCG(3, 3))
	code := strings.Join(madeLines(random, 80), "")
	rank := rand.NewZipf(random, 1.1, 10, 20_000)
	phrase := func(words int, separator string) string {
		list := make([]string, words)
		for i := range list {
			list[i] = "zu" + strconv.FormatUint(rank.Uint64(), 36) + "k"
		}
		return strings.Join(list, separator)
	}
	benchmarkCommands(b, 50_000, func(int) map[string]string {
		added := fmt.Sprintf("def %s(x):\n    # %s\n    return %s(x)\n", phrase(2, "_"), phrase(8, " "), phrase(1, ""))
		return map[string]string{"parent_code": code, "child_code": code + added, "llm_response": phrase(80, " ")}
	}, "search PATH anneal", "ideas PATH")
}
