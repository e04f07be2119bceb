package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// leakyRun has a secret, which begins with Zq, in each place where a producer might leave one.
func leakyRun(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"logs/openevolve_1.log": `2026-01-05 09:00:00,000 - openevolve.controller - INFO - Adding initial program to database
2026-01-05 09:00:01,000 - openevolve.evaluator - INFO - Evaluated program root in 0.10s: combined_score=0.5000
2026-01-05 09:00:02,000 - openevolve.controller - WARNING - Iteration 1 error: 401 from https://ada:Zq1@llm.example/v1?key=Zq2
2026-01-05 09:00:03,000 - openevolve.evaluator - ERROR - All evaluation attempts failed for program kid. Last error: bad --hf-token Zq3
2026-01-05 09:00:04,000 - openevolve.controller - INFO - Iteration 2: Program kid (parent: root) completed in 1.00s
2026-01-05 09:00:04,000 - openevolve.controller - INFO - Metrics: error=0.0000
2026-01-05 09:00:05,000 - openevolve.controller - WARNING - Iteration 3 error: 401 from https://ada:Zq9@llm.example/v1
2026-01-05 09:00:06,000 - openevolve.controller - WARNING - Iteration 4 error: 401 from https://ada:Zq9@llm.example/v1
2026-01-05 09:00:07,000 - openevolve.controller - WARNING - Iteration 5 error: 401 from https://ada:Zq9@llm.example/v1
2026-01-05 09:00:08,000 - openevolve.controller - WARNING - Iteration 6 error: 401 from https://ada:Zq9@llm.example/v1
`,
		"checkpoints/checkpoint_2/programs/root.json": `{"id": "root", "code": "connect('https://me:in-code@host', api_key='in-code')",
 "metrics": {"combined_score": 0.5, "note": "used ACME_TOKEN=Zq4"}, "metadata": {"gemini_key": "Zq5", "max_tokens": 77},
 "artifacts_json": "{\"password\": \"Zq6\", \"stderr\": \"Authorization: Bearer Zq7\"}", "artifact_dir": "artifacts/root"}`,
		"artifacts/root/stdout": "api_key: Zq8\n",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

const pastedKey = "7be41c09d2a85f36e1047ac9b3d8f250"

// runWithAPastedKey has a key in its code, its prompt and its response, where a cut would fall inside it.
func runWithAPastedKey(t *testing.T) string {
	parent := "token = tokens[0]\nrate = 1\n"
	child := "token = tokens[0]\nrate = 2\nos.environ[\"API_KEY\"] = \"" + pastedKey + "\"\n"
	var trace strings.Builder
	for i, code := range []string{child, child + "# again\n"} {
		fmt.Fprintf(&trace, `{"iteration": %d, "timestamp": %[1]d, "parent_id": "a", "child_id": "b%[1]d", "parent_code": %q, "child_code": %q, `+
			`"parent_metrics": {"combined_score": 1}, "child_metrics": {"combined_score": %d}, "prompt": {"system": "", "user": %q}, "llm_response": %q}`+"\n",
			i+1, parent, code, 3-i, strings.Repeat("so ", 90)+"the API key is "+pastedKey+" and needle follows",
			"I raised the rate to 2 and set the API key "+pastedKey+" in os.environ.\n```python\n"+code+"```")
	}
	path := filepath.Join(t.TempDir(), "evolution_trace.jsonl")
	if err := os.WriteFile(path, []byte(trace.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNoKeyInCodeOrProseLeaves(t *testing.T) {
	run := runWithAPastedKey(t)
	commands := []string{
		"report RUN --prompts", "report RUN --prompts --format markdown", "lineage RUN", "lineage RUN --json",
		"search RUN needle", "search RUN environ --json", "export pairs RUN", "export transitions RUN --layout rllib --format csv",
	}
	for _, what := range []string{"programs", "transitions", "trajectories", "chat"} {
		commands = append(commands, "export "+what+" RUN")
	}
	for _, args := range commands {
		o := command("", strings.Fields(strings.ReplaceAll(args, "RUN", run))...)
		if leaks := strings.Contains(o.stdout, pastedKey[:8]) || strings.Contains(o.stdout, pastedKey[24:]); leaks || o.stdout == "" {
			t.Errorf("evoscope %s printed:\n%s%s", args, o.stdout, o.stderr)
		}
	}
	for args, want := range map[string]string{
		"export chat RUN":                "masked 1 key in 6 places",
		"export programs RUN":            "token = tokens[0]",
		"report RUN --format markdown":   "Keys are masked here",
		"export programs RUN --unmasked": pastedKey,
		"show RUN best":                  pastedKey,
	} {
		if o := command("", strings.Fields(strings.ReplaceAll(args, "RUN", run))...); !strings.Contains(o.stdout+o.stderr, want) {
			t.Errorf("evoscope %s lacks %s:\n%s%s", args, want, o.stdout, o.stderr)
		}
	}
}

func TestEveryOutputMasksSecrets(t *testing.T) {
	run := leakyRun(t)
	for _, c := range []struct{ args, keeps string }{
		{"summary RUN", "401"},
		{"summary RUN --json", "--hf-token"},
		{"show RUN root --part record", `"max_tokens": 77`},
		{"show RUN root --part record", "https://me:in-code@host', api_key='in-code'"},
		{"show RUN root --part artifacts", "# stdout"},
		{"search RUN api_key", "in-code"},
		{"report RUN --prompts", "--hf-token"},
		{"report RUN --prompts --format markdown", "--hf-token"},
		{"watch RUN", "401"},
		{"watch RUN --json", "401"},
		{"export programs RUN", "api_key='in-code'"},
		{"export programs RUN --format csv", "used ACME_TOKEN="},
	} {
		args := strings.Fields(c.args)
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "RUN", run)
		}
		o := command("", args...)
		if all := o.stdout + o.stderr; strings.Contains(all, "Zq") || !strings.Contains(all, c.keeps) {
			t.Errorf("evoscope %s must mask secrets and keep %s, but printed:\n%s", c.args, c.keeps, all)
		}
	}
}
