package table

import (
	"fmt"
	"io/fs"
	"testing"

	"github.com/wug/wug/internal/axisfolder"
)

func withSamples(files ...string) fs.FS {
	return withSheets{inputs(files...), axisfolder.Cells{
		"sample": {Columns: []string{"Condition", "dose"}, Rows: map[string][]string{"a": {"control", "1"}, "b": {"treated", "1.0"}}},
		"site":   {Columns: []string{"dose"}, Rows: map[string][]string{"x": {"2"}}},
	}}
}

func TestCellsOfASheetAreColumns(t *testing.T) {
	in := withSamples("s/sample=a/x.csv", "y\n1\n2\n", "s/sample=b/x.csv", "y,condition\n3,treated\n")
	table := must(NewLoader(in).Load(Source{}))
	check(t, table.AllColumns(), []string{"sample", "Condition", "dose", "y"})
	check(t, must(table.Texts("condition")), []string{"control", "control", "treated"})
	check(t, must(table.Levels("dose")), []string{"1"})
	_, err := table.Texts("conditon")
	checkProblem(t, err, `did you mean "Condition"?`)

	some := Narrow(in, inputs("s/sample=b/x.csv", "y\n3\n"))
	check(t, must(must(NewLoader(some).Load(Source{})).Texts("condition")), []string{"treated"})
}

func TestCellsThatDisagree(t *testing.T) {
	table := must(NewLoader(withSamples("s/sample=a/site=x/x.csv", "y,condition\n1,control\n2,sham\n")).Load(Source{}))
	_, err := table.Texts("Condition")
	checkProblem(t, err, "s/sample=a/site=x/x.csv:3:", `"sham"`, `"control" in the row "a" of axis sample`)
	_, err = table.Texts("dose")
	checkProblem(t, err, `axis sample, here "1", and axis site, here "2"`)
	check(t, must(table.Numbers("y")), []float64{1, 2})
}

func TestColumnFile(t *testing.T) {
	table := must(NewLoader(inputs("a.csv", "y\n1\n", "b.csv", "y\n2\n")).Load(Source{Data: "*.csv"}))
	check(t, must(table.Texts("file")), []string{"a.csv", "b.csv"})
	check(t, table.Columns(), []string{"y"})

	table = must(NewLoader(inputs("a.csv", "File\ncat.png\n", "b.csv", "File\ndog.png\n")).Load(Source{Data: "*.csv"}))
	check(t, must(table.Texts("file")), []string{"cat.png", "dog.png"})
	check(t, must(table.Texts("file_")), []string{"a.csv", "b.csv"})
}

func TestWhereKeepsOrRefusesABaseline(t *testing.T) {
	type where = map[string]Condition
	loader := NewLoader(withSamples("s/sample=a/x.csv", "y\n1\n", "s/sample=b/x.csv", "y\n2\n", "guess/x.csv", "y\n0\n"))
	for want, conditions := range map[string]where{
		"[0 1]": {"sample": Is("a", "")},
		"[0]":   {"condition": Is("")},
		"[2]":   {"condition": Is("treated"), "file": Is("s/x.csv")},
	} {
		check(t, fmt.Sprint(must(must(loader.Load(Source{Data: "*/x.csv", Where: conditions})).Numbers("y"))), want)
	}
	_, err := loader.Load(Source{Data: "*/x.csv", Where: where{"condition": Is("treated")}})
	checkProblem(t, err, "guess/x.csv: this file has no condition, and where would leave it out")
}
