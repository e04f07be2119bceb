package diff

// Blame follows lines through successive versions of a text. The zero value is
// ready to use. It keeps only the latest version.
type Blame struct {
	lines    []string
	origins  []int
	versions int
}

// Add records the next version, oldest first. Gaining or losing the final
// newline does not change the last line's origin.
func (b *Blame) Add(text string) {
	lines := Split(text)
	removed, added, _ := compareLines(b.lines, lines)
	origins := make([]int, len(lines))
	i := 0
	for j := range lines {
		if added[j] {
			origins[j] = b.versions
			continue
		}
		for removed[i] {
			i++
		}
		origins[j] = b.origins[i]
		i++
	}
	b.lines, b.origins = lines, origins
	b.versions++
}

// Origins returns, for each line of the latest version as Split counts them,
// the 0-based index of the version that introduced it. The caller must not
// modify the result, which later calls to Add leave as it is.
func (b *Blame) Origins() []int { return b.origins }
