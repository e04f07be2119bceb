//go:build !purego

package tail

import "golang.org/x/sys/cpu"

// skipPlain returns an offset before which there is neither a newline nor a NUL. Looking for
// both at once saves one of two passes, which together were 6% of opening a trace.
func skipPlain(data []byte) int {
	const width = 64
	if whole := len(data) &^ (width - 1); whole > 0 && cpu.X86.HasAVX2 {
		return findBreakAVX2(&data[0], whole)
	}
	return 0
}

// findBreakAVX2 returns the offset of the first newline or NUL in n bytes, or n, which is a positive multiple of 64.
//
//go:noescape
func findBreakAVX2(p *byte, n int) int
