package tail

import "bytes"

// lineEnd returns the offset of the first newline, or -1, and that of the first NUL before it, or -1.
func lineEnd(data []byte) (end, hole int) {
	from := skipPlain(data)
	if from < len(data) && data[from] == '\n' {
		return from, -1
	}
	end = bytes.IndexByte(data[from:], '\n')
	if end < 0 {
		return -1, -1
	}
	if hole = bytes.IndexByte(data[from:from+end], 0); hole >= 0 {
		hole += from
	}
	return from + end, hole
}
