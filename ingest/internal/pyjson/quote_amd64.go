//go:build !purego

package pyjson

import "golang.org/x/sys/cpu"

// nextQuote returns the offset of the next quote that may end a string, or -1.
// Code is full of escaped quotes; passing over them in bulk, rather than
// stopping at each, reads a trace several times faster.
func nextQuote(buf []byte, from int) int {
	const width = 32
	if whole := (len(buf) - from) &^ (width - 1); whole > 0 && from >= 2 && cpu.X86.HasAVX2 {
		i := findQuoteAVX2(&buf[from], whole)
		if from += i; i < whole {
			return from
		}
	}
	return nextQuotePortable(buf, from)
}

// findQuoteAVX2 returns the offset of the first quote in n bytes that does not
// follow exactly one backslash, or n. It reads two bytes before p, and n is a
// positive multiple of 32.
//
//go:noescape
func findQuoteAVX2(p *byte, n int) int
