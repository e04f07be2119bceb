package secret

import (
	"slices"
	"strings"
)

// MaskText returns a text with its secrets hidden: credentials in URLs, values after
// names such as api_key (in JSON, a command line or a query), bearer tokens, and keys
// with a well-known prefix. It is for messages, failures, log lines and settings, and
// must come before they are cut or wrapped. Code, prompts and responses do not go through it.
func MaskText(text string) string { return maskText(text, nil) }

func maskText(text string, found *[]string) string {
	var masked strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		if !isWordByte(text[at]) {
			at++
			continue
		}
		word := span{at, skipWhile(text, at, isWordByte)}
		secret := secretAt(text, word)
		if secret.empty() {
			at = word.end
			continue
		}
		masked.WriteString(text[copied:secret.start])
		masked.WriteString(hide(secret.of(text), found))
		copied = secret.end
		at = secret.end
	}
	if copied == 0 {
		return text
	}
	masked.WriteString(text[copied:])
	return masked.String()
}

// span is a part of a text.
type span struct{ start, end int }

func (s span) empty() bool { return s.end <= s.start }

func (s span) of(text string) string { return text[s.start:s.end] }

// longestSecret bounds each look ahead, so that the time is linear in any text.
const longestSecret = 4096

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '-' || c == '.'
}

func skipBlanks(text string, at int) int {
	return len(text) - len(strings.TrimLeftFunc(text[at:], func(r rune) bool { return r == ' ' || r == '\t' || r == '\u00a0' }))
}

func isQuoting(c byte) bool { return c == '"' || c == '\'' || c == '\\' }

func isBareValueByte(c byte) bool {
	return c > ' ' && !isQuoting(c) && strings.IndexByte(",&;|)]}", c) < 0
}

func skipWhile(text string, at int, holds func(byte) bool) int {
	for at < len(text) && holds(text[at]) {
		at++
	}
	return at
}

// secretAt returns the secret that a word is or introduces, if any.
func secretAt(text string, word span) span {
	name := word.of(text)
	ahead := text[:min(len(text), word.end+longestSecret)]
	switch {
	case isIssuedKey(name):
		return span{word.start, word.start + len(strings.TrimRight(name, "."))}
	case strings.HasPrefix(text[word.end:], "://"):
		return credentialsInURL(ahead, name, word.end+len("://"))
	case strings.EqualFold(name, "bearer"):
		return bearerToken(ahead, word.end)
	}
	return assignedSecret(ahead, word)
}

// keyPrefixes begin the keys of well-known services.
var keyPrefixes = []string{
	"sk-", "sk_live_", "hf_", "ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "gsk_", "xai-", "xoxb-", "xoxp-", "AIza", "AKIA", "wandb_v1_",
}

func isIssuedKey(word string) bool {
	const shortest = 16
	if len(word) < shortest {
		return false
	}
	for _, prefix := range keyPrefixes {
		if rest, found := strings.CutPrefix(word, prefix); found {
			// Names such as hf_model_name_2 share the prefixes that end in an underscore.
			return looksRandom(rest) || !strings.HasSuffix(prefix, "_") && strings.ContainsAny(rest, "0123456789") ||
				len(rest) >= 2*shortest && !strings.ContainsAny(rest, "_.")
		}
	}
	return false
}

// credentialsInURL finds the password in user:password@host, or the token in https://token@host.
func credentialsInURL(text, scheme string, start int) span {
	address := text[start:skipWhile(text, start, func(c byte) bool { return c > ' ' && !isQuoting(c) })]
	authority := address
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		authority = address[:end]
	}
	colon := strings.IndexByte(authority, ':')
	atSign := strings.LastIndexByte(authority, '@')
	if atSign < 0 && colon >= 0 && !isPort(authority) {
		atSign = strings.IndexByte(address, '@') // the password holds a slash
	}
	switch {
	case atSign < 0:
		return span{}
	case colon >= 0 && colon < atSign-1 && !looksRandom(address[:colon]):
		return span{start + colon + 1, start + atSign}
	case strings.Contains(strings.ToLower(scheme), "http") || looksRandom(address[:atSign]):
		return span{start, start + atSign}
	}
	return span{}
}

// isPort reports whether what follows the last colon of host:port is a number.
func isPort(authority string) bool {
	port := authority[strings.LastIndexByte(authority, ':')+1:]
	return strings.HasPrefix(authority, "[") || strings.Trim(port, "0123456789,;.)") == ""
}

func bearerToken(text string, after int) span {
	const shortest = 8
	start := skipBlanks(text, after)
	token := span{start, skipWhile(text, start, isBareValueByte)}
	isWord := strings.Trim(token.of(text), "abcdefghijklmnopqrstuvwxyz.:") == ""
	if start == after || isWord || token.end-token.start < shortest && !strings.ContainsAny(token.of(text), "0123456789") {
		return span{}
	}
	return token
}

// querySecrets are secret as the parameters of a URL, whatever they are elsewhere.
var querySecrets = []string{"key", "sig", "signature", "x-amz-signature", "x-goog-signature", "pwd", "pass"}

// assignedSecret finds the value in name=value, "name": "value" or --name value, if the name makes it a secret.
func assignedSecret(text string, word span) span {
	name := word.of(text)
	nameEnd := skipWhile(text, word.end, isQuoting)
	separator := skipBlanks(text, nameEnd)
	if separator == len(text) {
		return span{}
	}
	start := separator
	switch {
	case text[separator] == '=' || text[separator] == ':' || text[separator] == '|': // the last in a Markdown table
		start = skipBlanks(text, separator+1)
	case !strings.HasPrefix(name, "--"):
		return span{}
	case text[separator] == ',' && nameEnd > word.end: // a list of arguments, as Python prints it
		start = skipBlanks(text, separator+1)
	case separator == word.end:
		return span{}
	}
	level := secrecyOf("", name)
	before := text[:word.start]
	inQuery := strings.HasSuffix(before, "?") || strings.HasSuffix(before, "&")
	afterAPI := len(before) >= 4 && strings.EqualFold(before[len(before)-4:], "api ")
	if inQuery && slices.Contains(querySecrets, strings.ToLower(name)) || afterAPI && level != public {
		level = max(level, secretText)
	}
	if level == public {
		return span{}
	}
	value, quoted := valueAt(text, start)
	isProse := text[separator] == ':' && nameEnd == word.end && strings.EqualFold(name, "token") && !afterAPI
	if isProse { // as in "unexpected token: x"
		level = secretIfRandom
	}
	if !level.hides(value.of(text)) || !quoted && isNoValue(value.of(text)) || strings.HasPrefix(value.of(text), "--") {
		return span{}
	}
	return value
}

func isNoValue(word string) bool {
	return slices.Contains([]string{"none", "null", "true", "false", "="}, strings.ToLower(word))
}

// valueAt returns a value without its quotes, which JSON inside JSON escapes, or the inside of a list.
func valueAt(text string, start int) (value span, quoted bool) {
	quote := skipWhile(text, start, func(c byte) bool { return c == '\\' })
	switch {
	case quote == len(text) || text[quote] == '{':
		return span{}, false
	case text[quote] == '"' || text[quote] == '\'':
		return span{quote + 1, closingQuote(text, quote+1, text[start:quote+1])}, true
	case text[start] == '[':
		end := skipWhile(text, start, func(c byte) bool { return c != ']' && c != '\n' })
		first := skipWhile(text, start+1, isQuoting)
		return span{first, first + len(strings.TrimRight(text[first:end], `"'\`))}, true
	}
	end := skipWhile(text, start, isBareValueByte)
	if scheme := strings.ToLower(text[start:end]); scheme == "bearer" || scheme == "basic" || scheme == "token" {
		start = skipBlanks(text, end)
		end = skipWhile(text, start, isBareValueByte)
	}
	return span{start, end}, false
}

// closingQuote returns where a quoted value ends: at its mark, or else with its line.
func closingQuote(text string, at int, mark string) int {
	for at < len(text) && text[at] != '\n' && !strings.HasPrefix(text[at:], mark) {
		if text[at] == '\\' {
			at++
		}
		at++
	}
	return min(at, len(text))
}
