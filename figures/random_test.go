package figures

import (
	"bytes"
	"crypto/sha256"
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/image/math/fixed"

	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/internal/testenv"
)

var figureCount = flag.Int("figures", 30, "how many random figures to compare between platforms")

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func randomText(r *rand.Rand) string {
	words := make([]string, pick(r, 1, 1, 1, 2, 4, 12))
	for i := range words {
		words[i] = pick(r, "a", "word", "50%", "<b>&", "αβγ", "±é", "中", "snake_case_that_runs_on_and_on", `"($x\)"`)
	}
	return strings.Join(words, " ")
}

// randomFigure favours round numbers, because they fall on the ties of rounding.
func randomFigure(t *testing.T, seed int) (*table.Table, Description) {
	t.Helper()
	r := rand.New(rand.NewPCG(uint64(seed), 1))
	d := Description{
		Mark: pick(r, Line, Band, Bar, Point), X: "x", Y: pick(r, []string{"y"}, []string{"y", "z"}), Color: pick(r, "", "c"),
		Error: pick(r, Interval, StandardError, StandardDeviation, NoError), Title: pick(r, "", randomText(r)),
		Labels: Labels{X: new(randomText(r)), Y: new(randomText(r)), Color: new(randomText(r))},
		Width:  pick(r, 2, 3.3, 6, 7.5), Height: pick(r, 1.5, 2.5, 3.7), DPI: pick(r, 50, 72, 96, 150),
	}
	named := d.Mark == Bar || r.IntN(4) == 0
	xPower, yPower := pick(r, 0, 0, -2, 3, -9, 12), pick(r, 0, -2, -2, 4, -12, 100)
	lowest := pick(r, 1, 1, -50, 1000000)
	switch r.IntN(5) {
	case 0:
		d.Limits.Y = []float64{decimal(int64(lowest+10), yPower), decimal(int64(lowest+pick(r, 11, 60, 90)), yPower)}
	case 1:
		d.Log = []string{"y"}
		lowest = max(lowest, 1)
	}
	if !named && r.IntN(3) == 0 {
		d.Log = append(d.Log, "x")
	}
	colors := make([]string, pick(r, 1, 2, 3, 8))
	for i := range colors {
		colors[i] = randomText(r) + strconv.Itoa(i)
	}
	rows := [][]string{{"x", "c", "y", "z"}}
	number := func() string { return fmt.Sprintf("%de%d", lowest+r.IntN(100), yPower) }
	repeats, step := pick(r, 1, 2, 5), pick(r, 1, 5, 37)
	for i := range pick(r, 1, 2, 5, 12, 40) {
		x := fmt.Sprintf("%de%d", 1+i*step, xPower)
		if named {
			x = randomText(r) + strconv.Itoa(i)
		}
		for n := range repeats * len(colors) {
			rows = append(rows, []string{x, colors[n%len(colors)], number(), number()})
		}
	}
	if seed%5 == 4 {
		d.Mark, d.Y, d.Color, d.Log, d.Limits = Tile, []string{"c"}, "y", nil, Limits{Color: d.Limits.Y}
	}
	if seed%2 == 1 {
		rows = vary(r, seed/2, &d, rows, repeats*len(colors))
	}
	var text bytes.Buffer
	check(t, csv.NewWriter(&text).WriteAll(rows))
	check(t, d.Validate())
	return parse(t, text.String()), d
}

// vary gives a figure panels, and each distribution and kind of error in turn. The rows come in runs that share an x.
func vary(r *rand.Rand, turn int, d *Description, rows [][]string, run int) [][]string {
	d.Facet = "panel"
	varied := [][]string{append(rows[0], "panel", "unit")}
	for panel := range pick(r, 1, 2, 5, 12) {
		name := randomText(r) + strconv.Itoa(panel)
		for i, row := range rows[1:min(len(rows), 1+5*run)] {
			varied = append(varied, slices.Concat(row, []string{name, strconv.Itoa(i % run)}))
		}
	}
	if d.Mark == Tile {
		return varied
	}
	d.Error, d.Log = Interval, nil
	switch turn % 6 {
	case 0:
		d.Mark, d.X, d.Fit = Scatter, "z", "linear"
	case 1:
		d.Mark, d.Points = Box, r.IntN(2) == 0
	case 3:
		d.Mark, d.X, d.Y, d.Limits = Histogram, "y", nil, Limits{}
	default:
		d.Mark, d.Y, d.Unit, d.Error, d.Points = pick(r, Bar, Point), []string{"y", "z"}, []string{"unit"}, Within, true
	}
	return varied
}

// A box is the four corners of a line of text, or one point.
type box [][2]float64

func boxOf(set *typesetter, line textLine) box {
	size := inPoints(line.size)
	width := float64(set.width(line.text, 1)) * size
	cos, sin := line.direction()
	var b box
	for _, corner := range (box{{0, 0.2 * size}, {width, 0.2 * size}, {width, -0.75 * size}, {0, -0.75 * size}}) {
		x, y := inPoints(line.offset.X)+corner[0], inPoints(line.offset.Y)+corner[1]
		b = append(b, [2]float64{inPoints(line.origin.X) + x*cos + y*sin, inPoints(line.origin.Y) + y*cos - x*sin})
	}
	return b
}

// overlaps looks for a gap along each direction that a box's side can have.
func (b box) overlaps(other box) bool {
	for _, axis := range (box{{1, 0}, {0, 1}, {1, 1}, {1, -1}}) {
		extent := func(b box) (low, high float64) {
			low, high = math.Inf(1), math.Inf(-1)
			for _, p := range b {
				along := p[0]*axis[0] + p[1]*axis[1]
				low, high = min(low, along), max(high, along)
			}
			return low, high
		}
		low, high := extent(b)
		if otherLow, otherHigh := extent(other); high <= otherLow || otherHigh <= low {
			return false
		}
	}
	return true
}

func TestNothingOverlapsOrLeavesThePage(t *testing.T) {
	seeds := []int{610} // evenly spaced values crowd at the top of a short log axis
	for seed := range 10 * *figureCount {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		data, d := randomFigure(t, seed)
		s, set := sceneOf(t, data, d)
		inside := func(p [2]float64) bool {
			return p[0] >= 0 && p[0] <= inPoints(s.width) && p[1] >= 0 && p[1] <= inPoints(s.height)
		}
		var boxes []box
		for _, line := range s.texts {
			b := boxOf(set, line)
			for j, earlier := range boxes {
				if b.overlaps(earlier) {
					t.Errorf("seed %d: %q overlaps %q", seed, line.text, s.texts[j].text)
				}
			}
			if !inside(b[0]) || !inside(b[1]) || !inside(b[2]) || !inside(b[3]) {
				t.Errorf("seed %d: %q leaves the page", seed, line.text)
			}
			boxes = append(boxes, b)
		}
		for _, shape := range s.shapes {
			for _, p := range shape.points {
				if !p.In(fixed.Rectangle26_6{Max: fixed.Point26_6{X: s.width, Y: s.height}}) {
					t.Fatalf("seed %d: a shape leaves the page at %v", seed, p)
				}
			}
		}
	}
}

func digests(t *testing.T) (lines []string) {
	t.Helper()
	for seed := range *figureCount {
		f, err := Draw(randomFigure(t, seed))
		check(t, err)
		lines = append(lines, fmt.Sprintf("figure %d: pdf %.6x svg %.6x png %.6x", seed, sha256.Sum256(f.PDF), sha256.Sum256(f.SVG), sha256.Sum256(f.PNG)))
	}
	return lines
}

// TestSameBytesTwice also logs the digests for TestSameBytesOnEveryPlatform.
func TestSameBytesTwice(t *testing.T) {
	first := digests(t)
	if diff := cmp.Diff(first, digests(t)); diff != "" {
		t.Error(diff)
	}
	t.Log(strings.Join(first, "\n"))
}

func TestSameBytesOnEveryPlatform(t *testing.T) {
	if !testenv.CI() || runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the builds for other platforms are slow: they run under CI, on linux/amd64")
	}
	want := digests(t)
	for setting, emulator := range map[string]string{"GOAMD64=v3": "", "GOARCH=arm64": "qemu-aarch64-static"} {
		t.Run(setting, func(t *testing.T) {
			binary := filepath.Join(t.TempDir(), "figures.test")
			testenv.Go(t, ".", []string{setting}, "test", "-c", "-o", binary)
			command := []string{binary, "-test.v", "-test.run=TestSameBytesTwice", "-figures=" + strconv.Itoa(*figureCount)}
			if emulator != "" {
				command = append([]string{testenv.Need(t, emulator)}, command...)
			}
			out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, out)
			}
			if diff := cmp.Diff(want, regexp.MustCompile(`figure \d+: .*`).FindAllString(string(out), -1)); diff != "" {
				t.Error(diff)
			}
		})
	}
}
