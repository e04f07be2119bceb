package source

import (
	"evoscope/ingest/internal/tail"
	"evoscope/model"
)

// Divided is a Source whose file holds several runs. Their paths are FILE/name, which a user can give as a PATH.
type Divided interface {
	// Connect is called once, before the first Read.
	Connect(send func(model.Batch))
}

// Runs is embedded by a Divided source. Its Retract must call DropAll.
type Runs struct {
	send func(model.Batch)
	sent map[model.Key]bool
}

// Connect implements Divided.
func (r *Runs) Connect(send func(model.Batch)) { r.send, r.sent = send, map[model.Key]bool{} }

// SinkFor returns a sink like the source's own, for one of its runs. The first change makes the run.
func (r *Runs) SinkFor(key model.Key, like tail.Sink) tail.Sink {
	r.sent[key] = true
	like.Apply = func(change func(*model.Run)) { r.send(model.Batch{Run: key, Apply: change}) }
	return like
}

// Drop takes a run away.
func (r *Runs) Drop(key model.Key) {
	delete(r.sent, key)
	r.send(model.Batch{Run: key, Gone: true})
}

// DropAll takes away every run that SinkFor was asked for.
func (r *Runs) DropAll() {
	for key := range r.sent {
		r.Drop(key)
	}
}
