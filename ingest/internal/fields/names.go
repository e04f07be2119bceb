package fields

import (
	"fmt"
	"sync"

	"evoscope/model/curves"
	"evoscope/model/lineage"
)

// ErrTooManyNames refuses a record.
var ErrTooManyNames = fmt.Errorf("the record would take the run past %d metric names, and was not read", curves.MaxNames)

// Table gives all the programs of a run one Field for each metric's name.
type Table struct {
	mu     sync.RWMutex
	byName map[string]*lineage.Field
}

// Get returns the shared field of a name, or a new one that Admit may share.
func (t *Table) Get(name []byte) (field *lineage.Field, known bool) {
	t.mu.RLock()
	field = t.byName[string(name)]
	t.mu.RUnlock()
	if field == nil {
		return &lineage.Field{Name: string(name)}, false
	}
	return field, true
}

// Admit adds the new names of a record, all or none, so that one absurd record
// does not use up the room of those after it.
func (t *Table) Admit(metrics lineage.Metrics) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	room := curves.MaxNames - len(t.byName)
	for _, m := range metrics {
		if t.byName[m.Name] == nil {
			room--
		}
	}
	if room < 0 {
		return false
	}
	if t.byName == nil {
		t.byName = map[string]*lineage.Field{}
	}
	for i, m := range metrics {
		if t.byName[m.Name] == nil {
			t.byName[m.Name] = &lineage.Field{Name: m.Name}
		}
		if m.Other == nil {
			metrics[i].Field = t.byName[m.Name]
		}
	}
	return true
}
