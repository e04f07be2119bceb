package livedb

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"
)

// A connection reserves at once all the address space that it may come to use, and clusters limit
// that (ulimit -v). So the usual connection is small, few stay open, and one at a time is large.
const (
	usualLimit = 32 << 20
	largeLimit = 256 << 20
	mostOpen   = 8
)

// usualMemory and largeMemory are the limits in force. Tests lower them.
var usualMemory, largeMemory int64 = usualLimit, largeLimit

var (
	errTooLarge = fmt.Errorf("a row needs more than %d MiB, or is damaged", largeLimit>>20)
	errNoMemory = errors.New("there is not enough memory to open the database; see ulimit -v")

	oneLarge sync.Mutex

	// connected has the databases with a connection, the oldest first.
	connected struct {
		sync.Mutex
		list []*DB
	}
)

// causeOfPanic explains a panic of the library, which is how it says that it has run out of memory.
func causeOfPanic(err error) error {
	if errors.Is(err, syscall.ENOMEM) {
		return errNoMemory
	}
	return errTooLarge
}

// admit makes room for a connection by closing others that are idle. The caller holds d.mu.
func (d *DB) admit() {
	connected.Lock()
	defer connected.Unlock()
	excess := len(connected.list) + 1 - mostOpen
	connected.list = slices.DeleteFunc(connected.list, func(other *DB) bool {
		if excess <= 0 || !other.mu.TryLock() {
			return false
		}
		defer other.mu.Unlock()
		other.conn.close()
		other.conn = nil
		excess--
		return true
	})
	connected.list = append(connected.list, d)
}

func (d *DB) disconnect() {
	connected.Lock()
	connected.list = slices.DeleteFunc(connected.list, func(other *DB) bool { return other == d })
	connected.Unlock()
	if d.conn != nil {
		d.conn.close()
		d.conn = nil
	}
}
