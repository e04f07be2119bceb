package saved

import (
	"os"
	"path/filepath"
	"testing"
)

func TestGrowingProgramIsReadAndRememberedOnce(t *testing.T) {
	const record = `{"id": "a", "code": "pass"}`
	r, dir := NewFolder("", Dialect{CodeKey: "code"}), t.TempDir()
	c, read := r.newCheckpoint(dir), 0
	for n := range len(record) + 3 {
		if err := os.WriteFile(filepath.Join(dir, "a.json"), []byte(record[:min(n, len(record))]), 0o644); err != nil {
			t.Fatal(err)
		}
		facts, _ := c.readPrograms(t.Context())
		read += len(facts)
	}
	if read != 1 || len(r.files) != 1 {
		t.Errorf("read %d times, and remembered %d times", read, len(r.files))
	}
}
