package tail

import (
	"io"
	"io/fs"
	"os"
	"syscall"
)

// input is bytes that can be read at any offset: a path, or a spool.
type input interface {
	stat() (fs.FileInfo, error)
	open() (handle, error)
}

type handle interface {
	io.ReaderAt
	io.Closer
	Stat() (fs.FileInfo, error)
}

// diskFile is opened only while it is read, so a thousand runs need no descriptors.
type diskFile string

func (path diskFile) stat() (fs.FileInfo, error) { return os.Stat(string(path)) }

func (path diskFile) open() (handle, error) { return open(string(path)) }

// Open opens a file for reading. It does not hang if that has become a named pipe.
func Open(path string) (*os.File, error) {
	file, err := open(path)
	if err == nil && anySentinel() {
		if info, err := file.Stat(); err == nil {
			noteRead(info)
		}
	}
	return file, err
}

func open(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// NewStream follows a stream under a name. It calls wake whenever more has
// arrived, and sends on done how the stream ended.
func NewStream(name string, open func() (io.Reader, error), wake func()) (f *File, done <-chan error, err error) {
	s, err := newSpool()
	if err != nil {
		return nil, nil, err
	}
	ended := make(chan error, 1)
	go func() {
		stream, err := open()
		if err == nil {
			_, err = io.Copy(wakingWriter{s.File, wake}, stream)
		}
		ended <- err
		wake()
	}()
	return &File{Path: name, raw: s, stream: s}, ended, nil
}

// IsStream reports whether the file is a pipe or standard input.
func (f *File) IsStream() bool { return f.stream != nil }

type wakingWriter struct {
	file *os.File
	wake func()
}

func (w wakingWriter) Write(p []byte) (int, error) {
	defer w.wake()
	n, err := w.file.Write(p)
	return n, spoolError(err)
}
