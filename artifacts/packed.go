package artifacts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"

	"github.com/wug/wug/internal/safefile"
)

// Objects and records travel between stores packed: as the files that a store keeps.

// ObjectName returns the slash-separated path of an object below any store.
func ObjectName(d Digest) string { return packedName("objects", d) }

// RecordName returns the slash-separated path of a record below any store.
func RecordName(k Key) string { return packedName("records", Digest(k)) }

func packedName(kind string, name Digest) string {
	hex := name.String()
	return path.Join(version, kind, hex[:2], hex[2:])
}

// Pack returns the record's file.
func (r *Record) Pack() []byte {
	line, _ := json.Marshal(r) // none of its types can fail
	return seal(line)
}

// UnpackRecord reads the file of a key's record. Any error is ErrDamaged.
func UnpackRecord(k Key, data []byte) (*Record, error) {
	line, err := unseal(data)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	record, err := decodeRecord(k, line)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return record, nil
}

// PackedSize returns the size of an object's file, or 0 if there is none.
func (s *Store) PackedSize(d Digest) int64 {
	info, err := os.Stat(s.objectPath(d))
	if err != nil {
		return 0
	}
	return info.Size()
}

// OpenPacked checks an object, and opens its file.
func (s *Session) OpenPacked(ctx context.Context, d Digest) (*os.File, error) {
	if err := s.Get(ctx, d, io.Discard); err != nil {
		return nil, err
	}
	return safefile.Open(s.objectPath(d))
}

// PutPacked stores an object's file, if CheckPacked passes it.
func (s *Session) PutPacked(ctx context.Context, d Digest, packed io.Reader) error {
	temp, err := safefile.Temp(s.temp, safefile.Mode(false), func(w io.Writer) error {
		return CheckPacked(ctx, d, io.TeeReader(packed, w))
	})
	if err != nil {
		return err
	}
	return s.publish(temp, s.objectPath(d))
}

// CheckPacked reads an object's file to its end. The error is ErrDamaged if the
// fault is in the bytes, and not in the reading of them.
func CheckPacked(ctx context.Context, d Digest, packed io.Reader) error {
	source := &watchedReader{Reader: packed}
	err := decompress(ctx, d, io.Discard, source)
	switch {
	case source.err != nil:
		return source.err
	case err == nil || ctx.Err() != nil:
		return err
	}
	return fmt.Errorf("%w: %w", ErrDamaged, err)
}

// watchedReader tells a broken connection from a bad object.
type watchedReader struct {
	io.Reader
	err error
}

func (r *watchedReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}

// RemoteDir returns the folder for what the store knows of the remote with that address.
func (s *Store) RemoteDir(address string) string {
	return s.path("remotes", Sum([]byte(address)).String()[:experimentIDLength])
}
