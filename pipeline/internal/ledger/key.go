package ledger

import (
	"bytes"
	"encoding/hex"
	"slices"

	"github.com/wug/wug/artifacts"
)

// ComputeKey returns the key of the task: the hash of all that it can see.
func (e *Entry) ComputeKey() artifacts.Key {
	text := append(make([]byte, 0, 512), "wug key 1\n"...)
	text = e.appendCommand(text, "", true)
	text = appendParams(text, "", e.AllParams())
	for _, d := range e.inputDigests() {
		text = append(hex.AppendEncode(append(text, "input "...), d[:]), '\n')
	}
	return artifacts.Key(artifacts.Sum(text))
}

// inputDigests is sorted, so that the order of a stage's inputs does not count.
func (e *Entry) inputDigests() []artifacts.Digest {
	digests := make([]artifacts.Digest, len(e.Inputs))
	for i, set := range e.Inputs {
		digests[i] = set.Digest()
	}
	slices.SortFunc(digests, func(a, b artifacts.Digest) int { return bytes.Compare(a[:], b[:]) })
	return slices.Compact(digests)
}

// Digest returns the hash of the set's paths and contents.
func (s *Set) Digest() artifacts.Digest {
	const usualLine = 128
	s.once.Do(func() { s.digest = artifacts.Sum(appendFiles(make([]byte, 0, usualLine*len(s.Files)), "", s.Files)) })
	return s.digest
}
