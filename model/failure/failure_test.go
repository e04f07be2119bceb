package failure

import "testing"

func TestKinds(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"no 'n'. Have: ['error'].", "no 'n'. Have: ['error', 'timeout'].", true},
		{"Error code: 429", "Error code: 500", false},
		{"no 'n'", "no 'm'", false},
	} {
		var table Table
		if same := table.Of(c.a).Kind == table.Of(c.b).Kind; same != c.same {
			t.Errorf("%q and %q: the same is %v", c.a, c.b, same)
		}
	}
}
