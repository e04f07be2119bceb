//go:build !amd64 || purego

package tail

func skipPlain([]byte) int { return 0 }
