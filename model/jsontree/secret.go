package jsontree

import (
	"regexp"
	"slices"
	"strings"
)

// Mask stands where a secret was.
const Mask = "********"

// secrecy is how sure a name makes it that its value is a secret.
type secrecy uint8

const (
	public     secrecy = iota
	secretText         // a number under such a name is more likely a metric
	secretValue
)

// These end the names of secrets, once case and all but letters are dropped.
// A bare "token" or "key" at the end is not enough: eos_token and step_key are settings.
var (
	secretEndings = []string{
		"apikey", "apikeys", "accesskey", "accesskeyid", "secretkey", "privatekey", "subscriptionkey", "wandbkey", "openaikey",
		"clientsecret", "password", "passwd", "passphrase",
		"apitoken", "accesstoken", "authtoken", "bearertoken", "refreshtoken", "sessiontoken", "secrettoken",
		"hftoken", "hubtoken", "huggingfacetoken", "githubtoken", "wandbtoken", "slacktoken", "bottoken",
	}
	secretTextEndings = []string{"secret", "secrets", "authorization", "credential", "credentials", "cookie"}
)

var urlSecret = regexp.MustCompile(`(?i)(://[^/\s:@]*:)[^/\s@]+(@)|([?&](?:api[-_]?key|key|token|access_token)=)[^&\s]+`)

func secrecyOf(key string) secrecy {
	var buffer [48]byte
	name := buffer[:0]
	for i := range len(key) {
		if c := key[i] | 0x20; c >= 'a' && c <= 'z' {
			name = append(name, c)
		}
	}
	ends := func(ending string) bool {
		return len(name) >= len(ending) && string(name[len(name)-len(ending):]) == ending
	}
	switch {
	case len(name) == 0:
		return public
	case slices.ContainsFunc(secretEndings, ends):
		return secretValue
	case slices.ContainsFunc(secretTextEndings, ends) || string(name) == "token" || string(name) == "auth":
		return secretText
	}
	return public
}

// Masked returns v with every secret hidden, at any depth: values under keys such
// as api_key, the same among a list of arguments, and passwords and keys inside URLs.
func (v Value) Masked() Value {
	masked, _ := v.mask(public, nil)
	return masked
}

// Secrets returns the texts that Masked would hide under secret keys, so that
// they can be hidden where a message quotes them.
func (v Value) Secrets() []string {
	var found []string
	v.mask(public, &found)
	return found
}

func (v Value) mask(level secrecy, found *[]string) (masked Value, changed bool) {
	if v.Kind == Null || v.Kind == Bool {
		return v, false
	}
	level = max(level, secrecyOf(v.Key))
	switch {
	case v.Text != "" && (level == secretValue || level == secretText && v.Kind == String):
		return Value{Kind: String, Key: v.Key, Text: hide(v.Text, found)}, true
	case strings.Contains(v.Text, "://"):
		v.Text = urlSecret.ReplaceAllString(v.Text, "${1}${3}"+Mask+"${2}")
		return v, true
	}
	items := v.Items
	for i, item := range items {
		hidden := false
		if v.Kind == Array && level == public {
			item, hidden = maskArgument(items, i, found)
		}
		if !hidden {
			item, hidden = item.mask(level, found)
		}
		if hidden {
			if !changed {
				v.Items, changed = slices.Clone(items), true
			}
			v.Items[i] = item
		}
	}
	return v, changed
}

// maskArgument hides the secret in "model.api_key=…", or after "--api-key".
func maskArgument(arguments []Value, i int, found *[]string) (masked Value, changed bool) {
	v := arguments[i]
	if v.Kind != String || v.Text == "" {
		return v, false
	}
	names := func(word string) bool { return !strings.ContainsAny(word, " \n=") && secrecyOf(word) != public }
	if name, value, _ := strings.Cut(v.Text, "="); value != "" && names(name) {
		v.Text = name + "=" + hide(value, found)
		return v, true
	}
	if i > 0 && strings.HasPrefix(arguments[i-1].Text, "--") && names(arguments[i-1].Text) && v.Text[0] != '-' {
		v.Text = hide(v.Text, found)
		return v, true
	}
	return v, false
}

func hide(secret string, found *[]string) string {
	if found != nil {
		*found = append(*found, secret)
	}
	return Mask
}
