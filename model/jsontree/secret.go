package jsontree

import (
	"regexp"
	"slices"
	"strings"
)

// Mask stands where a secret was.
const Mask = "********"

// secretEndings end the names of secrets, once case and punctuation are dropped.
// A bare "token" or "key" at the end is not enough: eos_token and step_key are settings.
var secretEndings = []string{
	"apikey", "apikeys", "accesskey", "accesskeyid", "secretkey", "privatekey", "subscriptionkey", "wandbkey", "openaikey",
	"secret", "secrets", "password", "passwd", "passphrase", "authorization", "credential", "credentials", "cookie",
	"apitoken", "accesstoken", "authtoken", "bearertoken", "refreshtoken", "sessiontoken", "secrettoken",
	"hftoken", "hubtoken", "huggingfacetoken", "githubtoken", "wandbtoken", "slacktoken", "bottoken",
}

var urlSecret = regexp.MustCompile(`(?i)(://[^/\s:@]*:)[^/\s@]+(@)|([?&](?:api[-_]?key|key|token|access_token)=)[^&\s]+`)

func isSecret(key string) bool {
	var buffer [48]byte
	name := buffer[:0]
	for i := range len(key) {
		if c := key[i] | 0x20; c >= 'a' && c <= 'z' {
			name = append(name, c)
		}
	}
	for _, ending := range secretEndings {
		if len(name) >= len(ending) && string(name[len(name)-len(ending):]) == ending {
			return true
		}
	}
	return string(name) == "token" || string(name) == "auth"
}

// Masked returns v with the text of every secret hidden, at any depth: values
// under keys such as api_key, and passwords and keys inside URLs.
func (v Value) Masked() Value {
	masked, _ := v.mask(false, nil)
	return masked
}

// Secrets returns the texts that Masked would hide under secret keys, so that
// they can be hidden where a message quotes them.
func (v Value) Secrets() []string {
	var found []string
	v.mask(false, &found)
	return found
}

func (v Value) mask(secret bool, found *[]string) (masked Value, changed bool) {
	if v.Kind == Null || v.Kind == Bool || v.Kind == Number && !secret && !strings.Contains(v.Key, "pass") {
		return v, false
	}
	secret = secret || isSecret(v.Key)
	switch {
	case secret && v.Text != "":
		if found != nil {
			*found = append(*found, v.Text)
		}
		return Value{Kind: String, Key: v.Key, Text: Mask}, true
	case strings.Contains(v.Text, "://"):
		v.Text = urlSecret.ReplaceAllString(v.Text, "${1}${3}"+Mask+"${2}")
		return v, true
	}
	for i, item := range v.Items {
		if item, hidden := item.mask(secret, found); hidden {
			if !changed {
				v.Items, changed = slices.Clone(v.Items), true
			}
			v.Items[i] = item
		}
	}
	return v, changed
}
