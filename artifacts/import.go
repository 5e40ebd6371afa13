package artifacts

import (
	"context"
	"errors"
	"slices"
)

// Objects lists the objects that a record names.
func (r *Record) Objects() []Digest {
	digests := slices.Clone(r.Reads)
	for _, f := range r.Outputs {
		digests = append(digests, f.Digest)
	}
	if r.Log != (Digest{}) {
		digests = append(digests, r.Log)
	}
	return digests
}

// Import copies the record by which a key gave some outputs, and the objects that it names, from another store.
func (s *Session) Import(ctx context.Context, from *Store, k Key, outputs []File) error {
	record, err := from.RecordWith(k, outputs)
	if err != nil {
		return err
	}
	for _, d := range record.Objects() {
		if s.Has(d) {
			continue
		}
		reader := from.Open(ctx, d)
		_, err := s.Put(ctx, reader)
		if err = errors.Join(err, reader.Close()); err != nil {
			return err
		}
	}
	return s.PutRecord(record)
}
