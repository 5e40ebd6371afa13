package published_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/testenv"
	"github.com/wug/wug/pipeline/stage/stagetest"
	"github.com/wug/wug/stages/analysis/published"
)

const (
	tests = "group,mean,t,p,label\nlow,0.4,-2.5,0.01,x\nhigh,0.75,1,0.05,y\nrare,0.1,,,z\n"
	// head makes the first claim stand on line 6.
	head = "tolerance: 0.1\nsources:\n- source: Table 1\n  data: tests.csv\n"
)

func inputs(claims string) fstest.MapFS {
	return fstest.MapFS{
		"published.yaml":   {Data: []byte(claims)},
		"tables/tests.csv": {Data: []byte(tests)},
		"tables/other.csv": {Data: []byte("group,mean\nlow,0.5\nhigh,0.2\n")},
	}
}

func run(t *testing.T, claims string) *stagetest.Result {
	t.Helper()
	result := stagetest.Run(t.Context(), published.Stage(), "", inputs(claims))
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	return result
}

func TestVerdicts(t *testing.T) {
	claims := head + `  values:
  - {claim: at the edge, published: 0.30, where: {group: low}, column: mean}
  - {claim: past it, published: 0.2999, where: {group: low}, column: mean}
  - {claim: own tolerance, published: 0.7, tolerance: 0.01, where: {group: high}, column: mean}
  - {claim: pasted, published: −2.45, where: {group: low}, column: t}
  - {claim: own data, published: 0.5, data: other.csv, where: {group: low}, column: mean}
  - {claim: empty, published: 0, where: {group: rare}, column: t}
  - {claim: absent, published: 0, where: {group: none}, column: t}
  conclusions:
  - {claim: lower, where: {group: low}, holds: [t < 0, p < .05]}
  - {claim: wrong sign, where: {group: low}, holds: [t > 0, p < 0.05]}
  - {claim: strict, where: {group: high}, holds: p<0.05}
  - {claim: inclusive, where: {group: high}, holds: [p ≥ 0.05, p <= 0.05]}
  - {claim: untested, where: {group: rare}, holds: [p >= 0.05, mean > 0]}
  - claim: across tables
    where: {group: high}
    cells: {then: {data: other.csv, column: mean}, low: {where: {group: low}, column: mean}}
    holds: [mean > then, mean > low]
`
	want := map[string]string{
		"values.csv": `source,claim,published,ours,tolerance,verdict
Table 1,at the edge,0.3,0.4,0.1,agrees
Table 1,past it,0.2999,0.4,0.1,differs
Table 1,own tolerance,0.7,0.75,0.01,differs
Table 1,pasted,-2.45,-2.5,0.1,agrees
Table 1,own data,0.5,0.5,0.1,agrees
Table 1,empty,0,,0.1,no value
Table 1,absent,0,,0.1,no value
`,
		"conclusions.csv": `source,claim,condition,ours,verdict
Table 1,lower,"t < 0, p < .05","t = -2.5, p = 0.01",agrees
Table 1,wrong sign,"t > 0, p < 0.05","t = -2.5, p = 0.01",differs
Table 1,strict,p < 0.05,p = 0.05,differs
Table 1,inclusive,"p >= 0.05, p <= 0.05",p = 0.05,agrees
Table 1,untested,"p >= 0.05, mean > 0",mean = 0.1,no value
Table 1,across tables,"mean > then, mean > low","mean = 0.75, then = 0.2, low = 0.4",agrees
`,
	}
	for _, saved := range []string{claims, "\ufeff" + strings.ReplaceAll(claims, "\n", "\r\n")} {
		result := run(t, saved)
		for name, text := range want {
			if diff := cmp.Diff(text, string(result.Files[name])); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
		}
		if len(result.Notes) != 3 || !strings.HasPrefix(result.Notes[1], "published.yaml:12: ") {
			t.Errorf("notes = %q, want one with its line for each claim with no value", result.Notes)
		}
		if md := string(result.Files["values.md"]); !strings.Contains(md, " 0.30 | ") {
			t.Errorf("the published number lost its decimals:\n%s", md)
		}
	}
}

// Whole thousandths give the verdict without rounding.
func TestToleranceIsDecimal(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	claims := head + "  values:\n"
	var want []bool
	for range 300 {
		tolerance := random.IntN(400)
		gap := tolerance + random.IntN(2)
		want = append(want, gap <= tolerance)
		claims += fmt.Sprintf("  - {claim: c, published: %de-3, tolerance: %de-3, where: {group: low}, column: mean}\n",
			400+gap*(2*random.IntN(2)-1), tolerance)
	}
	rows := strings.Split(string(run(t, claims).Files["values.csv"]), "\n")[1:]
	for i, agrees := range want {
		if strings.HasSuffix(rows[i], "agrees") != agrees {
			t.Errorf("wrong verdict: %s", rows[i])
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for _, c := range []struct {
		list, claim, cause string
		early              bool
	}{
		{"values", "published: 1, column: mean, verdict: agrees", "verdict", true},
		{"values", "column: mean", "published", true},
		{"values", "published: 1", "no column", true},
		{"values", "published: 37%, column: mean", "not a plain number", true},
		{"values", "published: NaN, column: mean", "not a plain number", true},
		{"values", "published: 1, column: mean, tolerance: -1", "negative", true},
		{"conclusions", "holds: []", "holds", true},
		{"conclusions", "holds: [p = 1]", "not one comparison", true},
		{"conclusions", "holds: [0 < p < 1]", "not one comparison", true},
		{"conclusions", "holds: [0 < 1]", "does not depend", true},
		{"conclusions", `holds: "p < 0,05"`, "not a plain number", true},
		{"conclusions", "holds: [p < 1], cells: {q: {column: p}}", "nothing in holds", true},
		{"conclusions", "holds: [p < 1]", "3 rows match", false},
		{"conclusions", "holds: [q < 1], where: {group: none}", "column", false},
		{"conclusions", "holds: [p < 1], where: {grup: low}", "grup", false},
		{"conclusions", "holds: [p < 1], data: absent.csv", "absent.csv", false},
		{"conclusions", "holds: [label < 1], where: {group: low}", "not a number", false},
	} {
		in := inputs(head + "  " + c.list + ":\n  - {claim: c, " + c.claim + "}\n")
		err := published.Stage().Check(published.Params{Claims: "published.yaml"}, in)
		if (err != nil) != c.early {
			t.Errorf("%s: the check gave %v", c.claim, err)
		}
		err = stagetest.Run(t.Context(), published.Stage(), "", in).Err
		var fault *problem.Error
		if !errors.As(err, &fault) || fault.Place.String() != "published.yaml:6" || !strings.Contains(fault.Cause, c.cause) {
			t.Errorf("%s: got %v, want %q at line 6", c.claim, err, c.cause)
		}
	}
}

func TestLaTeXFitsThePage(t *testing.T) {
	pdflatex, pdftotext := testenv.Need(t, "pdflatex"), testenv.Need(t, "pdftotext")
	const claim = `'50% of #1 & \input{x} do better than all others in most of the contexts'`
	result := run(t, "paper: A & B\n"+head+
		"  values:\n"+strings.Repeat("  - {claim: "+claim+", published: 0.1234, where: {group: low}, column: mean}\n", 30)+
		"  conclusions:\n  - {claim: "+claim+", where: {group: rare}, holds: [t < 0, p < 0.05, mean > 0.123]}\n")
	dir := t.ArtifactDir()
	document := `\documentclass{article}\usepackage{array,booktabs,longtable}\begin{document}` + "\n" +
		string(result.Files["values.tex"]) + string(result.Files["conclusions.tex"]) + `\end{document}`
	if err := os.WriteFile(filepath.Join(dir, "doc.tex"), []byte(document), 0o600); err != nil {
		t.Fatal(err)
	}
	output := func(program string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	if log := output(pdflatex, "-interaction=nonstopmode", "-halt-on-error", "doc.tex"); strings.Contains(log, "Overfull") {
		t.Errorf("a table leaves the page:\n%s", log)
	}
	page := output(pdftotext, "-layout", "doc.pdf", "-")
	if strings.Count(page, "differs") != 30 || strings.Count(page, "50% of #1 &") != 31 || !strings.Contains(page, "A & B") {
		t.Errorf("the pages lack some text:\n%s", page)
	}
}
