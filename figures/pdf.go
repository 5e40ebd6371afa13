package figures

import (
	"bytes"
	"time"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"codeberg.org/go-pdf/fpdf"

	"github.com/wug/wug/internal/figurefile"
)

// pdf embeds the glyphs in use as a TrueType font, as journals ask.
func (s *scene) pdf() ([]byte, error) {
	const family = "LiberationSans"
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: inPoints(s.width), Ht: inPoints(s.height)}})
	epoch := time.Unix(0, 0).UTC()
	doc.SetCreationDate(epoch)
	doc.SetModificationDate(epoch)
	doc.SetCatalogSort(true)
	if s.title != "" {
		doc.SetTitle(s.title, true)
	}
	// fpdf writes into the font's bytes when it cuts them down.
	doc.AddUTF8FontFromBytes(family, "", bytes.Clone(liberationsansregular.TTF))
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	for _, shape := range s.shapes {
		shape.writePDF(doc)
	}
	doc.SetFillColor(0, 0, 0)
	for _, t := range s.texts {
		doc.SetFont(family, "", inPoints(t.size))
		t.writePDF(doc, inPoints(s.height))
	}
	var b bytes.Buffer
	if err := doc.Output(&b); err != nil {
		return nil, err
	}
	return figurefile.RecompressPDF(b.Bytes())
}

func (s shape) writePDF(doc *fpdf.Fpdf) {
	if s.color.A < 255 {
		doc.SetAlpha(float64(s.color.A)/255, "Normal")
		defer doc.SetAlpha(1, "Normal")
	}
	operator := "f"
	if s.filled {
		doc.SetFillColor(int(s.color.R), int(s.color.G), int(s.color.B))
	} else {
		operator = "S"
		dashes := make([]float64, len(s.dashes))
		for i, d := range s.dashes {
			dashes[i] = inPoints(d)
		}
		doc.SetDrawColor(int(s.color.R), int(s.color.G), int(s.color.B))
		doc.SetLineWidth(inPoints(s.width))
		doc.SetDashPattern(dashes, 0)
	}
	doc.MoveTo(inPoints(s.points[0].X), inPoints(s.points[0].Y))
	for _, p := range s.points[1:] {
		doc.LineTo(inPoints(p.X), inPoints(p.Y))
	}
	doc.DrawPath(operator)
}

// writePDF gives the matrix itself, since fpdf's rotation is not the same everywhere.
func (t textLine) writePDF(doc *fpdf.Fpdf, pageHeight float64) {
	cos, sin := t.direction()
	doc.TransformBegin()
	doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: 0 - sin, D: cos, E: inPoints(t.origin.X), F: pageHeight - inPoints(t.origin.Y)})
	doc.Text(inPoints(t.offset.X), pageHeight+inPoints(t.offset.Y), t.text)
	doc.TransformEnd()
}
