package macros

import (
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/pipeline/stage/stagetest"
)

var defined = regexp.MustCompile(`(?m)^\\wugDefine\{result\}\{(.*?)\}\{(.*)\}$`)

func TestNamesAndValuesOfATable(t *testing.T) {
	for _, c := range []struct{ about, csv, name, latex string }{
		{"two labels", "a,b,y\nx,1,1.5\nx,2,2\n", "t/x/2/y", "{2.00}"},
		{"a label that is a number", "rate,y\n0.001,1\n0.01,2\n", "t/0.001/rate", `\wugText{0.001}`},
		{"one row of numbers", "n,r\n12,-0.456\n", "t/r", `{\ensuremath{-}0.46}`},
		{"a tiny number", "n,r\n12,-2.14e-12\n", "t/r", `{\ensuremath{-}2.1\ensuremath{{}\times10^{-12}}}`},
		{"one labelled row", "group,n\nall,12\n", "t/all/n", "{12}"},
		{"an empty label", "group,n\n,1\nb,2\n", "t/NA/n", "{1}"},
		{"decimal commas", "\ufeffgroup;y\r\na;1,256\r\nb;0,5\r\n", "t/a/y", "{1.26}"},
		{"a long identifier", "group,id\na,12345678901234567891\n", "t/a/id", `\wugText{12345678901234567891}`},
		{"a p that is no probability", "group,p\na,-3.5\n", "t/a/p", `{\ensuremath{-}3.50}`},
		{"a p that would round up to .001", "t,df,p\n4,9,0.0009\n", "t/apa", `\wugText{\ensuremath{t}(9)~=~4.00, \ensuremath{p}~\ensuremath{<}~.001}`},
	} {
		result := stagetest.Run(t.Context(), Stage(), "tables: {t: {data: t.csv}}", fstest.MapFS{"t.csv": {Data: []byte(c.csv)}})
		got := map[string]string{}
		for _, match := range defined.FindAllStringSubmatch(string(result.Files["macros.tex"]), -1) {
			got[match[1]] = match[2]
		}
		if result.Err != nil || got[c.name] != c.latex {
			t.Errorf("%s: want %s as %s, got %v, %v", c.about, c.name, c.latex, got, result.Err)
		}
	}
}

func TestFaults(t *testing.T) {
	in := fstest.MapFS{
		"t.csv":   {Data: []byte("group,y\na,1\n")},
		"big.csv": {Data: []byte("y\n" + strings.Repeat("1\n", mostCells+1))},
	}
	for params, want := range map[string]string{
		"{}":                         "no tables or values",
		"values: {v: {data: t.csv}}": "which column",
		"values: {v: {data: t.csv, format: apa}}":              `no column "t"`,
		"values: {v: {data: t.csv, column: group, digits: 1}}": "not a number",
		`values: {"5%": {data: t.csv, column: y}}`:             "cannot be typed",
		"tables: {t: {data: big.csv}}":                         "more than 50000 cells",
	} {
		if err := stagetest.Run(t.Context(), Stage(), params, in).Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", params, err, want)
		}
	}
}
