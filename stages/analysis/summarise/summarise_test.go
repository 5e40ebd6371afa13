package summarise

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage/stagetest"
)

func inputs() fstest.MapFS {
	return fstest.MapFS{
		"train/seed=1/curve.csv": {Data: []byte("epoch,set,accuracy\n3,a,2\n1,a,1\n2,a,6\n3,b,5\n")},
		"train/seed=2/curve.csv": {Data: []byte("epoch,set,accuracy\n1,a,3\n2,a,8\n3,a,4\n")},
		"diverged.csv":           {Data: []byte("seed,loss\n1,5\n1,NaN\n2,6\n2,3\n")},
		"trials.csv":             {Data: []byte("n,x,z,none\nlo,1,,\nlo,2,4,\nlo,3,6,\nhi,7,,\n,9,9,\n")},
	}
}

// words returns a Markdown table without its rules and padding.
func words(markdown []byte) string {
	var rows []string
	for line := range strings.Lines(string(markdown)) {
		if cells := strings.Fields(strings.ReplaceAll(line, "|", " ")); strings.Trim(line, "|:- \n") != "" {
			rows = append(rows, strings.Join(cells, " "))
		}
	}
	return strings.Join(rows, "; ")
}

// The intervals follow from t = 12.7062 and 4.30265 for 95% at 1 and 2 df, and 1 for 50% at 1 df.
func TestSummaries(t *testing.T) {
	const seeds, header = "data: curve.csv, y: accuracy, where: {set: a}, unit: seed", "mean sd n low high; "
	for _, test := range []struct{ table, want, notes string }{
		{seeds, header + "4.00 1.41 2 -8.71 16.71", ""},
		{seeds + ", level: 0.5, digits: 1", header + "4.0 1.4 2 3.0 5.0", ""},
		{seeds + ", reduce: max", header + "7.00 1.41 2 -5.71 19.71", ""},
		{seeds + ", reduce: min", header + "2.00 1.41 2 -10.71 14.71", ""},
		{seeds + ", reduce: last", header + "5.00 1.41 2 -7.71 17.71", ""},
		{seeds + ", reduce: last, along: epoch", header + "3.00 1.41 2 -9.71 15.71", ""},
		{"data: diverged.csv, y: loss, unit: seed, reduce: last", header + "3.00 1", "loss has no value in 1 of 4 rows.*loses 1 of 2 units"},
		{
			"data: trials.csv, y: [x, z], by: n, order: [hi, mid]",
			`n\_ variable ` + header + "hi x 7.00 1; hi z 0; lo x 2.00 1.00 3 -0.48 4.48; lo z 5.00 1.41 2 -7.71 17.71",
			`t: left out 1 of 5 rows, for a missing value in n\|t: z has no value in 2 of 4 rows.*\|t: order: no group or level is called "mid"`,
		},
	} {
		r := stagetest.Run(t.Context(), Stage(), "tables: {t: {"+test.table+"}}", inputs())
		if r.Err != nil {
			t.Fatalf("%s: %v", test.table, r.Err)
		}
		if diff := cmp.Diff(test.want, words(r.Files["t.md"])); diff != "" {
			t.Errorf("%s: %s", test.table, diff)
		}
		notes := strings.Join(r.Notes, "|")
		if (notes == "") != (test.notes == "") || !regexp.MustCompile(test.notes).MatchString(notes) || len(r.Files) != 3 {
			t.Errorf("%s: %d files, notes %s", test.table, len(r.Files), notes)
		}
	}
}

func TestErrors(t *testing.T) {
	for params, want := range map[string]string{
		"data: trials.csv, y: none":     "every row lacks a value in none",
		"data: trials.csv, y: n":        `trials.csv:2: column "n" holds "lo"`,
		"data: trials.csv, y: x, by: m": `there is no column "m"`,
		"y: []":                         "y must name a column",
		"y: x, by: X":                   "named twice",
		"y: x, reduce: max":             "needs a unit",
		"y: x, unit: n, along: z":       "only with reduce: last",
		"y: x, level: 95":               "at most 0.9999",
		"data: curve.csv, y: accuracy, unit: seed, reduce: last, along: epoch": "neither is the last",
	} {
		r := stagetest.Run(t.Context(), Stage(), "tables: {t: {"+params+"}}", inputs())
		if r.Err == nil || !strings.Contains(r.Err.Error(), want) {
			t.Errorf("%s: got %v, want %s", params, r.Err, want)
		}
	}
}

func TestExampleOfTheGuide(t *testing.T) {
	guide, err := os.ReadFile("../../../docs/tables.md")
	if err != nil {
		t.Fatal(err)
	}
	node, err := yamlfile.Parse("tables.md", regexp.MustCompile("(?s)## Summaries.*?```yaml\n(.*?)```").FindSubmatch(guide)[1])
	if err != nil {
		t.Fatal(err)
	}
	in := inputs()
	delete(in, "trials.csv")
	delete(in, "diverged.csv")
	r := stagetest.Run(t.Context(), Stage(), node.Get("stages").Get("summaries").Get("params").JSON(), in)
	if got := string(r.Files["final.csv"]); r.Err != nil || !strings.HasPrefix(got, "set,mean,sd,n,low,high\na,3,1.4142135623730951,2,") || !strings.HasSuffix(got, "\nb,5,,1,,\n") {
		t.Errorf("got %s, error %v", got, r.Err)
	}
}
