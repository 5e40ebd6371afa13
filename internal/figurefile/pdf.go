package figurefile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
)

// These match the plain layout that fpdf writes: the objects, then one
// cross-reference table, which gives the offset of each, then the trailer.
var (
	pdfEnd    = regexp.MustCompile(`^\nxref\n0 \d+\n0{10} 65535 f \n((?:\d{10} 00000 n \n)+)trailer\n[^%]*\nstartxref\n(\d+)\n%%EOF\n$`)
	pdfStream = regexp.MustCompile(`^\d+ 0 obj\n<<[^()<>]*/Length (\d+)[^()<>]*>>\nstream\n`)
)

const (
	entrySize = 20 // of the cross-reference table
	streamEnd = "\nendstream\nendobj\n"
)

// RecompressPDF compresses the streams of a file from fpdf anew, with Compressor.
// fpdf always compresses fonts, and only with the standard library.
func RecompressPDF(data []byte) ([]byte, error) {
	var streams inflater
	return replaceStreams(data, func(stream []byte) ([]byte, error) {
		var b bytes.Buffer
		w := Compressor(&b)
		err := errors.Join(streams.inflate(w, stream), w.Close())
		return b.Bytes(), err
	})
}

// decodePDF returns the file with a digest of each inflated stream in its place.
func decodePDF(data []byte) ([]byte, error) {
	return replaceStreams(data, new(inflater).digest)
}

// replaceStreams replaces each compressed stream, and corrects the lengths and
// offsets that follow from that. Every other byte is kept.
func replaceStreams(data []byte, replace func([]byte) ([]byte, error)) ([]byte, error) {
	table := bytes.LastIndex(data, []byte("\nxref\n")) + 1
	if table == 0 {
		return nil, errLayout
	}
	end := data[table-1:]
	at := pdfEnd.FindSubmatchIndex(end)
	if at == nil || string(end[at[4]:at[5]]) != strconv.Itoa(table) {
		return nil, errLayout
	}
	var offsets []int
	moved := map[int]int{table: 0} // from old offsets to new
	for entry := range slices.Chunk(end[at[2]:at[3]], entrySize) {
		offset, err := strconv.Atoi(string(entry[:10]))
		if err != nil || offset >= table {
			return nil, errLayout
		}
		offsets, moved[offset] = append(offsets, offset), 0
	}
	var out []byte
	start := 0
	for _, next := range slices.Sorted(maps.Keys(moved)) {
		object, err := replaceStream(data[start:next], replace)
		if err != nil {
			return nil, err
		}
		out = append(out, object...)
		start, moved[next] = next, len(out)
	}
	out = append(out, end[1:at[2]]...)
	for _, offset := range offsets {
		out = fmt.Appendf(out, "%010d 00000 n \n", moved[offset])
	}
	return fmt.Appendf(out, "%s%d%s", end[at[3]:at[4]], moved[table], end[at[5]:]), nil
}

// replaceStream returns an object as it is unless it is a compressed stream.
func replaceStream(object []byte, replace func([]byte) ([]byte, error)) ([]byte, error) {
	at := pdfStream.FindSubmatchIndex(object)
	if at == nil || !bytes.Contains(object[:at[1]], []byte("/Filter /FlateDecode")) {
		return object, nil
	}
	stream, ok := bytes.CutSuffix(object[at[1]:], []byte(streamEnd))
	if !ok || string(object[at[2]:at[3]]) != strconv.Itoa(len(stream)) {
		return nil, errLayout
	}
	stream, err := replace(stream)
	return fmt.Appendf(nil, "%s%d%s%s%s", object[:at[2]], len(stream), object[at[3]:at[1]], stream, streamEnd), err
}
