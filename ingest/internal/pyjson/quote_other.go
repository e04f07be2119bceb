//go:build !amd64 || purego

package pyjson

func nextQuote(buf []byte, from int) int { return nextQuotePortable(buf, from) }
