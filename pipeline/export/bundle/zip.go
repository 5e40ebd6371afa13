package bundle

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/flate"
	"context"
	"io"
	"sync"
	"time"

	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/internal/safefile"
)

const (
	// deflateLevel is that of archive/zip.
	deflateLevel = 5
	// batchBytes bounds the members that are in memory at once.
	batchBytes = 16 << 20
)

// deflaters are the standard library's, whose bytes depend on no processor.
var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, deflateLevel) // the level is valid
	return w
}}

// zipMembers deflates a batch of members on all cores, and then writes them in order.
func zipMembers(ctx context.Context, to io.Writer, members []Member) error {
	archive := zip.NewWriter(bufio.NewWriterSize(to, chunkSize))
	for len(members) > 0 {
		n := 1
		for size := members[0].Size; n < len(members) && size+members[n].Size <= batchBytes; n++ {
			size += members[n].Size
		}
		if err := addBatch(ctx, archive, members[:n]); err != nil {
			return err
		}
		members = members[n:]
	}
	return archive.Close()
}

func addBatch(ctx context.Context, archive *zip.Writer, batch []Member) error {
	if len(batch) == 1 { // it may be too large for memory
		w, err := addHeader(archive, batch[0], func(to io.Writer) (io.WriteCloser, error) { return flate.NewWriter(to, deflateLevel) })
		if err != nil {
			return err
		}
		return batch[0].copyTo(ctx, w)
	}
	plain, deflated := make([]bytes.Buffer, len(batch)), make([]bytes.Buffer, len(batch))
	err := parallel.For(ctx, len(batch), func(i int) error {
		deflater := deflaters.Get().(*flate.Writer)
		defer deflaters.Put(deflater)
		deflater.Reset(&deflated[i])
		plain[i].Grow(int(batch[i].Size))
		if err := batch[i].copyTo(ctx, io.MultiWriter(&plain[i], deflater)); err != nil {
			return err
		}
		return deflater.Close()
	})
	if err != nil {
		return err
	}
	for i, m := range batch {
		w, err := addHeader(archive, m, func(to io.Writer) (io.WriteCloser, error) { return precompressed{to, deflated[i].Bytes()}, nil })
		if err != nil {
			return err
		}
		if _, err := plain[i].WriteTo(w); err != nil { // for the zip's checksum and size
			return err
		}
	}
	return nil
}

func addHeader(archive *zip.Writer, m Member, compressor zip.Compressor) (io.Writer, error) {
	header := &zip.FileHeader{Name: m.Path, Method: zip.Deflate, Modified: time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)}
	header.SetMode(safefile.Mode(m.Executable) &^ 0o022)
	archive.RegisterCompressor(zip.Deflate, compressor)
	return archive.CreateHeader(header)
}

// precompressed is a compressor that knows its output already. Unlike CreateRaw,
// it leaves the flags and the time stamps of a header to archive/zip.
type precompressed struct {
	to       io.Writer
	deflated []byte
}

func (precompressed) Write(plain []byte) (int, error) { return len(plain), nil }

func (p precompressed) Close() error {
	_, err := p.to.Write(p.deflated)
	return err
}
