//go:build !amd64 || purego

package pyjson

func unescapeBulk(_, _ []byte) (written, read int) { return 0, 0 }
