package words

import (
	"testing"

	"evoscope/model/report"
)

func TestSampledEditsSayAbout(t *testing.T) {
	survey := report.Survey{Programs: 120, Read: 120, Edits: report.EditCounts{All: 120, Missed: 41}}
	if got := Edits(survey); got != "41 of 120 did not match" {
		t.Errorf("of all: %s", got)
	}
	survey.Programs = 30_000
	if got := Edits(survey); got != "about 10,000 of 30,000 did not match (from a sample of 120 of 30,000 programs)" {
		t.Errorf("of a sample: %s", got)
	}
}
