package ingest

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOldCheckpointsTakeTurnsAndNewOnesDoNot(t *testing.T) {
	parent := &node{path: filepath.Join("run", "checkpoints"), isDir: true}
	checkpoint := func(dir string, age time.Duration) *node {
		if err := os.Chtimes(dir, time.Time{}, time.Now().Add(-age)); err != nil {
			t.Fatal(err)
		}
		info, err := os.Stat(dir)
		if err != nil {
			t.Fatal(err)
		}
		n := &node{parent: parent, isDir: true}
		n.stamp.Update(info)
		return n
	}
	const polls = 3
	dir := t.TempDir()
	recent := checkpoint(dir, time.Second)
	nodes := []*node{recent}
	for range polls * manyCheckpoints {
		nodes = append(nodes, checkpoint(dir, time.Hour))
	}
	var r rota
	looks := map[*node]int{}
	for range polls {
		r.begin()
		for _, n := range nodes {
			if r.isDue(n) {
				looks[n]++
			}
		}
		r.end()
	}
	if looks[recent] != polls {
		t.Errorf("the recent checkpoint had %d looks in %d polls", looks[recent], polls)
	}
	for i, n := range nodes[1:] {
		if looks[n] != 1 {
			t.Fatalf("old checkpoint %d had %d looks, want 1", i, looks[n])
		}
	}
}
