package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evoscope/ingest/autoresearch/internal/git/gittest"
)

func program(version int) string {
	return strings.Repeat("import this\n", 20) + fmt.Sprintln("LR =", version)
}

func history(t *testing.T) (*gittest.Repository, []string) {
	written := gittest.New(t)
	var hashes []string
	for i := range 6 {
		hashes = append(hashes, written.Commit(gittest.Files{"src/train.py": program(i), "README": "same"}))
	}
	return written, hashes
}

func checkHistory(t *testing.T, r *Repository, hashes []string) {
	t.Helper()
	commits := r.Commits(append(hashes, "0000000"))
	if len(commits) != len(hashes) {
		t.Fatalf("found %d commits", len(commits))
	}
	for i, hash := range hashes {
		content, _, err := r.Snapshot(commits[hash].Tree).File("src/train.py")
		if string(content) != program(i) || commits[hash].Time != float64(1_800_000_300+300*i) {
			t.Errorf("commit %d: %q at %v, %v", i, content, commits[hash].Time, err)
		}
	}
	changed, err := r.Changed(commits[hashes[0]].Tree, commits[hashes[1]].Tree, 9, func(string) bool { return false })
	if got := fmt.Sprint(changed, err); got != "[src/train.py] <nil>" {
		t.Error(got)
	}
}

func TestLooseAndPacked(t *testing.T) {
	written, hashes := history(t)
	checkHistory(t, Around(filepath.Join(written.Dir, "src")), hashes)
	r := Around(written.Dir)
	tree := r.Commits(hashes)[hashes[5]].Tree
	written.Pack()
	if content, _, err := r.Snapshot(tree).File("src/train.py"); string(content) != program(5) {
		t.Errorf("packed while it was open: %v", err)
	}
	checkHistory(t, Around(written.Dir), hashes)
}

func TestWorktreesAndBorrowedObjects(t *testing.T) {
	written, hashes := history(t)
	written.Write(".git/worktrees/night/commondir", "../..\n")
	worktree := t.TempDir()
	if err := os.WriteFile(filepath.Join(worktree, ".git"), []byte("gitdir: "+written.Dir+"/.git/worktrees/night\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	checkHistory(t, Around(worktree), hashes)
	borrower := gittest.New(t)
	borrower.Write(".git/objects/info/alternates", written.Dir+"/.git/objects\n")
	checkHistory(t, Around(borrower.Dir), hashes)
}

func TestACutPackLosesOnlyWhatWasCut(t *testing.T) {
	written, hashes := history(t)
	written.Pack()
	packs, _ := filepath.Glob(filepath.Join(written.Dir, ".git/objects/pack/*.pack"))
	info, _ := os.Stat(packs[0])
	if err := os.Truncate(packs[0], info.Size()*3/4); err != nil {
		t.Fatal(err)
	}
	commits := Around(written.Dir).Commits(hashes)
	if commits[hashes[0]].Time == 0 || commits[hashes[5]].Time != 0 {
		t.Error(commits)
	}
}
