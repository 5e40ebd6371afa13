package plot

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage/stagetest"
)

func inputs() fstest.MapFS {
	many := "id,v\n"
	for i := range 301 {
		many += fmt.Sprintf("n%d,1\n", i)
	}
	return fstest.MapFS{
		"train/seed=7/curve.csv":  {Data: []byte("epoch,set,accuracy\n0,a,0.1\n0,b,0.1\n10,a,0.9\n10,b,0.5\n")},
		"train/seed=10/curve.csv": {Data: []byte("epoch,set,accuracy\n0,a,0.2\n0,b,0.1\n10,a,0.8\n10,b,0.4\n")},
		"scores.csv":              {Data: []byte("group,context,new,old,none\nrun,,0.5,0.1,\nhit,x,0.6,,\nfall,x,0.7,0.3,\n")},
		"many.csv":                {Data: []byte(many)},
	}
}

// texts returns the words of a figure, without its numbers.
func texts(svg []byte) (found []string) {
	for _, match := range regexp.MustCompile(`>([^<\d−][^<]*)</text>`).FindAllSubmatch(svg, -1) {
		found = append(found, string(match[1]))
	}
	return found
}

func TestNth(t *testing.T) {
	r := stagetest.Run(t.Context(), Stage(), `
figures:
  first: &curve {data: curve.csv, nth: {seed: 1}, x: epoch, y: accuracy, title: "Seed {seed}", caption: "Of {seed} {other}"}
  second: {<<: *curve, nth: {seed: 2}}
  third: {<<: *curve, nth: {seed: 3}}`, inputs())
	if r.Err != nil {
		t.Fatal(r.Err)
	}
	for _, diff := range []string{
		cmp.Diff([]string{"first.pdf", "first.png", "first.svg", "second.pdf", "second.png", "second.svg"}, slices.Sorted(maps.Keys(r.Files))),
		cmp.Diff([]string{"Seed 7", "epoch", "accuracy", "Of 7 {other}"}, texts(r.Files["first.svg"])),
		cmp.Diff([]string{"Seed 10", "epoch", "accuracy", "Of 10 {other}"}, texts(r.Files["second.svg"])),
		cmp.Diff([]string{
			"first: draws means, of up to 2 rows each",
			"second: draws means, of up to 2 rows each",
			"third is left out: it shows seed number 3, and the data have only 2",
		}, r.Notes),
	} {
		if diff != "" {
			t.Error(diff)
		}
	}
}

func TestTextAndNotes(t *testing.T) {
	for _, test := range []struct{ figure, texts, notes string }{
		{
			`data: scores.csv, mark: bar, x: group, y: [new, old], order: {x: [fall, fal]}, names: {new: New, hit: Hit}, labels: {x: "", y: Score}`,
			"New|old|fall|run|Hit|Score", `f: order lists "fal", which no row has in column "group"|f: left out 1 row with no old`,
		},
		{`data: scores.csv, mark: bar, x: group, y: new, color: group`, "group|run|hit|fall|new", ""},
		{`data: scores.csv, mark: point, x: context, y: new, error: sd`, "context|x|new|Means ± one standard deviation.", "f: left out 1 row with no context"},
		{
			`data: curve.csv, mark: band, x: epoch, y: accuracy, color: set, order: {color: b}, log: x`,
			"set|b|a|epoch|accuracy|Means with 95% confidence intervals.", "f: left out 2 of the points, since a log scale cannot show zero or less",
		},
		{`data: curve.csv, where: {set: b}, x: epoch, y: accuracy, color: set, caption: ""`, "set|b|epoch|accuracy", "f: draws means, of up to 2 rows each"},
		{`data: curve.csv, mark: histogram, x: accuracy, facet: set, order: {facet: b}, names: {a: A}`, "b|A|accuracy|count", ""},
	} {
		r := stagetest.Run(t.Context(), Stage(), "figures: {f: {dpi: 50, "+test.figure+"}}", inputs())
		got, notes := strings.Join(texts(r.Files["f.svg"]), "|"), strings.Join(r.Notes, "|")
		if r.Err != nil || got != test.texts || notes != test.notes {
			t.Errorf("%s\ngave error %v\ntexts %s\nnotes %s", test.figure, r.Err, got, notes)
		}
	}
}

func TestBadFigures(t *testing.T) {
	const curve = "data: curve.csv, x: epoch, y: accuracy"
	for figures, want := range map[string]string{
		``:                                         "no figures to write",
		`a/b: {` + curve + `}`:                     "cannot be the name of a file",
		`a: {` + curve + `}, A: {` + curve + `}`:   "would be one file",
		`f: {` + curve + `, mark: bars}`:           `did you mean "bar"`,
		`f: {` + curve + `, colour: set}`:          `did you mean "color"`,
		`f: {` + curve + `, color: sets}`:          `did you mean "set"`,
		`f: {` + curve + `, nth: {seed: 0}}`:       "at least 1",
		`f: {` + curve + `, nth: {sed: 1}}`:        `did you mean "seed"`,
		`f: {` + curve + `, limits: {y: [1, 0]}}`:  "params:1: limits.y must be two numbers",
		`f: {` + curve + `, mark: bar, log: x}`:    "no log scale",
		`f: {` + curve + `, ymin: accuracy}`:       "ymin and ymax go together",
		`f: {` + curve + `, order: {color: [a]}}`:  "order.color needs color",
		`f: {data: curve.csv, x: epoch, y: set}`:   `curve.csv:2: column "set" holds "a"`,
		`f: {data: scores.csv, x: group, y: none}`: "no row is left",
		`f: {data: many.csv, x: id, y: v}`:         "no more than 300 categories",

		`f: {data: curve.csv, x: epoch}`:                                               "y must name a column",
		`f: {` + curve + `, mark: histogram}`:                                          "takes no y",
		`f: {data: curve.csv, mark: histogram, x: set}`:                                `column "set" holds "a"`,
		`f: {` + curve + `, fit: linear}`:                                              "fit needs mark: scatter",
		`f: {` + curve + `, mark: scatter, fit: linear, log: y}`:                       "fit does not go with log",
		`f: {data: curve.csv, mark: scatter, fit: linear, x: set, y: accuracy}`:        "gives categories",
		`f: {` + curve + `, points: true}`:                                             "points needs mark",
		`f: {` + curve + `, mark: box, error: se}`:                                     "cannot show error: se",
		`f: {` + curve + `, error: within}`:                                            "needs unit",
		`f: {` + curve + `, error: within, unit: seed, facet: epoch}`:                  "two or more values",
		`f: {data: scores.csv, x: context, y: [new, old], unit: group, error: within}`: "the same conditions",
		`f: {data: many.csv, x: v, y: v, facet: id}`:                                   "no more than 60 panels",

		`f: {` + curve + `, mark: tile}`:                                     "the column of numbers in color",
		`f: {` + curve + `, mark: tile, color: set}`:                         `column "set" holds "a"`,
		`f: {` + curve + `, mark: tile, color: epoch, log: y}`:               "tiles take no log",
		`f: {` + curve + `, mark: tile, color: epoch, limits: {color: [1]}}`: "limits.color must be two numbers",
		`f: {` + curve + `, order: {y: [a]}}`:                                "order.y needs mark: tile",
		`f: {data: many.csv, mark: tile, x: v, y: id, color: v}`:             "no more than 300 categories",
		`f: {data: many.csv, x: v, y: v, color: id}`:                         "301 colours",
		`f: {` + curve + `, log: y, limits: {y: [0, 1]}}`:                    "above zero",
		`f: {` + curve + `, ymin: accuracy, ymax: accuracy}`:                 "cannot be averaged",
		`f: {` + curve + `, width: 20, height: 20, dpi: 1200}`:               "100 million pixels",
		`f: {` + curve + `, title: ` + strings.Repeat("x", 2001) + `}`:       "the limit is 2000",
	} {
		r := stagetest.Run(t.Context(), Stage(), "figures: {"+figures+"}", inputs())
		if r.Err == nil || !strings.Contains(r.Err.Error(), want) || len(r.Files) > 0 {
			t.Errorf("%.80s: got %v and %d files, want %q", figures, r.Err, len(r.Files), want)
		}
	}
}

func TestParamsSurviveJSON(t *testing.T) {
	node, err := yamlfile.Parse("params", []byte(`figures: {f: {data: d, where: {a: 1}, nth: {b: 2}, x: x, y: y, caption: "", labels: {x: ""}, limits: {y: [0, 1]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	var want, got Params
	if err := yamlfile.Decode(node, &want); err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &got); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
