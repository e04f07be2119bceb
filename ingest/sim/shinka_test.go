package sim

import (
	"os"
	"path/filepath"
	"testing"
)

// shinkaFacts asks SQLite what a database holds.
func shinkaFacts(t *testing.T, data []byte) (facts Facts) {
	path := filepath.Join(t.TempDir(), shinkaDatabase)
	must(t, os.WriteFile(path, data, 0o644))
	must(t, withDatabase(path, func(db *database) {
		query, _, err := db.conn.Prepare("SELECT id, (SELECT count(*) FROM programs) FROM programs WHERE correct ORDER BY combined_score DESC")
		must(t, err)
		defer query.Close()
		if query.Step() {
			facts = Facts{BestID: query.ColumnText(0), Programs: query.ColumnInt(1)}
		}
	}))
	return facts
}
