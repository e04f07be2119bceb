package saved

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"evoscope/ingest/internal/tail"
	"evoscope/model"
)

func TestAProgramEditedInPlaceIsReadAgain(t *testing.T) {
	programs := filepath.Join(t.TempDir(), "programs")
	if err := os.Mkdir(programs, 0o755); err != nil {
		t.Fatal(err)
	}
	save := func(score int, age time.Duration) {
		path := filepath.Join(programs, "a.json")
		if err := os.WriteFile(path, fmt.Appendf(nil, `{"id": "a", "metrics": {"score": %d}}`, score), 0o644); err != nil {
			t.Fatal(err)
		}
		if err := os.Chtimes(path, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
	}
	save(1, time.Hour)
	for _, folder := range []string{programs, filepath.Dir(programs)} {
		if err := os.Chtimes(folder, time.Time{}, time.Now().Add(-time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	c, sent := NewFolder("", Dialect{CodeKey: "code"}).newCheckpoint(programs), 0
	readLater := func() {
		c.listing.at = c.listing.at.Add(-relistAfter - time.Second)
		c.Read(t.Context(), tail.Sink{Apply: func(func(*model.Run)) { sent++ }})
	}
	readLater()
	readLater()
	if sent != 1 {
		t.Fatalf("an unchanged checkpoint was sent %d times", sent)
	}
	save(2, 0)
	readLater()
	if sent != 2 {
		t.Error("the edit was not sent")
	}
}
