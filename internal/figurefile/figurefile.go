// Package figurefile looks through the compression of PNG and PDF files.
// Compressors differ, also between releases of Go, so one figure can have many
// digests.
package figurefile

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zlib"
)

// The limits keep a crafted file from taking all memory or time. They leave
// room for the largest figure that wug draws.
const (
	largestFile     = 128 << 20
	largestContents = 1 << 30
)

var errLayout = errors.New("the file is damaged, or is not laid out as wug's figures are")

// decoders return a file's contents in a form that does not depend on the compressor.
var decoders = map[string]func(data []byte) ([]byte, error){".png": decodePNG, ".pdf": decodePDF}

// Decodable reports whether Same knows the format that a file's name implies.
func Decodable(name string) bool { return decoders[extension(name)] != nil }

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

// Same reports whether two versions of the named file differ in nothing but
// their compression. It says no for whatever it cannot read to the last byte.
func Same(name string, old, now io.Reader) bool {
	a, errA := contents(name, old)
	b, errB := contents(name, now)
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

func contents(name string, r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, largestFile))
	if err != nil {
		return nil, err
	}
	if len(data) == largestFile || !Decodable(name) {
		return nil, errLayout
	}
	return decoders[extension(name)](data)
}

// Compressor returns the zlib writer for figures. Unlike the standard library's,
// its output is fixed by go.mod, and not by the release of Go.
func Compressor(w io.Writer) *zlib.Writer {
	z, _ := zlib.NewWriterLevel(w, 2) // the level is valid
	return z
}

// An inflater reads the zlib streams of one file, which share largestContents.
type inflater struct{ total int64 }

func (f *inflater) inflate(w io.Writer, stream []byte) error {
	source := bytes.NewReader(stream)
	r, err := zlib.NewReader(source)
	if err != nil {
		return err
	}
	defer r.Close()
	n, err := io.Copy(w, io.LimitReader(r, largestContents-f.total))
	if f.total += n; err == nil && (f.total == largestContents || source.Len() > 0) {
		return errLayout
	}
	return err
}

func (f *inflater) digest(stream []byte) ([]byte, error) {
	hash := sha256.New()
	err := f.inflate(hash, stream)
	return hash.Sum(nil), err
}
