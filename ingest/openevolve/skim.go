package openevolve

import (
	"slices"
	"strings"
	"unsafe"

	"evoscope/ingest/internal/tail"
	"evoscope/model/lineage"
	"evoscope/model/pattern"
)

// MayMatch implements lineage.Skimmer. A record that is no longer its fact's may, so that loading it says so.
func (t *trace) MayMatch(facts []*lineage.Fact, query *pattern.Pattern) []bool {
	const encodedArtifact = `ytes__"` // the key "__bytes__", from its rarest letter, which is the quickest to look for
	may := slices.Repeat([]bool{true}, len(facts))
	extents := make([]tail.Extent, len(facts))
	for i, f := range facts {
		extents[i] = tail.Extent{Offset: f.Offset, Length: f.Length}
	}
	// If the file cannot be read, loading says that too.
	_ = t.file.ReadAt(extents, func(i int, raw []byte) error {
		record := unsafe.String(unsafe.SliceData(raw), len(raw))
		isWhole := len(record) == int(facts[i].Length) && strings.Contains(record, facts[i].ID)
		may[i] = !isWhole || query.MayMatchEncoded(record) || strings.Contains(record, encodedArtifact)
		return nil
	})
	return may
}
