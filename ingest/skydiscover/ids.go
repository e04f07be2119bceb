package skydiscover

import (
	"cmp"
	"sync"
)

// shortLength is how much of an id AdaEvolve's log prints.
const shortLength = 8

func shortID(id string) string { return id[:min(len(id), shortLength)] }

// idTable completes short ids from the whole ones that checkpoints and statistics give.
type idTable struct {
	mu    sync.Mutex
	whole map[string]string // "" where two ids begin alike
	// asked are the short ids that have been completed, or left as they were.
	asked    map[string]bool
	outdated bool
}

func newIDTable() *idTable { return &idTable{whole: map[string]string{}, asked: map[string]bool{}} }

func (t *idTable) add(ids ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, id := range ids {
		if len(id) <= shortLength {
			continue
		}
		short := id[:shortLength]
		switch known, seen := t.whole[short]; {
		case !seen:
			t.whole[short] = id
		case known != id && known != "":
			t.whole[short] = ""
		default:
			continue
		}
		t.outdated = t.outdated || t.asked[short]
	}
}

func (t *idTable) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.whole)
	clear(t.asked)
}

// complete returns the one id that begins with a short one, or else what it was given.
func (t *idTable) complete(id string) string {
	if len(id) != shortLength {
		return id
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.asked[id] = true
	return cmp.Or(t.whole[id], id)
}

// takeOutdated reports whether complete would now answer differently, since it was last asked.
func (t *idTable) takeOutdated() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	outdated := t.outdated
	t.outdated = false
	return outdated
}
