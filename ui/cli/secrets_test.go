package cli

import (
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
