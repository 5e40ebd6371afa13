package figurefile

import (
	"bytes"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"codeberg.org/go-pdf/fpdf"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pngOf(t *testing.T, side int, grey byte, level png.CompressionLevel) []byte {
	picture := image.NewGray(image.Rect(0, 0, side, side))
	random := rand.New(rand.NewPCG(1, 2))
	for i := range picture.Pix {
		picture.Pix[i] = byte(random.IntN(4) * (i % 3))
	}
	picture.Pix[side] = grey
	var b bytes.Buffer
	check(t, (&png.Encoder{CompressionLevel: level}).Encode(&b, picture))
	return b.Bytes()
}

func pdfOf(t *testing.T, title string, lineEnd float64) []byte {
	doc := fpdf.New("P", "pt", "A4", "")
	doc.SetCreationDate(time.Unix(0, 0))
	doc.SetModificationDate(time.Unix(0, 0))
	doc.SetTitle(title, false)
	doc.AddPage()
	for y := range 50 {
		doc.Line(0, float64(y), lineEnd, 9)
	}
	var b bytes.Buffer
	check(t, doc.Output(&b))
	return b.Bytes()
}

func same(name string, a, b []byte) bool { return Same(name, bytes.NewReader(a), bytes.NewReader(b)) }

func TestOnlyCompressionMayDiffer(t *testing.T) {
	picture, document := pngOf(t, 40, 1, png.BestSpeed), pdfOf(t, "xref", 9)
	recompressed, err := RecompressPDF(document)
	check(t, err)
	for _, test := range []struct {
		name string
		a, b []byte
		want bool
	}{
		{"level.PNG", picture, pngOf(t, 40, 1, png.BestCompression), true},
		{"several IDAT.png", pngOf(t, 400, 1, png.BestSpeed), pngOf(t, 400, 1, png.DefaultCompression), true},
		{"pixel.png", picture, pngOf(t, 40, 2, png.BestSpeed), false},
		{"appended.png", picture, append(slices.Clone(picture), 0), false},
		{"other format.svg", picture, pngOf(t, 40, 1, png.BestCompression), false},
		{"level.pdf", document, recompressed, true},
		{"line.pdf", recompressed, pdfOf(t, "xref", 8), false},
		{"title.pdf", recompressed, pdfOf(t, "Xref", 9), false},
		{"appended.pdf", document, append(slices.Clone(document), '\n'), false},
		{"no figure.pdf", []byte("a"), []byte("b"), false},
	} {
		if bytes.Equal(test.a, test.b) {
			t.Errorf("%s: the two files have the same bytes", test.name)
		}
		if got := same(test.name, test.a, test.b); got != test.want {
			t.Errorf("%s: got %v", test.name, got)
		}
	}
}

func TestDamageIsADifference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, whole := range map[string][]byte{"f.png": pngOf(t, 40, 1, png.BestSpeed), "f.pdf": pdfOf(t, "f", 9)} {
		stream, end := bytes.Index(whole, []byte("stream\n")), bytes.Index(whole, []byte("endstream"))
		for i := range whole {
			damaged := slices.Clone(whole)
			damaged[i] ^= byte(1 + random.IntN(255))
			// Some bits of a stream are padding, and a PDF has no checksum of its own.
			if same(name, whole, damaged) && (i < stream || i > end) {
				t.Errorf("%s passes with byte %d changed", name, i)
			}
			if same(name, whole, whole[:i]) {
				t.Errorf("%s passes when cut to %d bytes", name, i)
			}
		}
	}
}
