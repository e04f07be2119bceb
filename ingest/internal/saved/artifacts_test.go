//go:build unix

package saved

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestArtifactFolder(t *testing.T) {
	r := NewFolder(t.TempDir(), Dialect{})
	folder, private := filepath.Join(r.path, "artifacts", "abc"), filepath.Join(r.path, "private")
	if err := errors.Join(
		os.MkdirAll(folder, 0o755), os.Mkdir(private, 0o755), os.WriteFile(filepath.Join(private, "notes"), []byte("not an artifact"), 0o644),
		os.WriteFile(filepath.Join(folder, "big"), bytes.Repeat([]byte("x"), maxArtifactSize+1), 0o644),
		os.WriteFile(filepath.Join(folder, "stderr"), []byte("oops"), 0o644),
		os.Symlink(filepath.Join(private, "notes"), filepath.Join(folder, "link")), syscall.Mkfifo(filepath.Join(folder, "pipe"), 0o644),
		os.Symlink(private, filepath.Join(r.path, "artifacts", "linked")),
	); err != nil {
		t.Fatal(err)
	}
	const found = "the first 1048576 of 1048577 bytes|not read: not a regular file|not read: not a regular file|oops"
	for _, c := range []struct{ id, folder, want string }{
		{"abc", folder, found},
		{"abc", `C:\elsewhere\artifacts\abc`, found},
		{"abc", private, "not read: the folder is not named after this program"},
		{"..", "..", "not read: the folder is not named after this program"},
		{"linked", filepath.Join(r.path, "artifacts", "linked"), "larger artifacts were saved in this folder, which is not there"},
	} {
		var got []string
		for _, a := range r.Artifacts(c.id, c.folder) {
			got = append(got, cmp.Or(a.Note, a.Text))
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s: got %.200q", c.folder, got)
		}
	}
}
