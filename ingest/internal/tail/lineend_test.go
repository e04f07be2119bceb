package tail

import (
	"bytes"
	"math/rand/v2"
	"testing"
)

func TestLineEndAgreesWithTwoSearches(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		data := bytes.Repeat([]byte{'x'}, 1+random.IntN(300))
		for range random.IntN(5) {
			data[random.IntN(len(data))] = "\n\x00\t\x8a\x0b"[random.IntN(5)]
		}
		wantEnd := bytes.IndexByte(data, '\n')
		wantHole := bytes.IndexByte(data[:max(wantEnd, 0)], 0)
		if end, hole := lineEnd(data); end != wantEnd || hole != wantHole {
			t.Fatalf("%q: got %d and %d, want %d and %d", data, end, hole, wantEnd, wantHole)
		}
	}
}
