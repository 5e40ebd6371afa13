package figures

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/wug/wug/internal/figurefile"
)

// png encodes the bitmap. Package image/png cannot record the resolution, which
// journals check, and spends most of its time choosing a filter for each row.
func (b *bitmap) png() ([]byte, error) {
	const (
		bitDepth, truecolor = 8, 2
		perMetre            = 1
	)
	data, err := b.compress()
	if err != nil {
		return nil, err
	}
	resolution := (b.dpi*10000 + 127) / 254
	out := []byte("\x89PNG\r\n\x1a\n")
	out = appendChunk(out, "IHDR", append(pair(b.width, b.height), bitDepth, truecolor, 0, 0, 0))
	out = appendChunk(out, "pHYs", append(pair(resolution, resolution), perMetre))
	out = appendChunk(out, "IDAT", data)
	return appendChunk(out, "IEND", nil), nil
}

// compress leaves rows unfiltered, which suits flat colours.
func (b *bitmap) compress() ([]byte, error) {
	var data bytes.Buffer
	w := figurefile.Compressor(&data)
	row := make([]byte, 1+3*b.width) // the first byte names the filter
	for y := range b.height {
		copy(row[1:], b.pixels[3*b.width*y:])
		if _, err := w.Write(row); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return data.Bytes(), err
}

func pair(x, y int) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(x)), uint32(y))
}

func appendChunk(out []byte, kind string, data []byte) []byte {
	out = binary.BigEndian.AppendUint32(out, uint32(len(data)))
	start := len(out)
	out = append(append(out, kind...), data...)
	return binary.BigEndian.AppendUint32(out, crc32.ChecksumIEEE(out[start:]))
}
