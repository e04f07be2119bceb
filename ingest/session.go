// Package ingest finds runs under the paths given, reads them, and keeps
// following them. What it finds goes out as batches for the model.
//
// File events only wake it; what the files hold is the truth, and a slow poll
// looks at them all whether or not there are events.
package ingest

import (
	"context"
	"errors"
	"io"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"evoscope/ingest/alphaapollo"
	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/ingest/metrics"
	"evoscope/ingest/openevolve"
	"evoscope/model"
)

// Options say how to read.
type Options struct {
	// Follow keeps reading after the first pass.
	Follow bool
	// Poll is how often to look for changes that gave no event. With 0 it is a
	// second, or up to ten if there is so much to look at that it would cost
	// more than half a percent of a core.
	Poll time.Duration
	// StepKey names the step field of flat logs; "" finds it.
	StepKey string
	// Stdin is read for the path "-".
	Stdin io.Reader
}

// producers are asked in this order, the least particular last.
func producers(o Options) []source.Producer {
	return []source.Producer{alphaapollo.New(), openevolve.New(), metrics.New(o.StepKey)}
}

// Session reads some paths. Text is loaded through it until Close.
type Session struct {
	options   Options
	producers []source.Producer
	roots     []*node
	named     []string // the real path of each PATH, or of the run around it
	nodes     map[string]*node
	claims    map[model.Key]int
	links     map[string]*node // the real folders and files that symbolic links led to
	due       []*claim
	watcher   *watcher
	wake      chan struct{}

	send    func(model.Batch)
	cancel  context.CancelFunc
	running sync.WaitGroup
}

// Open checks the paths, and fails if one is missing or is a file of no known kind.
func Open(paths []string, o Options) (*Session, error) {
	s := &Session{
		options: o, producers: producers(o), wake: make(chan struct{}, 1), cancel: func() {},
		nodes: map[string]*node{}, claims: map[model.Key]int{}, links: map[string]*node{},
	}
	if err := s.addRoots(paths); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Start begins to read, once. The channel is closed when there is no more to come.
func (s *Session) Start(ctx context.Context) <-chan model.Batch {
	const inFlight = 16 // bounds the memory of chunks that wait for the model
	batches := make(chan model.Batch, inFlight)
	ctx, s.cancel = context.WithCancel(ctx)
	s.send = func(b model.Batch) {
		select {
		case batches <- b:
		case <-ctx.Done():
		}
	}
	s.running.Go(func() {
		defer close(batches)
		if s.options.Follow {
			s.watcher = newWatcher(s.notify)
			defer s.watcher.close()
		} else {
			s.awaitStreams(ctx)
		}
		s.sweep()
		s.readDue(ctx, true)
		s.send(model.Batch{Progress: &model.Progress{Share: 1, Loaded: true}})
		if s.options.Follow {
			s.follow(ctx)
		}
	})
	return batches
}

// Load reads everything once into a workspace, calling progress, if given, as it goes.
func (s *Session) Load(ctx context.Context, w *model.Workspace, progress func(model.Progress)) error {
	for b := range s.Start(ctx) {
		if w.Apply(b); b.Progress != nil && progress != nil {
			progress(*b.Progress)
		}
	}
	w.Settle()
	return context.Cause(ctx)
}

// Close stops reading and removes temporary files.
func (s *Session) Close() {
	s.cancel()
	s.running.Wait()
	for _, n := range s.nodes {
		if n.file != nil {
			n.file.Close()
		}
	}
}

// claim is a source that a producer gave for a node.
type claim struct {
	key    model.Key
	source source.Source
	node   *node
	size   int64
	due    bool
	woken  bool // by an event, since it was last read
	missed int  // changes in a row that only a poll found
}

func (s *Session) schedule(c *claim) {
	if !c.due {
		c.due, s.due = true, append(s.due, c)
	}
}

func (s *Session) sink(key model.Key) tail.Sink {
	return tail.Sink{
		Apply:   func(change func(*model.Run)) { s.send(model.Batch{Run: key, Apply: change}) },
		Advance: func(float64) {},
	}
}

// readDue reads the sources that may have changed, several at a time.
func (s *Session) readDue(ctx context.Context, first bool) {
	due := s.due
	s.due = nil
	meter := newMeter(due, s.send)
	var next atomic.Int64
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(due) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			c := due[i]
			if c.node.claim != c {
				continue
			}
			out := s.sink(c.key)
			if first {
				out.Advance = meter.part(c)
			}
			if changed := c.source.Read(ctx, out); c.woken {
				c.missed = 0
			} else if changed && !first {
				c.missed++
			}
			c.due, c.woken = false, false
			out.Advance(1)
		}
	}
	var workers sync.WaitGroup
	for range min(len(due)-1, runtime.GOMAXPROCS(0)-1, 7) {
		workers.Go(work)
	}
	work()
	workers.Wait()
	s.noticeSilence(due)
}

// notify tells the user of something that concerns no single run.
func (s *Session) notify(file, message string) {
	s.send(model.Batch{Apply: func(r *model.Run) { r.Warn(model.Warning{File: file, Message: message, Severity: model.Notice}) }})
}

// setTrouble records that a path cannot be read, or with a nil error that it can again.
func (s *Session) setTrouble(n *node, err error) {
	if err == nil && !n.troubled || err != nil && n.troubled {
		return
	}
	var warning *model.Warning
	if n.troubled = err != nil; errors.Is(err, errUnknownKind) {
		warning = &model.Warning{File: n.path, Message: err.Error()}
	} else if err != nil {
		warning = tail.Unreadable(n.path, err)
	}
	s.send(model.Batch{Apply: func(r *model.Run) { r.SetFileState(n.path, warning) }})
}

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
