// Package random derives named streams of random numbers from a seed. Each use
// of chance in a study has a stream of its own, so that a change to one use
// moves no other.
package random

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
	"strconv"
)

// Stream returns the generator for one use of a seed: a PCG whose state is the
// first 16 bytes of the SHA-256 of "SEED/NAME".
//
// Float64, IntN, Shuffle and Perm give the same values on every platform.
// NormFloat64 and ExpFloat64 do not.
func Stream(seed int, name string) *rand.Rand {
	sum := sha256.Sum256([]byte(strconv.Itoa(seed) + "/" + name))
	return rand.New(rand.NewPCG(binary.BigEndian.Uint64(sum[:8]), binary.BigEndian.Uint64(sum[8:16])))
}

// Shuffle puts s in a random order.
func Shuffle[T any](r *rand.Rand, s []T) {
	r.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}
