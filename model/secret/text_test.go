package secret

import (
	"strings"
	"testing"
)

// secretTexts have § where a secret stands.
var secretTexts = []string{
	"503 from https://ada:§@llm.example/v1?key=§&model=m", "git clone https://§@git.example/r.git", "redis://:§@cache:6379/0",
	"train.py --api_key § --lr 1", "train.py --hf-token=§", "['train.py', '--api-key', '§']", "lr=1,llm.api_key=§,seed=2",
	`{"api_key": "§", "n": 1}`, `{\"headers\": {\"x-api-key\": \"§\"}}`, "{'ACME_TOKEN': '§'}", `{"api_keys": ["§"]}`,
	"export MISTRAL_KEY=§; run", "ACME_KEY=§", "password: §\nuser: ada", "Authorization: Bearer §", "Authorization: Basic §",
	"sent bearer § twice", "Invalid API key: §", "Client(token=§)", "https://store.example/f?sv=1&sig=§", `cut "secret": "§`,
	"|lr|0.1|\n|api_key|§|", "--api_key\u00a0§",
}

func TestMaskTextHidesOnlyTheSecret(t *testing.T) {
	for _, pattern := range secretTexts {
		for _, secret := range []string{"Zq81wPx4", "Zq/81+wPx4=="} {
			if strings.Contains(pattern, "//§") && strings.Contains(secret, "/") {
				continue // that would be a host and a path
			}
			got := MaskText(strings.ReplaceAll(pattern, "§", secret))
			if want := strings.ReplaceAll(pattern, "§", Mask); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	}
	if got := MaskText("Incorrect key provided: sk-proj-a1b2c3d4e5f6g7h8."); got != "Incorrect key provided: "+Mask+"." {
		t.Errorf("got %s", got)
	}
}

func TestMaskTextLeavesSettingsAndProse(t *testing.T) {
	for _, plain := range []string{
		"max_tokens=512, eos_token=</s>, sort_key=reward, --prompt_key question", "sorted(rows, key=len)", "KeyError: 'token'",
		"unexpected token: ')'", "api_key=None", `{"api_key": null, "token": 17}`, "time_per_token=0.031", "the bearer of bad news",
		"http://localhost:8000/v1/@me", "ssh://git@host/r", "https://example.com/@ada", "http://[::1]:80/a@b", "--use-token --fast",
		"hf_model_name_or_path_2", "task-0123456789abcdef0123", "if token == other:", "SORT_KEY=reward",
		"token = tokens[0]", "secret = rng.randint(0, 9)", `api_key = os.getenv("KEY")`, "token = word", "api_key: str = load()",
	} {
		if got := MaskText(plain); got != plain {
			t.Errorf("%s became %s", plain, got)
		}
	}
}

func FuzzMaskText(f *testing.F) {
	for _, pattern := range secretTexts {
		f.Add(pattern)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if masked := MaskText(written); masked != written && !strings.Contains(masked, Mask) {
			t.Errorf("%q became %q", written, masked)
		}
	})
}

func BenchmarkMaskText(b *testing.B) {
	output := strings.Repeat("  File \"/run/evaluate.py\", line 41, in score: ValueError: radius=0.31 overlaps circle 7\n", 1000)
	b.SetBytes(int64(len(output)))
	for b.Loop() {
		MaskText(output)
	}
}
