package ingest

import (
	"sync"

	"evoscope/model"
)

// meter adds up how far the first read of each source has come.
type meter struct {
	mu          sync.Mutex
	total, done float64
	reported    float64
	send        func(model.Batch)
}

func newMeter(claims []*claim, send func(model.Batch)) *meter {
	m := &meter{total: 1, send: send}
	for _, c := range claims {
		m.total += float64(c.size)
	}
	return m
}

func (m *meter) part(c *claim) func(share float64) {
	before := 0.0
	return func(share float64) {
		m.mu.Lock()
		defer m.mu.Unlock()
		m.done, before = m.done+(share-before)*float64(c.size), share
		if all := m.done / m.total; all >= m.reported+0.01 {
			m.reported = all
			m.send(model.Batch{Progress: &model.Progress{Share: all}})
		}
	}
}
