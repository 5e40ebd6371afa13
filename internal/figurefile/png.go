package figurefile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
)

// decodePNG returns the chunks as they are, but with a digest of the inflated
// rows in place of each run of IDAT chunks.
func decodePNG(data []byte) ([]byte, error) {
	const frame = 12 // a chunk's length, type and checksum
	data, ok := bytes.CutPrefix(data, []byte("\x89PNG\r\n\x1a\n"))
	if !ok {
		return nil, errLayout
	}
	var streams inflater
	var out, stream []byte
	for len(data) >= frame && int64(binary.BigEndian.Uint32(data)) <= int64(len(data)-frame) {
		end := frame + int(binary.BigEndian.Uint32(data))
		chunk, typeAndBody := data[:end], data[4:end-4]
		if data = data[end:]; crc32.ChecksumIEEE(typeAndBody) != binary.BigEndian.Uint32(chunk[end-4:]) {
			return nil, errLayout
		}
		if body, ok := bytes.CutPrefix(typeAndBody, []byte("IDAT")); ok {
			stream = append(stream, body...)
			continue
		}
		if stream != nil {
			digest, err := streams.digest(stream)
			if err != nil {
				return nil, err
			}
			out, stream = append(append(out, "\x00\x00\x00\x20IDAT"...), digest...), nil
		}
		out = append(out, chunk...)
	}
	if len(data) > 0 || stream != nil {
		return nil, errLayout
	}
	return out, nil
}
