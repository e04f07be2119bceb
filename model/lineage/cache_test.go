package lineage

import (
	"fmt"
	"strings"
	"testing"
)

func TestADeepChainIsNotReplayedForEachProgram(t *testing.T) {
	const depth, looks = 2000, 20
	filler := strings.Repeat("x", 4*milestoneBudget/depth)
	replays := 0
	r := NewRunWith(Rules{Replay: func(e Exchange, _, _ string) string {
		replays++
		return e.Response + filler
	}})
	records := shelf{"p0": {Code: "0"}}
	facts := []Fact{{ID: "p0", HasCode: true}}
	for i := 1; i <= depth; i++ {
		id := fmt.Sprint("p", i)
		records[id] = Record{Exchange: Exchange{Response: id}}
		facts = append(facts, Fact{ID: id, Parent: fmt.Sprint("p", i-1), Time: float64(i), HasResponse: true})
	}
	source := &Source{Origin: FromTrace, Store: records}
	for i := range facts {
		facts[i].Source = source
	}
	r.Add(facts)
	r.Settle()
	for i := depth; i > 0; i -= depth / looks {
		id := fmt.Sprint("p", i)
		equal(t, id, r.Code(r.Program(id)).Text == id+filler, true)
	}
	if replays > 2*depth {
		t.Errorf("%d replays for a chain of %d", replays, depth)
	}
}
