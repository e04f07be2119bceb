//go:build !amd64 || purego

package pyjson

// Number reads the number that Peek has announced.
func (s *Scanner) Number() float64 { return s.anyNumber() }
