//go:build !purego

package pattern

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// nextLike returns the next place at which a word may begin, or the text's length. The
// standard library has no search that ignores case, and a loop in Go took half of a search.
func nextLike(text, word string, from int) int {
	const width = 32
	middle, last := len(word)/2, len(word)-1
	if whole := (len(text) - from - last) &^ (width - 1); whole > 0 && cpu.X86.HasAVX2 {
		skipped := findLikeAVX2(unsafe.StringData(text[from:]), whole, unsafe.StringData(word), middle, last)
		from += skipped
		if skipped < whole {
			return from
		}
	}
	return nextLikePortable(text, word, from)
}

// findLikeAVX2 returns the first of n places that has the word's first, middle and last bytes, but for
// their case, or n. It reads n+last bytes of the text, and n is a positive multiple of 32.
//
//go:noescape
func findLikeAVX2(text *byte, n int, word *byte, middle, last int) int
