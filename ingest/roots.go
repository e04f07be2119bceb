package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"evoscope/ingest/internal/source"
	"evoscope/ingest/internal/tail"
	"evoscope/model"
)

var errUnknownKind = errors.New(`not a file that evoscope reads: expected one JSON object of metrics a line, such as ` +
	`{"step": 1, "loss": 0.5}, an OpenEvolve trace or log, or an AlphaApollo problem`)

// realPath resolves a path as far as it exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil && path != "-" {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func (s *Session) addRoots(paths []string) error {
	var roots []*node
	for _, path := range paths {
		root, err := s.newRoot(filepath.Clean(path))
		if err != nil {
			return err
		}
		root.root, root.real = root, realPath(root.path)
		if !slices.Contains(s.named, root.real) {
			s.nodes[root.path], roots, s.named = root, append(roots, root), append(s.named, root.real)
		}
	}
	for _, root := range roots {
		// A path inside another is found there, and must not be read twice.
		if slices.ContainsFunc(roots, func(outer *node) bool {
			return outer != root && outer.isDir && root.ended == nil && source.Contains(outer.real, root.real)
		}) {
			delete(s.nodes, root.path)
		} else {
			s.roots = append(s.roots, root)
		}
	}
	return nil
}

func (s *Session) newRoot(path string) (*node, error) {
	if path == "-" {
		return s.newStream(path, func() (io.Reader, error) { return s.options.Stdin, nil })
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s: no such file or folder", path)
	case err != nil:
		return nil, errors.New(tail.Unreadable(path, err).String())
	case info.Mode()&fs.ModeNamedPipe != 0:
		return s.newStream(path, func() (io.Reader, error) { return os.Open(path) })
	case info.IsDir():
		for _, producer := range s.producers {
			if run := producer.Enclosing(path); run != "" {
				return &node{path: run, isDir: true}, nil
			}
		}
		return &node{path: path, isDir: true}, nil
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: %w", path, errUnknownKind)
	}
	return &node{path: path}, s.checkFile(path)
}

// checkFile refuses a named file at once if it will never be a run.
func (s *Session) checkFile(path string) error {
	entry := source.NewEntry(path, path, tail.NewFile(path))
	if _, claimed := s.claimant(entry); claimed != nil {
		return nil
	}
	switch head := entry.Head(); {
	case head.Err != nil:
		return errors.New(tail.Unreadable(path, head.Err).String())
	case s.options.Follow && !hasBegun(head):
		return nil
	case len(bytes.TrimSpace(head.Text)) == 0:
		return fmt.Errorf("%s: the file is empty", path)
	case len(head.Records) == 1 && !head.Records[0].Whole && !head.Document:
		return fmt.Errorf("%s:1: the first record is cut or damaged, and there is no other", path)
	}
	return fmt.Errorf("%s: %w", path, errUnknownKind)
}

// hasBegun reports whether enough is written to say what a file is not.
func hasBegun(head *tail.Head) bool {
	return head.Document || bytes.Contains(bytes.TrimLeft(head.Text, " \r\n"), []byte("\n")) || len(head.Text) > 4096 && len(head.Records) == 0
}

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
				s.setTrouble(root, err)
			case <-ctx.Done():
			}
		}
	}
}

// Named returns, for each path given to Open, the runs that it stands for: the
// one at that path if there is one, or else all below it.
func (s *Session) Named(w *model.Workspace) [][]*model.Run {
	at, below := make([][]*model.Run, len(s.named)), make([][]*model.Run, len(s.named))
	for _, run := range w.Runs {
		real := realPath(run.Path)
		for i, path := range s.named {
			if real == path {
				at[i] = append(at[i], run)
			} else if source.Contains(path, real) || source.Contains(path, filepath.Join(realPath(filepath.Dir(run.Path)), filepath.Base(run.Path))) ||
				len(s.named) == 1 {
				below[i] = append(below[i], run)
			}
		}
	}
	for i := range at {
		if at[i] == nil {
			at[i] = below[i]
		}
	}
	return at
}

// IsInput reports whether a file is one that a finished Load has read, or lies in a checkpoint that it has.
func (s *Session) IsInput(path string) bool {
	target, err := os.Stat(path)
	if err != nil {
		return false
	}
	dir := filepath.Dir(realPath(path))
	for _, n := range s.nodes {
		if n.claim == nil {
			continue
		}
		if info, err := os.Stat(n.path); err == nil && os.SameFile(info, target) {
			return true
		}
		if real := realPath(n.path); n.isDir && (dir == real || dir == filepath.Dir(real) && filepath.Ext(path) == ".json") {
			return true
		}
	}
	return false
}
