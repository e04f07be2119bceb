// Package common has the chance and the files that every simulator needs.
package common

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

// NewRand returns one of the streams of random numbers of a seed.
func NewRand(seed, stream uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, stream)) }

// Pick returns one of some things at random.
func Pick[T any](rng *rand.Rand, from []T) T { return from[rng.IntN(len(from))] }

// WriteFile writes a file, and the folders above it.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// AppendFile adds to the end of a file.
func AppendFile(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}

// NewID returns a random UUID.
func NewID(rng *rand.Rand) string {
	a, b := rng.Uint64(), rng.Uint64()
	return fmt.Sprintf("%08x-%04x-4%03x-%04x-%012x", a>>32, a>>16&0xffff, a&0xfff, 0x8000|b>>50, b&(1<<48-1))
}

// Epoch returns a time as Python's time.time does.
func Epoch(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }
