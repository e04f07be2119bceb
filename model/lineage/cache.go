package lineage

import "sync"

// textCache keeps the records last loaded, up to a budget, and the last code
// that took a long replay, from which its child's is one step.
type textCache struct {
	mu      sync.Mutex
	records map[*Fact]*Record
	queue   []*Fact
	size    int

	program *Program
	code    string
	epoch   int // changes when the facts behind a replay may have
}

const cacheBudget = 8 << 20

func (r *Run) load(f *Fact) (*Record, error) {
	c := &r.texts
	c.mu.Lock()
	record := c.records[f]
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
	if c.records == nil {
		c.records = map[*Fact]*Record{}
	}
	if c.records[f] == nil {
		c.records[f], c.queue, c.size = record, append(c.queue, f), c.size+record.Size
	}
	for c.size > cacheBudget && len(c.queue) > 4 {
		c.size -= c.records[c.queue[0]].Size
		delete(c.records, c.queue[0])
		c.queue = c.queue[1:]
	}
	return record, nil
}

func (c *textCache) now() (epoch int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.epoch
}

// keep remembers a replay, unless the run has changed since it began.
func (c *textCache) keep(p *Program, code string, epoch int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if epoch == c.epoch {
		c.program, c.code = p, code
	}
}

func (c *textCache) forgetReplay() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.program, c.code, c.epoch = nil, "", c.epoch+1
}

func (c *textCache) replayed(p *Program) (string, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.code, c.program == p
}

func (c *textCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.records, c.queue, c.size = nil, nil, 0
}
