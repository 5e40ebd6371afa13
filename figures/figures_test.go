package figures

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, text string) *table.Table {
	t.Helper()
	data, err := table.Parse("data.csv", []byte(text))
	check(t, err)
	return data
}

func describe(mark Mark) Description {
	return Description{Mark: mark, X: "x", Y: []string{"y"}, Error: Interval, Width: 6, Height: 3.7, DPI: 150}
}

func sceneOf(t *testing.T, data *table.Table, d Description) (*scene, *typesetter) {
	t.Helper()
	font, err := parseFont()
	check(t, err)
	c, err := newChart(data, d)
	check(t, err)
	set := &typesetter{font: font}
	s, err := compose(c, set)
	check(t, err)
	return s, set
}

// pipe runs a program on input, and fails if it complains.
func pipe(t *testing.T, input []byte, program string, args ...string) []byte {
	t.Helper()
	var complaints bytes.Buffer
	command := exec.CommandContext(t.Context(), testenv.Need(t, program), args...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaints
	out, err := command.Output()
	if err != nil || complaints.Len() > 0 {
		t.Fatalf("%s: %v\n%s", program, err, &complaints)
	}
	return out
}

func TestMeansAndErrors(t *testing.T) {
	data := parse(t, "x,y\n2,1\n1,7\n2,3\n2,NA\n2,5\n")
	// The sample 1, 3, 5 has a standard deviation of 2, and t(0.975, 2) is 4.30265.
	for kind, half := range map[Error]float64{Interval: 4.96827, StandardError: 1.15470, StandardDeviation: 2, NoError: 0} {
		d := describe(Line)
		d.Error = kind
		c, err := newChart(data, d)
		check(t, err)
		want := []datum{{1, 7, 7, 7}, {2, 3, 3 - half, 3 + half}}
		if diff := cmp.Diff(want, c.series[0].data, cmp.AllowUnexported(datum{}), cmpopts.EquateApprox(0, 1e-5)); diff != "" {
			t.Errorf("%s: %s", kind, diff)
		}
	}
}

func TestLabelsAreText(t *testing.T) {
	d := describe(Bar)
	d.Color, d.Unit, d.Error = "version", []string{"person"}, NoError
	d.Order.X, d.Names = []string{"1.10"}, map[string]string{"2.10": "tenth"}
	// Person 7 has the mean 2, and person 07 has 10. Person 8 has no value.
	c, err := newChart(parse(t, "x,version,person,y\n1.1,2.1,7,1\n1.1,2.1,7.0,3\n1.1,2.1,07,10\n1.1,2.1,8,\n1.10,2.10,7,5\n"), d)
	check(t, err)
	want := []series{{name: "2.1", data: []datum{{1, 6, 6, 6}}}, {name: "tenth", data: []datum{{0, 5, 5, 5}}}}
	if diff := cmp.Diff(want, c.series, cmp.AllowUnexported(series{}, datum{})); diff != "" {
		t.Error(diff)
	}
	if want := []string{"1.10", "1.1"}; !slices.Equal(c.categories, want) {
		t.Errorf("got the categories %q, want %q", c.categories, want)
	}
	if want := []string{"left out 1 row with no y; that loses 1 of 4 units", "draws means, of up to 3 rows each"}; !slices.Equal(c.notes, want) {
		t.Errorf("got the notes %q, want %q", c.notes, want)
	}
}

func TestErrorsGivenInTheTable(t *testing.T) {
	d := describe(Band)
	d.YMin, d.YMax = "low", "high"
	c, err := newChart(parse(t, "x,y,low,high\n1,5,4,7\n2,6,,\n"), d)
	check(t, err)
	if got, want := c.series[0].data, []datum{{1, 5, 4, 7}, {2, 6, 6, 6}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBarsAreAsTallAsTheirValues(t *testing.T) {
	d := describe(Bar)
	d.Order.X = []string{"c", "a"}
	s, _ := sceneOf(t, parse(t, "x,y\na,1\nb,-2\nc,4\n"), d)
	var heights []float64
	for _, shape := range s.shapes {
		if shape.filled {
			heights = append(heights, inPoints(shape.points[0].Y-shape.points[2].Y))
		}
	}
	unit := heights[1]
	if diff := cmp.Diff([]float64{4 * unit, unit, 2 * unit}, heights, cmpopts.EquateApprox(0, 0.1)); diff != "" {
		t.Error(diff)
	}
}

func TestNoTwoSeriesLookAlike(t *testing.T) {
	seen := map[string]int{}
	for i := range mostSeries {
		s := styleOf(i)
		for _, look := range []string{fmt.Sprint("bar", s.color, s.hatch), fmt.Sprint("line", s.color, s.dashes), fmt.Sprint("point", s.color, s.marker)} {
			if twin, ok := seen[look]; ok {
				t.Errorf("series %d and %d are both %s", twin, i, look)
			}
			seen[look] = i
		}
	}
}

func TestTicks(t *testing.T) {
	for _, test := range []struct {
		low, high  float64
		log, whole bool
		want       string
	}{
		{0, 1, false, false, "0.0 0.2 0.4 0.6 0.8 1.0"},
		{-0.3, 0.1, false, false, "−0.3 −0.2 −0.1 0.0 0.1"},
		{1, 3, false, true, "1 2 3"},
		{0, 4e9, false, false, "0 1e9 2e9 3e9 4e9"},
		{1, 50, true, false, "1 2 5 10 20 50"},
		{1e-6, 0.1, true, false, "1e−6 1e−5 0.0001 0.001 0.01 0.1"},
		{1e-300, 1, true, false, "1e−255 1e−204 1e−153 1e−102 1e−51 1"},
		{3, 4, true, false, "3.0 3.2 3.4 3.6 3.8 4.0"},
	} {
		var labels []string
		for _, tick := range newScale(0, 0, []float64{test.low, test.high}, test.log).ticks(6, test.whole) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestLog10(t *testing.T) {
	for v := 1e-300; v < largest; v *= 1.7 {
		if got, want := log10(v), math.Log10(v); math.Abs(got-want) > 1e-12 {
			t.Fatalf("log10(%g) = %g, want %g", v, got, want)
		}
	}
}

func TestExtremeValuesAreDrawn(t *testing.T) {
	for _, values := range [][2]string{{"0", "0"}, {"1", "1.0000000000000002"}, {"5e-324", "1e-320"}, {"1e-320", "1e150"}, {"1e150", "1e150"}, {"-1e150", "1e150"}} {
		for _, log := range [][]string{nil, {"x", "y"}} {
			if log != nil && values[1] == "0" {
				continue
			}
			d := describe(Point)
			d.Log = log
			s, _ := sceneOf(t, parse(t, fmt.Sprintf("x,y\n%[1]s,%[1]s\n%[2]s,%[2]s\n", values[0], values[1])), d)
			if !slices.ContainsFunc(s.shapes, func(s shape) bool { return s.filled }) {
				t.Errorf("%v, log %v: no point is drawn", values, log)
			}
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const want = `a_b 5% & <i> "q" $x$ ± (é\) αβΩ <U+4E2D> <U+0007>`
	d := describe(Bar)
	d.Title = "a_b 5% & <i> \"q\" $x$ ± (e\u0301\\) αβΩ 中 \a"
	f, err := Draw(parse(t, "x,y\na,1\n"), d)
	check(t, err)
	if len(f.Notes) != 1 || !strings.Contains(f.Notes[0], "中") {
		t.Errorf("notes %q do not name the missing character", f.Notes)
	}
	var svg struct {
		Texts []string `xml:"g>text"`
	}
	check(t, xml.Unmarshal(f.SVG, &svg))
	if !slices.Contains(svg.Texts, want) {
		t.Errorf("the SVG has %q", svg.Texts)
	}
	if text := pipe(t, f.PDF, "pdftotext", "-", "-"); !bytes.Contains(text, []byte(want)) {
		t.Errorf("the PDF has %q", text)
	}
}

// meanGrey averages a square, which evens out how renderers smooth edges.
func meanGrey(picture image.Image, left, top, side int) (mean float64) {
	for i := range side * side {
		grey, _ := color.GrayModel.Convert(picture.At(left+i%side, top+i/side)).(color.Gray)
		mean += float64(grey.Y) / float64(side*side)
	}
	return mean
}

func TestFormatsShowTheSamePicture(t *testing.T) {
	text := "x,c,y\n"
	for i := range 96 {
		text += fmt.Sprintf("%d,%d,%d\n", 1000000+i%8, i/8%4, i*i%17+i/8%4*9)
	}
	for _, mark := range []Mark{Band, Bar, Point, Box, Scatter} {
		d := describe(mark)
		d.Color, d.Width, d.Height, d.DPI = "c", 4, 3, 300
		f, err := Draw(parse(t, text), d)
		check(t, err)
		ours, err := png.Decode(bytes.NewReader(f.PNG))
		check(t, err)
		for format, rendered := range map[string][]byte{
			"PDF": pipe(t, f.PDF, "pdftocairo", "-r", "300", "-png", "-singlefile", "-", "-"),
			"SVG": pipe(t, f.SVG, "rsvg-convert", "--dpi-x=300", "--dpi-y=300"),
		} {
			theirs, err := png.Decode(bytes.NewReader(rendered))
			check(t, err)
			if theirs.Bounds() != ours.Bounds() {
				t.Fatalf("%s: the %s covers %v, the PNG %v", mark, format, theirs.Bounds(), ours.Bounds())
			}
			const side = 30
			for i := range (1200 / side) * (900 / side) {
				x, y := i%(1200/side)*side, i/(1200/side)*side
				if a, b := meanGrey(ours, x, y, side), meanGrey(theirs, x, y, side); math.Abs(a-b) > 16 {
					t.Fatalf("%s: at %d,%d the PNG has grey %.0f, the %s %.0f", mark, x, y, a, format, b)
				}
			}
		}
	}
}

func TestDenseLineKeepsItsSpikeAndStaysSmall(t *testing.T) {
	var text strings.Builder
	text.WriteString("x,y\n")
	for i := range 50000 {
		y := i % 2
		if i == 33333 {
			y = 100
		}
		fmt.Fprintf(&text, "%d,%d\n", i, y)
	}
	s, _ := sceneOf(t, parse(t, text.String()), describe(Line))
	line := s.shapes[len(s.shapes)-1].points
	highest := s.height
	for _, p := range line {
		highest = min(highest, p.Y)
	}
	if len(line) > 4000 || highest > s.height/10 {
		t.Errorf("the line has %d points, and comes within %v of the top", len(line), highest)
	}
}
