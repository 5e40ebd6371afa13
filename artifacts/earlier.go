package artifacts

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"time"
)

// A key can have several results: its task may read other files, or not be deterministic.
// The latest record stands under the key, and names the earlier ones.

// mostEarlier bounds the search for a result.
const mostEarlier = 32

// SameResult reports whether two records have the same reads and outputs.
func (r *Record) SameResult(other *Record) bool {
	return slices.Equal(r.Reads, other.Reads) && slices.Equal(r.Outputs, other.Outputs)
}

// alias is the name of the record once it is no longer its key's latest.
func (r *Record) alias() Key {
	text := fmt.Appendf(nil, "wug earlier 1\n%s\n%s\n", r.Key, r.Reads)
	for _, f := range r.Outputs {
		text = fmt.Appendf(text, "%s %t %q\n", f.Digest, f.Executable, f.Path)
	}
	return Key(Sum(text))
}

// Succeed returns the records to write, in order, for r to follow its key's latest
// record, which is nil if there is none.
func (r *Record) Succeed(latest *Record) []*Record {
	next := *r
	if next.Earlier = nil; latest == nil {
		return []*Record{&next}
	}
	if next.Earlier = latest.Earlier; r.SameResult(latest) {
		return []*Record{&next}
	}
	kept, own := *latest, r.alias()
	kept.Key, kept.Earlier = latest.alias(), nil
	others := slices.DeleteFunc(slices.Clone(latest.Earlier), func(k Key) bool { return k == own || k == kept.Key })
	next.Earlier = append([]Key{kept.Key}, others[:min(len(others), mostEarlier-1)]...)
	return []*Record{&kept, &next}
}

// AllRecords returns a key's records, the latest first, through a function that reads one.
// It passes over an earlier one that cannot be had.
func AllRecords(k Key, read func(Key) (*Record, error)) ([]*Record, error) {
	latest, err := read(k)
	if err != nil {
		return nil, err
	}
	records := []*Record{latest}
	for _, alias := range latest.Earlier {
		if r, err := read(alias); err == nil {
			r.Key, records = k, append(records, r)
		}
	}
	return records, nil
}

// RecordWith returns the record by which a key gave these very outputs.
func (s *Store) RecordWith(k Key, outputs []File) (*Record, error) {
	records, err := AllRecords(k, s.Record)
	if i := slices.IndexFunc(records, func(r *Record) bool { return slices.Equal(r.Outputs, outputs) }); i >= 0 {
		return records[i], nil
	}
	return nil, cmp.Or(err, ErrMiss)
}

// PutRecord stores a key's latest record.
func (s *Session) PutRecord(r *Record) error {
	latest, _ := s.Store.Record(r.Key) // nil if it is absent or damaged
	for _, next := range r.Succeed(latest) {
		if err := s.putRecord(next); err != nil {
			return err
		}
	}
	return nil
}

// Touch marks a record as used now, and reports whether the store has it.
func (s *Session) Touch(r *Record) bool {
	now := time.Now()
	latest, err := s.Store.Record(r.Key)
	if err != nil || os.Chtimes(s.recordPath(r.Key), now, now) != nil {
		return false
	}
	return r.SameResult(latest) || slices.Contains(latest.Earlier, r.alias()) && os.Chtimes(s.recordPath(r.alias()), now, now) == nil
}
