//go:build !purego

package pyjson

import "golang.org/x/sys/cpu"

// unescapeBulk decodes the start of raw into out, which is as long. It stops at an
// escape of more than two bytes, or well before the end. Code has an escape every
// few words; finding those of 64 bytes at once decodes it three times as fast.
func unescapeBulk(out, raw []byte) (written, read int) {
	const reach = 2*64 + 1 // how far beyond the start of a block it reads and writes
	if len(raw) <= reach || !cpu.X86.HasAVX2 {
		return 0, 0
	}
	return unescapeAVX2(&out[0], &raw[0], len(raw)-reach, &escaped)
}

// unescapeAVX2 decodes the blocks that start before limit.
//
//go:noescape
func unescapeAVX2(out, raw *byte, limit int, meanings *[256]byte) (written, read int)
