package secret

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const plainKey = "7be41c09d2a85f36e1047ac9b3d8f250"

// keyTexts have § where a key stands.
var keyTexts = []string{
	`api_key = "§"`, `api_key: str = "§"`, `api_key: Optional[str] = '§'`, `api_key: Hidden = Field(default="§")`, `self._api_key = b"§"`,
	`os.environ["OPENAI_API_KEY"] = "§"`, `os.getenv("API_KEY", "§")`, `os.environ.setdefault('HF_TOKEN', '§')`,
	`key = os.getenv("ACME") or "§"` + " # API key", `token = os.environ.get("ACME", "§")`, `openai.api_key="§"`, `wandb.login(key="§")`, `login("§")`,
	`client = OpenAI("§")`, `get(url, auth=("ada", "§"))`, `HTTPBasicAuth("ada", "§")`, `headers = {"Authorization": f"Bearer §"}`, `{"x-api-key": "§"}`,
	`parser.add_argument("--api-key", type=str, default="§")`, "API_KEY = (\n    \"§\"\n)", "API_KEY = \\\n    '§'", "API_KEY = \"\"\"\n§\n\"\"\"",
	"API_KEYS = [\n    \"§\",\n    \"§\",\n]", "KEYS = {\n    \"openai\": \"§\",\n    \"groq\": \"§\",\n}", `"credentials": {"prod": "§"}`,
	"def get_api_key():\n    return \"§\"", `API_KEY_PROD = "§"`, `if api_key == "§":`, `KEY = "§"`, `password = "§"`, `user, secret = "ada", "§"`,
	`const apiKey: string = "§";`, `process.env.API_KEY || '§'`, "apiKey := `§`", `var apiKey string = "§"`, `let token: &str = "§";`,
	`#define API_KEY "§"`, `static const char api_key[] = "§";`, `std::string token{"§"};`, `api_key <- "§"`, `:api_key => '§'`, `Sys.setenv(HF_TOKEN = "§")`,
	"export WANDB_API_KEY=§\n", "ENV API_KEY §", "KEY=${API_KEY:-§}", "run --api-key § --lr 1", `curl -H "Authorization: Bearer §"`, "wandb login §",
	"api_key: §\n", "api_key: >-\n  §\n", "- name: WANDB_API_KEY\n  value: §\n", `{"name": "API_KEY", "value": "§"}`, "<apiKey>§</apiKey>", "| api key | § |",
	`"{\n\"api_key\": \"§\"}"`, "+API_KEY = \"§\"\n-API_KEY = None", "Use my API key §.", "The API key for the cluster is: `§`", "the key is\n§\n", "Use § as the API key.",
}

func TestMaskCodeHidesTheKeyAndNothingElse(t *testing.T) {
	for _, pattern := range keyTexts {
		for _, key := range []string{plainKey, "Zq81wPx4Tn5bK0vLr7Ye2HdM", "wJ4lrXUtnFE/K7MDENG+bPxRfiCYq8Zk1Lm0==", plainKey + ".Tn5bK0vLr7Ye2HdM"} {
			if got, want := MaskCode(strings.ReplaceAll(pattern, "§", key)), strings.ReplaceAll(pattern, "§", Mask); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestKnownShapesNeedNoName(t *testing.T) {
	const random = "Zq81wPx4Tn5bK0vLr7Ye2HdM"
	for _, key := range []string{
		"sk-proj-" + random + "_x-" + random, "sk-" + plainKey, "sk-ant-api03-" + random, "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", "ghp_" + random,
		"AIzaSy" + random, "AKIA" + "Z7Q4WPX3TN5BK2VL", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0." + random,
	} {
		for _, pattern := range []string{"§", "f(§)", "tried §.", `"one\n§"`, "+§\n", "https://llm.example/§/chat", "q=a%20§"} {
			if got, want := MaskCode(strings.ReplaceAll(pattern, "§", key)), strings.ReplaceAll(pattern, "§", Mask); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestPasswordsAndPrivateKeys(t *testing.T) {
	const line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7q81wPx4Tn5b+"
	for _, pattern := range []string{
		`password = "«Winter2031!»"`, `DB_PASSWORD=«x9Tq2mZ7»`, `cfg["api_key"] = '«k3x9q2»'`, "postgres://ada:«swordfish»@db/main",
		`api_key = "«5c1e9a70-3b2d-4f86-a9c4-7d0e2b6f8a13»"`, "https://llm.example/v1?key=«" + plainKey + "»&model=m",
		"https://hooks.slack.com/services/«T01/B02/Zq81wPx4Tn5bK0vLr7Ye2HdM»",
		"-----BEGIN PRIVATE KEY-----\n«" + line + "»\n«" + line + "»\n«Qw1=»\n-----END PRIVATE KEY-----\nprint(1)",
		`pem = "-----BEGIN RSA PRIVATE KEY-----\n«` + line + `»\n«Qw1=»\n-----END RSA PRIVATE KEY-----\n"`,
		"pem = (\"-----BEGIN EC PRIVATE KEY-----\\n\"\n  \"«" + line + "»\\n\" +\n  b\"«" + line + "»\\n\")\nload(pem)",
	} {
		want := pattern
		for strings.Contains(want, "«") {
			want = want[:strings.Index(want, "«")] + Mask + want[strings.Index(want, "»")+len("»"):]
		}
		if got := MaskCode(strings.NewReplacer("«", "", "»", "").Replace(pattern)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestMaskCodeLeavesWhatHoldsNoKey(t *testing.T) {
	const id = "5c1e9a70-3b2d-4f86-a9c4-7d0e2b6f8a13"
	for _, plain := range []string{
		"token = tokens[0]", "secret = rng.randint(0, 9)", `api_key = os.getenv("OPENAI_API_KEY")`, "password = read_password_from_vault_v2", `token = "<|im_start|>"`,
		`api_key = "your-api-key-here"`, `api_key="EMPTY"`, `api_key = "sk-xxxxxxxxxxxxxxxxxxxxxxxx"`, `api_key = "OPENAI_API_KEY_2"`, `api_key = f"{prefix}-v2key"`,
		"key = 0x9e3779b97f4a7c15ULL", "key = 1.2345678901234567e-05", "key = 14695981039346656037ULL", "key = sha256Hash2048BitsValue", "Client(api_key=key2, token=tok_1)",
		`key = "abcdefghijklmnopqrstuvwxyz0123456789"`, `get(password, "kSecImportExportPassphrase")`, "Key xmlSecKeysMngrFindKey (",
		`cache_key = "§"`, `public key: §`, `sha256 = "§"`, `Client(api_key=key, project="§")`, `{"api_key": key, "build": "§"}`,
		"api_key = load()\nbuild = \"§\"", "api_key = None\n§ fixes it", "api_key_hash = '§'", "The token count for build § is low", "Rotate the API key. See §",
		"Key changes from program " + id, "KeyError: '" + id + "'", `"key": "` + id + `"`, "run_id = '§'  # needs an API key",
		"postgres://user:password@db/main", "postgres://{user}:{pw}@db", "https://ada@git.example/r", "hf_Qwen2ForCausalLM", "hf_gpt2_xl_bs32_lr3e5_fp16", "sk-learn-compatible-estimator-interface",
		"if \"-----BEGIN PRIVATE KEY-----\" in text:\n    return serialization.load_pem_private_key(text)", `token = "utf8_bom"`, "token = x1+y2*z3-w4",
	} {
		plain = strings.ReplaceAll(plain, "§", plainKey)
		if got := MaskCode(plain); got != plain {
			t.Errorf("%s became %s", plain, got)
		}
	}
}

func TestNearlyEveryGeneratedKeyLooksIt(t *testing.T) {
	const tries = 2000
	random := rand.NewChaCha8([32]byte{})
	for name, encode := range map[string]func([]byte) string{"hex": hex.EncodeToString, "base64": base64.StdEncoding.EncodeToString, "url": base64.RawURLEncoding.EncodeToString} {
		var missed []string
		for range tries {
			raw := make([]byte, 24)
			_, _ = random.Read(raw) // it never fails
			for _, pattern := range []string{`API_KEY = "%s"`, "Use the token %s now"} {
				if got := MaskCode(fmt.Sprintf(pattern, encode(raw))); got != fmt.Sprintf(pattern, Mask) {
					missed = append(missed, got)
				}
			}
		}
		if len(missed) > tries/200 {
			t.Errorf("%s: missed %d, such as %q", name, len(missed), missed[:8])
		}
	}
}

func TestAMaskerCountsAndRemembers(t *testing.T) {
	var m Masker
	first := m.Code("get('https://llm.example/v3/" + plainKey + "')\nAPI_KEY = '" + plainKey + "'")
	second := m.Code("I sent " + plainKey + " and sk-proj-Zq81wPx4Tn5bK0vL")
	if strings.Contains(first+second, plainKey) || m.Tally() != (Tally{Keys: 2, Places: 4}) {
		t.Errorf("got %s\n%s\n%+v", first, second, m.Tally())
	}
}

func TestAPositionFollowsTheMasking(t *testing.T) {
	text := "a token = '" + plainKey + "' z"
	for from, want := range map[string]string{"token": "token", plainKey[9:]: Mask, "z": "z"} {
		if masked, at := MaskCodeAt(text, strings.Index(text, from)); !strings.HasPrefix(masked[at:], want) {
			t.Errorf("%s moved to %s", from, masked[at:])
		}
	}
}

func FuzzMaskCode(f *testing.F) {
	for _, pattern := range keyTexts {
		f.Add(strings.ReplaceAll(pattern, "§", plainKey))
	}
	f.Fuzz(func(t *testing.T, written string) {
		if masked := MaskCode(written); strings.Count(masked, "\n") != strings.Count(written, "\n") {
			t.Errorf("%q became %q", written, masked)
		}
	})
}

func BenchmarkMaskCode(b *testing.B) {
	code := strings.Repeat("    centres[i] = project_into_square(centres[i] + step * gradient[i], radius=0.0312)  # keep it inside: always\n", 1000)
	b.SetBytes(int64(len(code)))
	for b.Loop() {
		MaskCode(code)
	}
}
