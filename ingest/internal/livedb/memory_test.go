package livedb

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ncruces/go-sqlite3"
)

var blobs = Table{Name: "blobs", Columns: []string{"data"}}

func databaseOf(t *testing.T, sizes ...int) string {
	path := filepath.Join(t.TempDir(), "test.sqlite")
	conn, err := sqlite3.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	script := "PRAGMA synchronous = OFF; CREATE TABLE blobs (data);"
	for _, size := range sizes {
		script += fmt.Sprintf("INSERT INTO blobs VALUES (zeroblob(%d));", size)
	}
	if err := conn.Exec(script); err != nil {
		t.Fatal(err)
	}
	return path
}

func sizesIn(t *testing.T, d *DB) (sizes []int, err error) {
	t.Cleanup(d.Release)
	size := func(row Row) int { return len(row.Bytes(0)) }
	err = Scan(t.Context(), d, blobs, First, size, func(rows []int, _ float64) { sizes = append(sizes, rows...) })
	return sizes, err
}

func TestAnOversizedRowCostsOnlyItself(t *testing.T) {
	usualMemory, largeMemory = 1<<20, 4<<20
	t.Cleanup(func() { usualMemory, largeMemory = usualLimit, largeLimit })
	sizes, err := sizesIn(t, New(databaseOf(t, 5<<20, 1, 1<<20, 5<<20, 2, 5<<20)))
	if !slices.Equal(sizes, []int{1, 1 << 20, 2}) || !strings.Contains(fmt.Sprint(err), "3 rows of blobs were not read, from row 1") {
		t.Errorf("got %v, %v", sizes, err)
	}
}

func TestFewConnectionsStayOpen(t *testing.T) {
	path := databaseOf(t, 1)
	for range 3 * mostOpen {
		if sizes, err := sizesIn(t, New(path)); len(sizes) != 1 {
			t.Fatal(err)
		}
	}
	connected.Lock()
	defer connected.Unlock()
	if open := len(connected.list); open > mostOpen {
		t.Errorf("%d are open", open)
	}
}
