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
	// LogStale is true if the "-wal" file is older than the main one, and is ignored. Copying a run twice leaves it so.
	LogStale bool
	// Unfinished is true if a writer that uses no "-wal" file is in the middle of a change, or died there.
	// The database is then read as it was before.
	Unfinished bool

	mainSize, mainTime int64
	logHeader          logHeader
	logEnd             int64
}

// overlay is the pages of a side file that stand in for those of the main file. The zero value has none.
type overlay struct {
	pages     map[int64]int64 // from a page's number to its offset
	pageSize  int64
	pageCount int64 // of the database that results
}

// image is the database as of its last commit: the main file, with a side file laid over it.
type image struct {
	path     string
	main     *os.File
	mainInfo fs.FileInfo
	header   mainHeader
	ahead    readAhead // of the main file
	// These are nil if there is none. side is the one that the overlay is of.
	log, journal, side *os.File
	overlay
	journalLook journalLook
	version     Version
	// cut is set once a page was asked for that the files do not have.
	cut bool
}

// openImage looks at the main file first, so that the side files cover any change to it that is under way.
func openImage(path string, index *logIndex, journal *journalIndex) (*image, error) {
	main, info, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	m := &image{path: path, main: main, mainInfo: info, header: readHeader(main, 0), ahead: readAhead{file: main}}
	m.version = Version{Written: info.ModTime(), mainSize: info.Size(), mainTime: info.ModTime().UnixNano()}
	if err := m.layLog(index); err != nil {
		main.Close()
		return nil, err
	}
	m.journal, m.journalLook = openJournal(path)
	if m.journal != nil && m.side == nil {
		journal.update(m.journal, m.journalLook)
		m.side, m.overlay = m.journal, journal.overlay
	}
	m.version.Unfinished = m.journal != nil
	m.version.Size = m.size()
	return m, nil
}

func (m *image) layLog(index *logIndex) error {
	log, info, err := openRegular(m.path + "-wal")
	if errors.Is(err, fs.ErrNotExist) {
		*index = logIndex{}
		return nil
	}
	if err != nil {
		return err
	}
	m.log = log
	index.update(log, info.Size())
	m.version.LogDamaged = index.damaged
	m.version.logHeader = index.header
	m.version.logEnd = index.end
	m.version.LogStale = m.hasOutgrown(index.overlay)
	if index.pageCount == 0 || m.version.LogStale {
		return nil
	}
	m.side, m.overlay = log, index.overlay
	if info.ModTime().After(m.version.Written) {
		m.version.Written = info.ModTime()
	}
	return nil
}

// hasOutgrown reports whether the main file has more pages than the log's last commit, which it can only have
// by being newer. The exception is a vacuum, which is either automatic, or counts as a change of the schema.
func (m *image) hasOutgrown(log overlay) bool {
	if log.pageCount == 0 || m.header.pageCount() <= log.pageCount || m.header.vacuumsItself() {
		return false
	}
	firstPage, logged := log.pages[1]
	return !logged || readHeader(m.log, firstPage).schemaChanges() <= m.header.schemaChanges()
}

// mainHeader is the start of a database's first page.
type mainHeader [56]byte

// readHeader returns the zero header for what is no database.
func readHeader(file io.ReaderAt, offset int64) (h mainHeader) {
	if _, err := file.ReadAt(h[:], offset); err != nil || string(h[:len(Magic)]) != Magic {
		return mainHeader{}
	}
	return h
}

func (h mainHeader) pageCount() int64      { return int64(binary.BigEndian.Uint32(h[28:])) }
func (h mainHeader) schemaChanges() uint32 { return binary.BigEndian.Uint32(h[40:]) }
func (h mainHeader) vacuumsItself() bool   { return binary.BigEndian.Uint32(h[52:]) != 0 }

func (h mainHeader) pageSize() int64 {
	if size := binary.BigEndian.Uint16(h[16:]); size != 1 {
		return int64(size)
	}
	return 65536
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

// size believes the header of a file that is cut, since SQLite would otherwise refuse all of it.
func (m *image) size() int64 {
	if m.pages != nil {
		return m.pageCount * m.pageSize
	}
	return max(m.mainInfo.Size(), m.header.pageSize()*m.header.pageCount())
}

// readAt serves a read, which SQLite never lets cross a page.
func (m *image) readAt(p []byte, offset int64) (int, error) {
	var file io.ReaderAt = &m.ahead
	at := offset
	if m.pages != nil {
		if start, laidOver := m.pages[offset/m.pageSize+1]; laidOver {
			file = m.side
			at = start + offset%m.pageSize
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
	journal, look := openJournal(m.path)
	if journal != nil {
		journal.Close()
	}
	if look != m.journalLook {
		return false
	}
	return m.log == nil || headerOf(m.log) == m.version.logHeader
}

func (m *image) close() {
	m.ahead.release()
	m.main.Close()
	for _, side := range []*os.File{m.log, m.journal} {
		if side != nil {
			side.Close()
		}
	}
}
