package ttest

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/internal/testenv"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage/stagetest"
)

func runTable(t *testing.T, declaration, csv string) *stagetest.Result {
	t.Helper()
	return stagetest.Run(t.Context(), Stage(), "tables: {x: "+declaration+"}", fstest.MapFS{"d.csv": {Data: []byte(csv)}})
}

func check[T any](t *testing.T, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestWideDataOverSeeds(t *testing.T) {
	const header = "group,selftrained,untrained\n"
	r := stagetest.Run(t.Context(), Stage(), `
tables:
  verbs: {paired: [selftrained, untrained], by: group, order: [run, move, fal]}
  pooled: {data: evaluate/scores.csv, where: {group: move}, paired: [selftrained, untrained]}
`, fstest.MapFS{
		"evaluate/seed=1/scores.csv": {Data: []byte(header + "fall,0.3,0.2\nmove,1,0\nrun,1,0\nrun,NA,1\n")},
		"evaluate/seed=2/scores.csv": {Data: []byte(header + "fall,0.7,0.6\nmove,3,0\n")},
	})
	if r.Err != nil {
		t.Fatal(r.Err)
	}
	check(t, slices.Sorted(maps.Keys(r.Files)), []string{"pooled.csv", "pooled.md", "pooled.tex", "verbs.csv", "verbs.md", "verbs.tex"})
	check(t, string(r.Files["pooled.csv"]), "group,selftrained,untrained,t,df,p\nall,2,0,2,1,0.295167\n")
	check(t, string(r.Files["verbs.md"]), `| group | selftrained | untrained |    t |  df |     p |
| ----- | ----------: | --------: | ---: | --: | ----: |
| run   |        1.00 |      0.00 |      |   0 |       |
| move  |        2.00 |      0.00 | 2.00 |   1 | 0.295 |
| fall  |        0.50 |      0.40 |      |   1 |       |
| all   |        1.20 |      0.16 | 1.96 |   4 | 0.121 |
`)
	check(t, r.Notes, []string{
		"verbs: left out 1 of 6 rows, for a missing value in selftrained or untrained or group",
		"verbs: order: no group or level is called \"fal\"\nhint: did you mean \"fall\"?",
		"verbs: run has no t or p: its values are too few or do not vary",
		"verbs: fall has no t or p: its values are too few or do not vary",
	})
}

func TestLongData(t *testing.T) {
	r := runTable(t, "{y: rt, between: when, id: who, by: site, all: false}",
		"site,who,when,rt\nn,a,pre,1\nn,b,pre,2\nn,c,pre,9\nn,b,post,5\nn,a,post,2\ns,a,pre,1\n")
	check(t, string(r.Files["x.csv"]), `site,when,reference,mean,reference_mean,n,reference_n,t,df,p
n,post,pre,3.5,1.5,2,2,2,1,0.295167
s,post,pre,,,0,0,,,
`)
	if want := "x: n, post: left out 1 of 5 rows, for want of a partner with the same who"; !slices.Contains(r.Notes, want) {
		t.Errorf("notes %q lack %q", r.Notes, want)
	}
}

func TestOneSampleWithAnEmptyTest(t *testing.T) {
	r := runTable(t, "{y: y, against: 1, by: g, all: false, effect: true, adjust: holm}", "g,y\na,2\na,4\nb,3\n")
	check(t, string(r.Files["x.md"]), `| g   | mean | against |   n |    t |  df |     p | p\_adj | difference |    low |  high |    d |
| --- | ---: | ------: | --: | ---: | --: | ----: | -----: | ---------: | -----: | ----: | ---: |
| a   | 3.00 |    1.00 |   2 | 2.00 |   1 | 0.295 |  0.295 |       2.00 | -10.71 | 14.71 | 1.41 |
| b   | 3.00 |    1.00 |   1 |      |   0 |       |        |       2.00 |        |       |      |
`)
	check(t, Stage().IsP("p_adj"), true)
	err := runTable(t, "{y: y, against: 1, between: g}", "g,y\n").Err
	check(t, strings.Contains(fmt.Sprint(err), "against does not go with"), true)
}

func TestWelchNotesSharedUnits(t *testing.T) {
	const csv = "who,row,g,y\na,1,x,1\nb,2,x,2\na,3,y,3\nc,4,y,5\na,5,z,3\nb,6,z,5\n"
	check(t, runTable(t, "{y: y, between: g, unit: row}", csv).Notes, nil)
	check(t, runTable(t, "{y: y, between: g, unit: who}", csv).Notes, []string{
		"x: y shares 1 of its 2 units with x, but Welch's test takes them as independent\nhint: if they are the same who, add id: [who] for a paired test",
	})
}

func TestExplanationNamesTheTest(t *testing.T) {
	for want, declared := range map[string]Table{
		"paired t-test of a minus b":                              {Paired: []string{"a", "b"}},
		"one-sample t-test of y against 0.5":                      {Y: "y", Against: new(0.5)},
		"Welch t-test of y":                                       {Y: "y", Between: "g"},
		"95% confidence interval of the difference, and d is d_z": {Y: "y", Between: "g", ID: []string{"who"}, Effect: true},
	} {
		if got := Stage().Explain(Params{Tables: map[string]Table{"x": declared}}, "x"); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

// trials returns unbalanced data in no order.
func trials() string {
	r := rand.New(rand.NewPCG(5, 6))
	var rows []string
	for i := range 2 * 3 * 8 * 5 {
		if r.IntN(10) > 0 {
			dose := i / 2 % 3
			rows = append(rows, fmt.Sprintf("s%d,%d,p%d,%d,%.3f,%.3f\n", i%2, dose, i/6%8, i/48, r.NormFloat64()+float64(dose), r.NormFloat64()))
		}
	}
	r.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return "site,dose,who,item,a,b\n" + strings.Join(rows, "")
}

func TestAgreesWithR(t *testing.T) {
	const prelude = `
d <- read.csv("d.csv")
keep <- function(r, difference, sd) rows <<- rbind(rows, c(r$statistic, r$parameter, r$p.value, difference, r$conf.int - mu, difference / sd))
sites <- function(f, method, against = 0) {
  rows <<- NULL; mu <<- against
  for (s in c("s0", "s1")) f(d[d$site == s, ])
  adjusted <- p.adjust(rows[, 3], method)
  f(d)
  write.table(cbind(rows, adjusted[seq_len(nrow(rows))]), sep = ",", row.names = FALSE, col.names = FALSE)
}
one <- function(x) keep(t.test(x, mu = mu), mean(x) - mu, sd(x))
paired <- function(x, y) keep(t.test(x, y, paired = TRUE), mean(x - y), sd(x - y))
two <- function(x, y) keep(t.test(x, y), mean(x) - mean(y), sigma(lm(c(x, y) ~ rep(0:1, c(length(x), length(y))))))
wide <- function(d) paired(d$a, d$b)
welch <- function(d) for (k in 0:1) two(d$a[d$dose == k], d$a[d$dose == 2])
match <- function(d, k, id) merge(d[d$dose == k, ], d[d$dose == 0, ], by = id)
pairs <- function(m) paired(m$a.x, m$a.y)
`
	cases := [][2]string{
		{"y: b, against: 0", "one(d$b)"},
		{"y: a, against: 0.9, unit: who", "one(aggregate(a ~ who, d, mean)$a), against = 0.9"},
		{"paired: [a, b]", "wide(d)"},
		{"paired: [a, b], unit: who", "wide(aggregate(cbind(a, b) ~ who, d, mean))"},
		{"y: a, between: dose, reference: 2", "welch(d)"},
		{"y: a, between: dose, reference: 2.0, unit: who", "welch(aggregate(a ~ who + dose, d, mean))"},
		{"y: a, between: dose, id: [who, item]", `for (k in 1:2) pairs(match(d, k, c("site", "who", "item")))`},
		{"y: a, between: dose, id: who, unit: who", `for (k in 1:2) pairs(match(aggregate(a ~ who + dose, d, mean), k, "who"))`},
		{"y: a, between: dose, id: item, unit: who", `for (k in 1:2) pairs(aggregate(cbind(a.x, a.y) ~ who,
			match(aggregate(a ~ who + item + dose, d, mean), k, c("who", "item")), mean))`},
	}
	script := prelude + `cat("t,df,p,difference,low,high,d,p_adj\n")` + "\n"
	got := map[string][]float64{}
	for _, c := range cases {
		for _, method := range []string{"holm", "fdr"} {
			script += "sites(function(d) " + c[1] + ", method = '" + method + "')\n"
			r := runTable(t, "{by: site, order: [s0, s1], effect: true, adjust: "+method+", "+c[0]+"}", trials())
			if r.Err != nil {
				t.Fatal(r.Err)
			}
			appendTests(t, got, r.Files["x.csv"])
		}
	}
	cmd := exec.CommandContext(t.Context(), testenv.Need(t, "Rscript"), "-")
	cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(script)
	if err := os.WriteFile(filepath.Join(cmd.Dir, "d.csv"), []byte(trials()), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	want := map[string][]float64{}
	appendTests(t, want, output)
	check(t, got["t"], want["t"], cmpopts.EquateApprox(1e-11, 0))
	check(t, got["df"], want["df"], cmpopts.EquateApprox(1e-11, 0))
	check(t, got["p"], want["p"], cmpopts.EquateApprox(5.1e-6, 0))
	check(t, got["difference"], want["difference"], cmpopts.EquateApprox(1e-11, 0))
	check(t, got["d"], want["d"], cmpopts.EquateApprox(1e-11, 0))
	// p_adj is rounded to six digits, from a p that was so already.
	check(t, got["p_adj"], want["p_adj"], cmpopts.EquateApprox(1.02e-5, 0), cmpopts.EquateNaNs())
	for i, difference := range want["difference"] {
		for _, end := range []string{"low", "high"} {
			check(t, got[end][i]-difference, want[end][i]-difference, cmpopts.EquateApprox(5.1e-6, 0))
		}
	}
}

func appendTests(t *testing.T, columns map[string][]float64, csv []byte) {
	t.Helper()
	tests, err := table.Parse("tests", csv)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"t", "df", "p", "difference", "low", "high", "d", "p_adj"} {
		values, err := tests.Numbers(name)
		if err != nil {
			t.Fatal(err)
		}
		columns[name] = append(columns[name], values...)
	}
}

func TestFaults(t *testing.T) {
	const csv = "who,when,a,b,none\nall,pre,1,2,\nall,post,1,2,\nall,post,3,4,\n"
	for declaration, want := range map[string]string{
		"{}":                                       "does not say what to compare",
		"{y: a}":                                   "does not say what to compare",
		"{paired: true}":                           "y, between and id",
		"{paired: [a, b], y: a}":                   "does not go with",
		"{paired: [a, a]}":                         `"a" is named twice`,
		"{y: a, between: when, unit: when}":        `"when" is named twice`,
		"{paired: [a, when]}":                      `table x: d.csv:2: column "when" holds "pre"`,
		"{paired: [a, none]}":                      "every row lacks",
		"{paired: [a, b], by: wen}":                `did you mean "when"?`,
		"{paired: [a, b], by: who}":                "all: false",
		"{y: a, between: who}":                     "nothing to compare",
		"{y: a, between: when, reference: pres}":   `did you mean "pre"?`,
		"{y: a, between: when, id: who}":           "d.csv:4: this row has the same who and when as d.csv:3",
		"{paired: [a, b]}, ../y: {paired: [a, b]}": "cannot be the name of a file",
		"{paired: [a, b]}, X: {paired: [a, b]}":    "one file on macOS",
	} {
		if err := runTable(t, declaration, csv).Err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", declaration, err, want)
		}
	}
}

func TestParamsSurviveJSON(t *testing.T) {
	node, err := yamlfile.Parse("params", []byte(`tables:
  a: {data: d.csv, where: {seed: [1, 2], set: x}, paired: [a, b], by: g, order: [2, 1], all: false, digits: 0}
  b: {y: v, between: g, reference: 1, id: who, unit: who, caption: Gain}`))
	if err != nil {
		t.Fatal(err)
	}
	var params, back Params
	if err := yamlfile.Decode(node, &params); err != nil {
		t.Fatal(err)
	}
	text, err := json.Marshal(params)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &back); err != nil {
		t.Fatal(err)
	}
	check(t, back, params)
}

func TestExampleOfTheManual(t *testing.T) {
	page, err := os.ReadFile("../../../docs/tables.md")
	if err != nil {
		t.Fatal(err)
	}
	_, params, _ := strings.Cut(string(page), "    params:\n")
	params, _, _ = strings.Cut(params, "```")
	csv := "participant,group,session,before,after\n"
	for i := range 12 {
		csv += fmt.Sprintf("%d,%s,%d,%d,%d\n", i/2, []string{"high", "low", "placebo"}[i/4], 1+i%2, i, i*i)
	}
	r := stagetest.Run(t.Context(), Stage(), params, fstest.MapFS{"trials.csv": {Data: []byte(csv)}})
	if r.Err != nil {
		t.Fatal(r.Err)
	}
	check(t, r.Notes, nil)
	for _, name := range []string{"gain", "dose"} {
		header, _, _ := strings.Cut(string(r.Files[name+".csv"]), "\n")
		if row := fmt.Sprintf("| `%s` | `%s` |", name, header); !strings.Contains(string(page), row) {
			t.Errorf("the page lacks %q", row)
		}
	}
}
