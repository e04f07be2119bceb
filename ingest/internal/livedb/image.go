package livedb

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"evoscope/ingest/internal/tail"
)

// Magic is how every SQLite database begins.
const Magic = "SQLite format 3\x00"

var errCut = errors.New("the file is cut short")

// Version tells one committed state of a database from another. Compare with ==.
type Version struct {
	// Size is that of the database, in bytes.
	Size int64
	// Written is when one of its files last changed.
	Written time.Time
	// LogDamaged is true if the "-wal" file holds commits that cannot be read.
	LogDamaged bool
	// Unfinished is true if a writer that uses no "-wal" file is in the middle of a change, or died there.
	Unfinished bool

	mainSize, mainTime int64
	logHeader          logHeader
	logEnd             int64
}

// image is the database as a checkpoint would leave it: the main file with the log laid over it.
type image struct {
	path     string
	main     *os.File
	mainInfo fs.FileInfo
	ahead    readAhead // of the main file
	log      *os.File  // nil if there is none
	index    *logIndex
	version  Version
	// cut is set once a page was asked for that the files do not have.
	cut bool
}

// openImage looks at the main file first, so that the log covers any checkpoint that is under way.
func openImage(path string, index *logIndex) (*image, error) {
	main, info, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	m := &image{path: path, main: main, mainInfo: info, ahead: readAhead{file: main}, index: index}
	written := info.ModTime()
	log, logInfo, err := openRegular(path + "-wal")
	switch {
	case errors.Is(err, fs.ErrNotExist):
		*index = logIndex{}
	case err != nil:
		main.Close()
		return nil, err
	default:
		m.log = log
		index.update(log, logInfo.Size())
		if index.pageCount > 0 && logInfo.ModTime().After(written) {
			written = logInfo.ModTime()
		}
	}
	m.version = Version{
		Size: m.size(), Written: written, LogDamaged: index.damaged, Unfinished: hasLiveJournal(path),
		mainSize: info.Size(), mainTime: info.ModTime().UnixNano(), logHeader: index.header, logEnd: index.end,
	}
	return m, nil
}

func openRegular(path string) (*os.File, fs.FileInfo, error) {
	file, err := tail.Open(path)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = &fs.PathError{Op: "open", Path: path, Err: errors.New("not a regular file")}
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// hasLiveJournal reports whether a rollback journal is in force, so that the main file may hold half of a change.
func hasLiveJournal(path string) bool {
	journal, _, err := openRegular(path + "-journal")
	if err != nil {
		return false
	}
	defer journal.Close()
	var first [1]byte
	_, err = journal.ReadAt(first[:], 0)
	return err == nil && first[0] != 0
}

// size believes the header of a file that is cut, since SQLite would otherwise refuse all of it.
func (m *image) size() int64 {
	if m.index.pageCount > 0 {
		return m.index.pageCount * m.index.header.pageSize()
	}
	var header [32]byte
	if _, err := m.main.ReadAt(header[:], 0); err != nil || string(header[:len(Magic)]) != Magic {
		return m.mainInfo.Size()
	}
	pageSize := int64(binary.BigEndian.Uint16(header[16:]))
	if pageSize == 1 {
		pageSize = 65536
	}
	return max(m.mainInfo.Size(), pageSize*int64(binary.BigEndian.Uint32(header[28:])))
}

// readAt serves a read, which SQLite never lets cross a page.
func (m *image) readAt(p []byte, offset int64) (int, error) {
	var file io.ReaderAt = &m.ahead
	at := offset
	if m.index.pageCount > 0 {
		pageSize := m.index.header.pageSize()
		if start, logged := m.index.pages[offset/pageSize+1]; logged {
			file = m.log
			at = start + offset%pageSize
		}
	}
	n, err := file.ReadAt(p, at)
	if errors.Is(err, io.EOF) && m.version.Size > 0 {
		m.cut = true
		return n, errCut // given the end of the file, SQLite would take the rest for zeros
	}
	// With these two bytes at 1, SQLite looks for no log of its own.
	for _, position := range []int64{18, 19} {
		if i := position - offset; i >= 0 && i < int64(n) {
			p[i] = 1
		}
	}
	return n, err
}

// hasMagic reports whether the main file begins as a database does, as far as it goes.
func (m *image) hasMagic() bool {
	start := make([]byte, len(Magic))
	n, _ := m.main.ReadAt(start, 0) // a shorter file is judged by what it has
	return string(start[:n]) == Magic[:n]
}

// held reports whether all that was read since the image was opened belongs together.
func (m *image) held() bool {
	info, err := m.main.Stat()
	if err != nil || info.Size() != m.mainInfo.Size() || !info.ModTime().Equal(m.mainInfo.ModTime()) {
		return false
	}
	return m.log == nil || headerOf(m.log) == m.version.logHeader
}

func (m *image) close() {
	m.ahead.release()
	m.main.Close()
	if m.log != nil {
		m.log.Close()
	}
}
