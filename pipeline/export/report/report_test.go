package report_test

import (
	"bytes"
	"image"
	"image/png"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug"
	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/experiments"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/internal/testenv"
	"github.com/wug/wug/internal/testenv/browser"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/export/report"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// study writes an experiment's files where a bundle would have them.
func study(t *testing.T, files map[string]string) string {
	dir := filepath.Join(t.TempDir(), "data")
	for name, text := range files {
		check(t, safefile.Create(filepath.Join(dir, name), 0o600, safefile.Bytes([]byte(text))))
	}
	return dir
}

// write runs an experiment, and returns its report.
func write(t *testing.T, dir string, options report.Options, set ...string) []byte {
	t.Helper()
	e, err := pipeline.Open(dir, pipeline.Config{Stages: wug.Stages(), Set: set})
	check(t, err)
	for _, stage := range e.Spec.Stages {
		if stage.Command != nil {
			testenv.Need(t, "bash")
		}
	}
	_, err = e.Run(t.Context(), pipeline.RunOptions{})
	check(t, err)
	view, err := e.View(t.Context(), pipeline.StatusOptions{})
	check(t, err)
	var page bytes.Buffer
	check(t, report.Write(t.Context(), &page, view, options))
	return page.Bytes()
}

func open(t *testing.T, page []byte) *browser.Browser {
	t.Helper()
	b, path := browser.Start(t), filepath.Join(t.ArtifactDir(), "report.html")
	check(t, os.WriteFile(path, page, 0o600))
	b.Open(path)
	return b
}

func expect(t *testing.T, b *browser.Browser, selector string, want ...string) {
	t.Helper()
	if got := b.Texts(selector); len(got)+len(want) > 0 && !cmp.Equal(got, want) {
		t.Errorf("%s = %q, want %q", selector, got, want)
	}
}

func TestThesis(t *testing.T) {
	dir := t.TempDir()
	check(t, experiments.Write("tourigny2010", dir))
	b := open(t, write(t, dir, report.Options{}, "train.epochs=10"))
	b.CheckPage()
	expect(t, b, "h1, #authors, .warning", "A replication of Tourigny (2010)", "The wug authors")
	expect(t, b, "h2", "Published beside reproduced", "Figures", "Tables", "Other results", "Stages", "Parameters", "Digests")
	expect(t, b, "#tables figcaption b", "systematicity", "table-4-2", "table-4-3", "table-4-4")
	expect(t, b, "#figures figure:nth-child(2) figcaption", "figure-4-2 Network with seed 2 (figures)")
	missed := b.Texts(".missed [data-column=verdict]")
	if all := b.Texts("[data-column=verdict]"); len(missed) == 0 || len(all)-len(missed) != strings.Count(strings.Join(all, " "), "agrees") {
		t.Errorf("the marked verdicts are %q, of %q", missed, all)
	}

	b.Resize(browser.Phone)
	check(t, os.WriteFile(filepath.Join(t.ArtifactDir(), "phone.png"), b.Screenshot(), 0o600))
	if !browser.Eval[bool](b, `[...document.querySelectorAll('[data-column=verdict]')].every(e => e.getBoundingClientRect().right <= innerWidth)`) {
		t.Error("a verdict is off a phone's screen")
	}

	pdftotext := exec.CommandContext(t.Context(), testenv.Need(t, "pdftotext"), "-", "-")
	pdftotext.Stdin = bytes.NewReader(b.Print())
	printed, err := pdftotext.Output()
	check(t, err)
	figure, err := os.ReadFile(filepath.Join(dir, "results", "figures", "figure-4-7.pdf"))
	check(t, err)
	for _, want := range []string{"0.7722", "differs", "learning_rate", artifacts.Sum(figure).String()} {
		if !bytes.Contains(printed, []byte(want)) {
			t.Errorf("the printed page lacks %s", want)
		}
	}
}

func pixels(t *testing.T) string {
	var b strings.Builder
	check(t, png.Encode(&b, image.NewGray(image.Rect(0, 0, 40, 30))))
	return b.String()
}

func TestOwnResultsStayText(t *testing.T) {
	const text = `</title>"><img src=x><script>a|b\*</script>&amp;{{.}}`
	written := table.Output{Caption: text, Columns: []string{text, "n"}, Rows: [][]table.Value{{table.Text(text), table.Number(0.126, 2)}}}
	b := open(t, write(t, study(t, map[string]string{
		"experiment.yaml": "title: '" + text + "'\nauthors: ['" + text + `']
stages:
  mine:
    run: cp in/* .
    inputs: [in]
    outputs: ["*.*"]
    params: {captions: {bare: From a parameter.}}
`,
		"in/dots.png": pixels(t), "in/dots.md": "Dots,\r\nin grey.\r\n",
		"in/drawn.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><title>Its own title</title><image href="absent.png"/></svg>`,
		"in/print.pdf": "%PDF",
		"in/bare.csv":  "\ufeffa;b\r\n<i>;1,5\r\n",
		"in/long.csv":  "x\n" + strings.Repeat("1\n", 1000),
		"in/torn.csv":  "a,b\n1,2\n1,2,3\n",
		"in/neat.csv":  string(written.CSV()), "in/neat.md": string(written.Markdown()),
	}), report.Options{}))
	b.CheckPage()
	expect(t, b, "head title, #authors", text, text)
	expect(t, b, "#figures figcaption", "dots Dots, in grey. (mine)", "drawn Its own title (mine)", "print (mine)")
	expect(t, b, "#tables figcaption", "bare From a parameter. (mine)", "neat "+text+" (mine)")
	expect(t, b, "#tables th, #tables td", "a", "b", "<i>", "1,5", text, "n", text, "0.13")
	expect(t, b, "#folded summary, .clipped", "mine/long", "The first 8 of 1000 rows.", "mine/torn")
	if notes := b.Texts(".absent"); len(notes) != 2 || !strings.Contains(notes[1], "torn.csv:3") {
		t.Errorf("notes = %q, want one on the PDF and one on the torn table", notes)
	}
}

func TestResultsAreDescribed(t *testing.T) {
	b := open(t, write(t, study(t, map[string]string{
		"experiment.yaml": `description: Is <b>x</b> & y?
stages:
  means:
    uses: summarise
    inputs: [d.csv]
    params: {tables: {m: {y: <i>, unit: who, reduce: max, level: 0.9, caption: "A {b} *c*"}}}
`,
		"d.csv": "who,<i>\na,1\nb,2\n",
	}), report.Options{}))
	expect(t, b, "#description, figcaption, .explanation", "Is <b>x</b> & y?", "m A {b} *c* (means)",
		"Summary of <i>: low and high bound the 90% confidence interval of the mean, from Student's t. Each who counts once in n, with the highest of its rows.")
}

func TestPrivateIsOnlyDigests(t *testing.T) {
	page := string(write(t, study(t, map[string]string{
		"experiment.yaml": `authors: [Secret Author]
private: [clean, people]
axes:
  person: {files: "people/*.csv"}
  dose: [secret-dose]
stages:
  clean: {run: cat people/*.csv > secret-rows.csv, each: [person, dose], outputs: [secret-rows.csv], params: {salt: secret-salt}}
  copy: {run: cat people/* > copy.csv, inputs: [people], outputs: [copy.csv]}
  count: {run: 'printf "n\n1\n" > n.csv', inputs: [clean, people], gather: [person, dose], outputs: [n.csv]}
`,
		"people/secret-name.csv": "a\nsecret-cell\n",
	}), report.Options{Anonymous: true, Bundled: true}))
	for line := range strings.Lines(page) {
		if strings.Contains(strings.ToLower(line), "secret") {
			t.Errorf("the page has %s", line)
		}
	}
	if n := strings.Count(page, artifacts.Sum([]byte("a\nsecret-cell\n")).String()); n != 3 || !strings.Contains(page, "count/n.csv") {
		t.Errorf("the private digest stands %d times, want it as an input, a result and a copy, beside the public result", n)
	}
}

func TestHundredSeedsStaySmall(t *testing.T) {
	page := write(t, study(t, map[string]string{
		"experiment.yaml": "axes: {seed: 1..100}\nstages:\n  fit: {run: cp in.png a.png; seq 500 > b.csv, inputs: [in.png], each: [seed], outputs: [a.png, b.csv]}\n",
		"in.png":          pixels(t),
	}), report.Options{Bundled: true})
	if n := bytes.Count(page, []byte("<img")); len(page) > 30_000 || n != 3 || !bytes.Contains(page, []byte("from each of 100 tasks, not all shown")) {
		t.Errorf("the page has %d bytes and %d images, or does not say what it left out", len(page), n)
	}
}

func TestBundledLinksLeadToFiles(t *testing.T) {
	dir := study(t, map[string]string{
		"experiment.yaml": "axes: {kind: ['a/b #1?']}\nstages:\n  fit: {run: seq 3 > '50%.csv', each: [kind], outputs: ['50%.csv']}\n",
	})
	b := open(t, write(t, dir, report.Options{Bundled: true}))
	links := browser.Eval[[]string](b, `[...document.links].map(a => a.getAttribute('href')).filter(h => h[0] != '#')`)
	if len(links) != 4 {
		t.Errorf("links = %q, want the experiment, the lock, and the table twice", links)
	}
	for _, link := range links {
		address, err := url.Parse(link)
		check(t, err)
		_, err = os.Stat(filepath.Join(filepath.Dir(dir), address.Path))
		check(t, err)
	}
}
