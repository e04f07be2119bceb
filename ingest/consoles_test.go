package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestARunIsGivenTheConsoleInItsFolder(t *testing.T) {
	dir := folderOf(t, map[string]string{"job/metrics.jsonl": steps(1, 3, 1)})
	f := follow(t, often, dir)
	awaitConsole := func(want any) {
		t.Helper()
		f.await(func() string { return difference(fmt.Sprint(f.Runs[0].Console), fmt.Sprint(want)) })
	}
	awaitConsole(nil)
	printed := write(t, filepath.Join(dir, "job", "slurm-1.out"), "step 1\n")
	awaitConsole(printed)
	must(t, os.Remove(printed))
	awaitConsole(nil)
}
