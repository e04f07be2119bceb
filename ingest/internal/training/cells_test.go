package training

import "testing"

func TestParseClock(t *testing.T) {
	for text, want := range map[string]float64{
		"0:01:05": 65, "2 days, 3:04:05.5": 183845.5, "1 day, 0:00:00": 86400,
		"1970-01-02 00:00:01": 86401, "1970-01-02T01:00:00.25+01:00": 86400.25,
		"soon": 0, "1:05": 0, "2026-13-01 00:00:00": 0,
	} {
		if got, ok := ParseClock(text); got != want || ok != (want != 0) {
			t.Errorf("%s: got %v, %v", text, got, ok)
		}
	}
}
