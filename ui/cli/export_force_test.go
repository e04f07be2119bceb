package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestForceSparesEveryFileThatIsRead(t *testing.T) {
	dir := t.TempDir()
	files := map[string]string{"metrics.csv": "step,loss\n1,2\n2,1\n3,0.5\n", "config.json": `{"lr": 0.1}`}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	link := filepath.Join(t.TempDir(), "link.json")
	if err := os.Symlink(filepath.Join(dir, "config.json"), link); err != nil {
		t.Skip(err)
	}
	for _, output := range []string{filepath.Join(dir, "metrics.csv"), filepath.Join(dir, "config.json"), link} {
		for _, args := range [][]string{{"export", "records"}, {"report"}} {
			if o := command("", append(args, dir, "--force", "-o", output)...); !strings.Contains(o.stderr, "one of the files being read") {
				t.Errorf("%s to %s: %s", args, output, o.stderr)
			}
		}
	}
	for name, content := range files {
		if now, _ := os.ReadFile(filepath.Join(dir, name)); string(now) != content {
			t.Errorf("%s became %s", name, now)
		}
	}
	for range 2 {
		if o := command("", "report", dir, "--force", "-o", filepath.Join(dir, "report.html")); !strings.Contains(o.stderr, "wrote the report") {
			t.Errorf("an earlier report was not replaced: %s", o.stderr)
		}
	}
}
