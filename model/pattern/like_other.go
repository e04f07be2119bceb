//go:build !amd64 || purego

package pattern

func nextLike(text, word string, from int) int { return nextLikePortable(text, word, from) }
