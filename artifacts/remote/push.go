package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/parallel"
)

// Result is a record to push.
type Result struct {
	*artifacts.Record
	// Origin returns where an output is on the disk, for when the store lacks it.
	Origin func(output string) string
}

// Push gives the remote what it lacks of a result: the objects, and then the record.
// It replaces what it finds damaged, and with check it reads every object to find out.
// It reports whether it replaced a record that named other outputs. The error is
// artifacts.ErrMiss if an output is neither in the store nor at its origin.
func (r *Remote) Push(ctx context.Context, from *artifacts.Session, result Result, check bool) (replaced bool, err error) {
	if replaced, err = r.push(ctx, from, result, check); errors.Is(err, artifacts.ErrMiss) {
		return false, err
	}
	return replaced, r.explain(err)
}

func (r *Remote) push(ctx context.Context, from *artifacts.Session, result Result, check bool) (replaced bool, err error) {
	record := *result.Record
	theirs, err := r.records(ctx, record.Key)
	if err != nil && !errors.Is(err, artifacts.ErrMiss) {
		return false, err
	}
	damaged := errors.Is(err, artifacts.ErrDamaged)
	// Of the records with the same reads, the latest is the one that others get.
	var rival *artifacts.Record
	if i := slices.IndexFunc(theirs, func(other *artifacts.Record) bool { return slices.Equal(other.Reads, record.Reads) }); i >= 0 {
		rival = theirs[i]
	}
	agreed := rival != nil && rival.SameResult(&record)

	err = parallel.Wide(ctx, Width, len(record.Outputs)+len(record.Reads), func(i int) error {
		if i >= len(record.Outputs) {
			return r.pushObject(ctx, from, record.Reads[i-len(record.Outputs)], "", check)
		}
		return r.pushObject(ctx, from, record.Outputs[i].Digest, result.Origin(record.Outputs[i].Path), check)
	})
	if err == nil && record.Log != (artifacts.Digest{}) && (!agreed || rival.Log == record.Log) {
		if err = r.pushObject(ctx, from, record.Log, "", check); errors.Is(err, artifacts.ErrMiss) {
			record.Log, err = artifacts.Digest{}, nil
		}
	}
	if err != nil || agreed {
		return false, err
	}
	defer r.slot()()
	for _, next := range record.Succeed(cmp.Or(theirs...)) {
		if err := r.write(ctx, artifacts.RecordName(next.Key), section(next.Pack()), damaged); err != nil {
			return false, err
		}
	}
	return rival != nil, nil
}

func (r *Remote) pushObject(ctx context.Context, from *artifacts.Session, d artifacts.Digest, origin string, check bool) error {
	name := artifacts.ObjectName(d)
	return r.once(name, func() error {
		defer r.slot()()
		err := r.report(name, r.examine(ctx, from.Store, d, check))
		if errors.Is(err, artifacts.ErrMiss) {
			err = r.upload(ctx, from, d, origin, errors.Is(err, artifacts.ErrDamaged))
		}
		if err == nil {
			_ = os.Remove(r.suspicion(from.Store, name)) // there is seldom one
		}
		return err
	})
}

// examine returns a miss unless the remote has an object. It reads the object only if there
// is cause: another size may be damage, or only another version's compression.
func (r *Remote) examine(ctx context.Context, store *artifacts.Store, d artifacts.Digest, check bool) error {
	name := artifacts.ObjectName(d)
	size, err := r.place.size(ctx, name)
	if isAbsent(err) {
		return artifacts.ErrMiss
	}
	if err != nil {
		return err
	}
	if ours := store.PackedSize(d); !check && size > 0 && (ours == size || ours == 0) && !r.isSuspect(store, name) {
		return nil
	}
	return r.read(ctx, name, func(file io.Reader) error { return artifacts.CheckPacked(ctx, d, file) })
}

func (r *Remote) upload(ctx context.Context, from *artifacts.Session, d artifacts.Digest, origin string, repair bool) error {
	file, err := from.OpenPacked(ctx, d)
	if errors.Is(err, artifacts.ErrMiss) && origin != "" {
		if _, err = from.PutFile(ctx, origin); err != nil && !isAbsent(err) {
			return fmt.Errorf("storing %s: %w", origin, err)
		}
		file, err = from.OpenPacked(ctx, d) // still a miss, if the origin has other bytes
	}
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return r.write(ctx, artifacts.ObjectName(d), io.NewSectionReader(file, 0, info.Size()), repair)
}

func (r *Remote) write(ctx context.Context, name string, data *io.SectionReader, repair bool) error {
	if err := r.place.write(ctx, name, data); err != nil {
		return err
	}
	r.files.Add(1)
	r.bytes.Add(data.Size())
	if repair {
		r.repaired.Add(1)
	}
	return nil
}

func section(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}
