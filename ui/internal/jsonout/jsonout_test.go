package jsonout

import (
	"math"
	"testing"
)

func TestFieldsAreOneObjectThatIsSafeOnATerminal(t *testing.T) {
	type name struct{ Name string }
	type score struct{ Score Number }
	got, err := Encode(Fields{name{"<a>\u202e"}, struct{}{}, score{Number(math.NaN())}}, "")
	if want := `{"Name":"<a>\u202e","Score":null}` + "\n"; got != want || err != nil {
		t.Errorf("got %q, want %q: %v", got, want, err)
	}
}
