package graphview

import (
	"encoding/xml"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/internal/testenv"
	"github.com/wug/wug/internal/testenv/browser"
)

var awkwardNames = []string{
	`a "b" ]; x -> y`, `<b>R&amp;D<script>`, "`*a*_b_`", "#35; %%{init}%% $$x$$", "end", "1. fa:fa-car", "- été 数据",
}

// awkward is a chain of stages with awkward names, the first of which reads a file with one.
func awkward() *Graph {
	g := &Graph{}
	for i, name := range awkwardNames {
		s := Stage{Name: name, Uses: "plot", Tasks: 1, Files: []string{`\N\`}}
		if i > 0 {
			s.Inputs, s.Files = []Input{{Stage: awkwardNames[i-1], Gathers: []string{"learning_rate"}}}, nil
		}
		g.Stages = append(g.Stages, s)
	}
	return g
}

func checkNames(t *testing.T, texts []string) {
	t.Helper()
	for _, name := range append([]string{`\N\`, "gathers learning_rate"}, awkwardNames...) {
		if !slices.Contains(texts, name) {
			t.Errorf("%q is not among the texts %q", name, texts)
		}
	}
}

func TestGraphvizShowsNamesAsTheyAre(t *testing.T) {
	dot := exec.CommandContext(t.Context(), testenv.Need(t, "dot"), "-Tsvg")
	dot.Stdin = strings.NewReader(awkward().DOT())
	out, err := dot.Output()
	if err != nil {
		t.Fatal(err)
	}
	var drawn struct {
		Texts []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(out, &drawn); err != nil {
		t.Fatal(err)
	}
	checkNames(t, drawn.Texts)
}

func TestSVGShowsNamesInsideTheirBoxes(t *testing.T) {
	g := awkward()
	g.Stages[3].Files = []string{strings.Repeat("W", 200)}
	path := filepath.Join(t.TempDir(), "graph.html")
	if err := os.WriteFile(path, []byte(`<meta charset="utf-8"><div style="overflow: auto">`+g.SVG()), 0o666); err != nil {
		t.Fatal(err)
	}
	b := browser.Start(t)
	b.Open(path)
	b.CheckPage()
	checkNames(t, b.Texts("text"))
	wide := browser.Eval[[]string](b, `[...document.querySelectorAll('text')]
		.filter(e => e.getBBox().width > e.parentNode.firstChild.getBBox().width).map(e => e.textContent)`)
	if len(wide) > 0 {
		t.Errorf("wider than their boxes: %q", wide)
	}
}

func TestMermaidLabel(t *testing.T) {
	for text, want := range map[string]string{
		"data/ (5 files), a-b.csv": `"data/ (5 files), a-b.csv"`,
		`"<b>&#;`:                  `"#34;#60;b#62;#38;#35;#59;"`,
		"`*_%%$$fa:":               `"#96;#42;#95;#37;#37;#36;#36;fa#58;"`,
		"12. été":                  `"12#46; été"`,
		"- a":                      `"#45; a"`,
	} {
		if got := mermaidLabel(text); got != want {
			t.Errorf("mermaidLabel(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestGroupFiles(t *testing.T) {
	for paths, want := range map[string][]string{
		"a/1 a/2 a/3 b":       {"a/1", "a/2", "a/3", "b"},
		"a/1 a/2 a/x/3 b c/1": {"a/ (3 files)", "b", "c/1"},
		"a b c d/1 d/2 e":     {"a", "b", "c", "3 other files"},
		"line\nbreak":         {`"line\nbreak"`},
	} {
		var got []string
		for _, group := range groupFiles(strings.Split(paths, " ")) {
			got = append(got, group.label)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", paths, diff)
		}
	}
}

func TestLayoutOfAnyGraph(t *testing.T) {
	for seed := range uint64(200) {
		d := randomGraph(rand.New(rand.NewPCG(seed, 0))).diagram()
		l := d.layout()
		var taken []image.Rectangle
		for _, p := range slices.Concat(l.trails...) {
			r := image.Rect(p.x, p.y, p.x+p.width+1, p.y+p.height)
			if !r.In(image.Rect(0, 0, l.width, l.height)) || slices.ContainsFunc(taken, r.Overlaps) {
				t.Fatalf("seed %d: %v is outside the drawing, or covers another place", seed, r)
			}
			taken = append(taken, r)
		}
		for _, a := range d.arrows {
			route := l.route(a)
			if last := route[len(route)-1]; last.y+last.height+rowGap != l.trails[a.to][0].y {
				t.Fatalf("seed %d: the arrow %v does not end just above its target", seed, a)
			}
		}
	}
}

func randomGraph(r *rand.Rand) *Graph {
	g := &Graph{}
	for i := range 1 + r.IntN(15) {
		s := Stage{Name: fmt.Sprint(i, strings.Repeat("x", r.IntN(50))), Uses: "plot", Tasks: 1}
		for _, earlier := range g.Stages {
			if r.IntN(4) == 0 {
				s.Inputs = append(s.Inputs, Input{Stage: earlier.Name})
			}
		}
		if r.IntN(2) == 0 {
			s.Files = []string{fmt.Sprint(r.IntN(3), ".csv")}
		}
		g.Stages = append(g.Stages, s)
	}
	return g
}
