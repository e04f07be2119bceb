package lineage

import (
	"hash/maphash"
	"math/bits"
	"sync"
	"time"
)

// textCache keeps the records last loaded, and the outcomes of the last long
// replays, from which a descendant's code is a few steps.
type textCache struct {
	mu      sync.Mutex
	records recent[*Fact, *Record]
	replays recent[*Program, Code]
	// milestones spare a program that is looked at out of order from replaying its whole chain.
	milestones milestones
	failedAt   time.Time // when a replay last ended at a record that could not be read
	epoch      int       // changes when the facts behind a replay may have
}

const cacheBudget = 8 << 20

// retryAfter is how long a record that could not be read is taken to stay so.
const retryAfter = time.Second

// recent holds what was last put in it, up to cacheBudget.
type recent[K comparable, V any] struct {
	values map[K]V
	queue  []sized[K]
	size   int
}

type sized[K comparable] struct {
	key  K
	size int
}

func (r *recent[K, V]) put(key K, value V, size int) {
	const fewest = 4 // however large they are
	if _, held := r.values[key]; held {
		return
	}
	if r.values == nil {
		r.values = map[K]V{}
	}
	r.values[key] = value
	r.queue = append(r.queue, sized[K]{key, size})
	r.size += size
	for r.size > cacheBudget && len(r.queue) > fewest {
		r.size -= r.queue[0].size
		delete(r.values, r.queue[0].key)
		r.queue = r.queue[1:]
	}
}

// milestones keeps the code of one program in so many, and thins them out as they outgrow their budget.
type milestones struct {
	codes map[*Program]Code
	size  int
	// rarity is the number of zeros that end the hash of a milestone.
	rarity int
}

const milestoneBudget = 16 << 20

var milestoneSeed = maphash.MakeSeed()

func (m *milestones) marks(p *Program) bool {
	return bits.TrailingZeros64(maphash.Comparable(milestoneSeed, p)) >= m.rarity
}

func (m *milestones) put(p *Program, code Code) {
	if _, held := m.codes[p]; held || code.From == NotRecorded || !m.marks(p) {
		return
	}
	if m.codes == nil {
		m.codes = map[*Program]Code{}
	}
	m.codes[p] = code
	m.size += sizeOf(code)
	for m.size > milestoneBudget {
		m.rarity++
		for p, code := range m.codes {
			if !m.marks(p) {
				delete(m.codes, p)
				m.size -= sizeOf(code)
			}
		}
	}
}

func sizeOf(code Code) int {
	const entrySize = 128
	return entrySize + len(code.Text)
}

func (r *Run) load(f *Fact) (*Record, error) {
	c := &r.texts
	c.mu.Lock()
	record := c.records.values[f]
	c.mu.Unlock()
	if record != nil {
		return record, nil
	}
	record, err := f.Source.Store.Load(f)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.records.put(f, record, record.Size)
	return record, nil
}

func (c *textCache) now() (epoch int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.epoch
}

// keep remembers what a replay gave, even if that is no code, unless the run has changed since it began.
func (c *textCache) keep(p *Program, code Code, epoch int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if epoch == c.epoch {
		c.replays.put(p, code, sizeOf(code))
		c.milestones.put(p, code)
	}
	if code.Err != nil {
		c.failedAt = time.Now()
	}
}

func (c *textCache) forgetReplay() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.replays = recent[*Program, Code]{}
	c.milestones = milestones{}
	c.epoch++
}

func (c *textCache) replayed(p *Program) (Code, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if code, known := c.milestones.codes[p]; known {
		return code, true
	}
	code, known := c.replays.values[p]
	if code.Err != nil && time.Since(c.failedAt) > retryAfter {
		c.replays = recent[*Program, Code]{}
		return Code{}, false
	}
	return code, known
}

func (c *textCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.records = recent[*Fact, *Record]{}
}
