package saved

import (
	"cmp"
	"strings"

	"evoscope/ingest/internal/fields"
	"evoscope/model/jsontree"
	"evoscope/model/lineage"
)

// ExchangeOf reads {system, user, responses}.
func ExchangeOf(prompt jsontree.Value) lineage.Exchange {
	e := lineage.Exchange{System: fields.Text(prompt.Get("system")), Prompt: cmp.Or(fields.Text(prompt.Get("user")), fields.Text(prompt))}
	for _, response := range prompt.Get("responses").Items {
		e.Response = cmp.Or(e.Response, fields.Text(response))
	}
	e.SideText = changesDescriptionIn(e.Prompt)
	return e
}

// changesDescriptionIn returns the description that a prompt asks the model to edit along with the code, or "".
func changesDescriptionIn(prompt string) string {
	const heading = "# Changes Description\n"
	if !strings.Contains(prompt, heading) { // vectorised, unlike LastIndex
		return ""
	}
	at := strings.LastIndex(prompt, "\n"+heading)
	if at < 0 {
		return ""
	}
	_, block, _ := strings.Cut(prompt[at:], "```text\n")
	return block[:max(strings.LastIndex(block, "\n```"), 0)]
}
