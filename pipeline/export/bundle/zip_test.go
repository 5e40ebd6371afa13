package bundle

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"time"
)

func curves(n, rows int) []Member {
	random := rand.New(rand.NewPCG(1, 2))
	members := make([]Member, n)
	for i := range members {
		var text []byte
		for row := range random.IntN(rows) {
			text = fmt.Appendf(text, "%d,%g\n", row, random.Float64())
		}
		members[i] = made(fmt.Sprintf("data/é%d.csv", i), text)
	}
	return members
}

func TestBatchesGiveTheBytesOfAPlainZip(t *testing.T) {
	members := append(curves(5, 20_000), made("large", make([]byte, batchBytes+1)), made("empty", nil), made("last", []byte("x")))
	var got, want bytes.Buffer
	if err := zipMembers(t.Context(), &got, members); err != nil {
		t.Fatal(err)
	}
	archive := zip.NewWriter(&want)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.Path, Method: zip.Deflate, Modified: time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(m.text)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(got.Bytes(), want.Bytes()) {
		t.Errorf("the zips differ; they have %d and %d bytes", got.Len(), want.Len())
	}
}

func BenchmarkZip(b *testing.B) {
	members := curves(100, 10_000)
	b.SetBytes(size(members))
	for b.Loop() {
		if err := zipMembers(b.Context(), io.Discard, members); err != nil {
			b.Fatal(err)
		}
	}
}
