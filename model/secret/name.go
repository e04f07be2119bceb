package secret

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// secrecy is how sure a name makes it that its value is a secret.
type secrecy uint8

const (
	public secrecy = iota
	// secretIfRandom is a name such as sort_key or eos_token, which is a setting unless its value looks like a key.
	secretIfRandom
	// secretText is a name under which a number is more likely a metric.
	secretText
	secretValue
)

// These are matched against the end of a name, once case and all but letters are dropped.
var (
	secretEndings = []string{
		"apikey", "apikeys", "accesskey", "accesskeyid", "secretkey", "privatekey", "subscriptionkey", "wandbkey", "openaikey",
		"clientsecret", "password", "passwd", "passphrase",
		"apitoken", "accesstoken", "authtoken", "bearertoken", "refreshtoken", "sessiontoken", "secrettoken",
		"hftoken", "hubtoken", "huggingfacetoken", "githubtoken", "wandbtoken", "slacktoken", "bottoken",
	}
	secretTextEndings = []string{"secret", "secrets", "authorization", "credential", "credentials", "cookie", "webhook", "webhookurl", "dbpass", "dbpwd"}

	// keyIssuers stand before "key" in the names of secrets. Most other keys name a field, as prompt_key does.
	keyIssuers = append([]string{
		"api", "auth", "access", "account", "admin", "app", "client", "encryption", "licence", "license", "master", "service", "signing", "ssh",
	}, services...)
	services = []string{
		"anthropic", "aws", "azure", "claude", "cohere", "comet", "deepseek", "fireworks", "gcp", "gemini", "google", "groq", "hf", "huggingface",
		"llm", "mistral", "neptune", "openai", "openrouter", "together", "wandb", "xai",
	}
	// keyUses stand before "key" in the names of what is no secret, however it looks.
	keyUses = []string{"sort", "step", "metric", "score", "reward", "prompt", "cache", "group", "primary", "public", "hash", "idempotency", "partition"}
	// tokenizerWords stand before "token" in the names of settings. Most other tokens are secrets.
	tokenizerWords = []string{
		"bos", "eos", "eot", "eod", "pad", "padding", "unk", "sep", "cls", "mask", "start", "stop", "end", "begin", "special",
		"image", "video", "audio", "think", "answer", "per", "first", "last", "next", "top", "max", "min",
	}
)

// secrecyOf judges a name. parent is the name of the object that it is in, or "".
func secrecyOf(parent, key string) secrecy {
	var buffer [64]byte
	name := appendLetters(buffer[:0], key)
	switch {
	case len(name) < 3:
		return public
	case endsInAny(name, secretEndings):
		return secretValue
	case endsInAny(name, secretTextEndings) || string(name) == "auth":
		return secretText
	case endsIn(name, "token"):
		if slices.Contains(tokenizerWords, wordBeforeLast(key)) {
			return secretIfRandom
		}
		return secretText
	case endsIn(name, "key"):
		if slices.Contains(keyIssuers, wordBeforeLast(parent+"."+key)) || isVariableName(key) {
			return secretText
		}
		return secretIfRandom
	}
	return public
}

func appendLetters(name []byte, key string) []byte {
	for i := range len(key) {
		if lower := key[i] | 0x20; lower >= 'a' && lower <= 'z' {
			name = append(name, lower)
		}
	}
	return name
}

func endsIn(name []byte, ending string) bool {
	start := len(name) - len(ending)
	return start >= 0 && name[len(name)-1] == ending[len(ending)-1] && string(name[start:]) == ending
}

func endsInAny(name []byte, endings []string) bool {
	for _, ending := range endings {
		if endsIn(name, ending) {
			return true
		}
	}
	return false
}

var splitCamelCase = strings.NewReplacer("Token", "_token", "Key", "_key")

// wordBeforeLast returns "eos" for eos_token and for eosToken.
func wordBeforeLast(name string) string {
	name = splitCamelCase.Replace(name)
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	if len(words) < 2 {
		return ""
	}
	return words[len(words)-2]
}

// isVariableName recognises a variable of the environment such as ACME_KEY, other than the usual settings.
func isVariableName(key string) bool {
	return strings.Contains(key, "_KEY") && key == strings.ToUpper(key) && !slices.Contains(keyUses, wordBeforeLast(key))
}

// hides reports whether a text under a name of this secrecy is a secret.
func (level secrecy) hides(text string) bool {
	switch level {
	case secretValue:
		return text != ""
	case secretText:
		return text != "" && !isShortNumber(text)
	case secretIfRandom:
		return looksRandom(text)
	}
	return false
}

func isShortNumber(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && (len(text) < 6 || strings.Contains(text, "."))
}
