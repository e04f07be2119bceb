package secret

import (
	"slices"
	"strings"
	"testing"

	"evoscope/model/jsontree"
)

func object(key string, members ...jsontree.Value) jsontree.Value {
	return jsontree.Value{Kind: jsontree.Object, Key: key, Items: members}
}
func list(key string, items ...jsontree.Value) jsontree.Value {
	return jsontree.Value{Kind: jsontree.Array, Key: key, Items: items}
}
func text(key, s string) jsontree.Value {
	return jsontree.Value{Kind: jsontree.String, Key: key, Text: s}
}
func number(key, s string) jsontree.Value {
	return jsontree.Value{Kind: jsontree.Number, Key: key, Text: s}
}

func TestMasked(t *testing.T) {
	const secret = "31415926"
	for _, v := range []jsontree.Value{
		text("api_key", secret), number("api_key", secret), number("PASSWORD", secret), text("X-Api-Key-2", secret), text("token", secret),
		list("api_keys", text("", secret), number("", secret)), object("credentials", text("user", secret)),
		list("branches", object("", object("cfg", text("apiKey", secret)))),
		list("overrides", text("", "model.api_key="+secret)), list("argv", text("", "--api-key"), text("", secret)),
		text("url", "https://me:"+secret+"@example.com"), text("url", "https://example.com/?key="+secret+"&a=b"),
	} {
		v = object("", v)
		if masked := Masked(v).String(); strings.Contains(masked, secret) || !strings.Contains(masked, Mask) || !strings.Contains(v.String(), secret) {
			t.Errorf("%s became %s", v, masked)
		}
	}
	plain := object("", number("max_tokens", "5"), text("eos_token", "</s>"), text("step_key", "step"), text("tokenizer", "t"), text("api_key", ""),
		object("token", number("mean", "1")), number("secrets", "3"), number("pass@1", "1"), text("url", "http://localhost:8000/v1"),
		list("overrides", text("", "max_tokens=5"), text("", "--seed"), text("", "1")))
	if masked := Masked(plain); !masked.Equal(plain) {
		t.Errorf("masked too much: %s", masked)
	}
	if got := In(object("", plain, text("api_key", secret))); !slices.Equal(got, []string{secret}) {
		t.Errorf("secrets %q", got)
	}
}

func TestMaskedGoesByNamesAndLeavesCode(t *testing.T) {
	const secret = "Zq81wPx4"
	for _, v := range []jsontree.Value{
		text("llm.token", secret), text("ACME_TOKEN", secret), text("GEMINI_KEY", secret), text("azureKey", secret),
		object("comet", text("key", secret)), text("vendor_key", secret+secret), text("extra", `{"password": "`+secret+`"}`),
		object("prompt", text("api_key", secret)), object("env", text("name", "WANDB_API_KEY"), text("value", secret)),
		object("tag", text("Value", secret), text("Key", "hf-token")), list("pair", text("", "API_KEY"), text("", secret+secret)),
	} {
		if masked := Masked(v).String(); strings.Contains(masked, secret) {
			t.Errorf("%s: %s", v.Key, masked)
		}
	}
	const code = `get("https://ada:pw@host/", api_key="k")`
	plain := object("", text("child_code", code), object("prompt", text("user", code)), list("policy_actions", text("", code)),
		text("pad_token", "[PAD]"), text("reward_fn_key", "data_source"), object("sort", text("key", "loss")), text("token", "0.25"),
		object("field", text("name", "token"), text("value", "the")), list("columns", text("", "token"), text("", "count")))
	if masked := Masked(plain); !masked.Equal(plain) {
		t.Errorf("got %s", masked)
	}
}

func TestMaskedThroughoutTakesPromptsAsCode(t *testing.T) {
	v := object("", object("prompt", text("system_message", "token = tokens[0], with the API key "+plainKey)))
	if got := MaskedThroughout(v).Get("prompt", "system_message").Text; got != "token = tokens[0], with the API key "+Mask || !Masked(v).Equal(v) {
		t.Errorf("got %s", got)
	}
}
