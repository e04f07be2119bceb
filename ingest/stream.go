package ingest

import (
	"context"
	"errors"
	"fmt"
	"io"

	"evoscope/ingest/internal/tail"
	"evoscope/model"
)

func (s *Session) newStream(name string, open func() (io.Reader, error)) (*node, error) {
	if n := s.nodes[name]; n != nil {
		return n, nil
	}
	file, ended, err := tail.NewStream(name, open, func() {
		select {
		case s.wake <- struct{}{}:
		default:
		}
	})
	return &node{path: name, file: file, ended: ended}, err
}

func (s *Session) awaitStreams(ctx context.Context) {
	for _, root := range s.roots {
		if root.ended != nil {
			select {
			case err := <-root.ended:
				s.endStream(root, err)
			case <-ctx.Done():
			}
		}
	}
}

func (s *Session) checkStream(n *node) {
	select {
	case err := <-n.ended:
		s.endStream(n, err)
	default:
	}
}

func (s *Session) endStream(n *node, err error) {
	n.drained, n.stamp = true, tail.Stamp{} // what it has given is now all that there is to judge it by
	if errors.Is(err, tail.ErrTemporary) {
		s.failure = fmt.Errorf("%s: %w", n.path, err)
	}
	if err != nil {
		warning := *tail.Unreadable(n.path, err)
		s.send(model.Batch{Apply: func(r *model.Run) { r.Warn(warning) }})
	}
}
