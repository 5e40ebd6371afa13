package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wug/wug/pipeline/internal/spec"
)

func parse(text string) (*spec.Experiment, error) {
	return spec.Parse(spec.FileName, []byte(text), nil)
}

func TestStagesFollowThoseTheyReadAndTakeDefaults(t *testing.T) {
	e, err := parse(`
defaults: {resources: {threads: 2}}
stages:
  last: {run: x, inputs: [first], outputs: [o], resources: {threads: 3}}
  first: {run: x, outputs: [o], compare: {"*.csv": {rtol: 0.5}, "long*.csv": exists}}
`)
	if err != nil {
		t.Fatal(err)
	}
	first, last := e.Stages[0], e.Stages[1]
	if first.Name != "first" || last.Inputs[0].From != first || first.Resources.Threads != 2 || last.Resources.Threads != 3 {
		t.Errorf("got %+v, then %+v", first, last)
	}
	if first.Compare("deep/a.csv").Relative != 0.5 || !first.Compare("longer.csv").Exists || first.Compare("a.txt") != nil {
		t.Error("an output did not get the longest compare that matches it")
	}
}

func TestFaultsAreNamedWithTheirLine(t *testing.T) {
	for stage, want := range map[string]string{
		"{run: x, outputs: [o], inptus: [a]}":             "inputs",
		"{uses: absent}":                                  spec.NoBuiltin,
		"{run: x, outputs: [../o]}":                       "../o",
		"{run: x, outputs: [o], resources: {memory: 8}}":  "unit",
		"{run: x, outputs: [o], resources: {time: 1:30}}": "1:30",
	} {
		_, err := parse("stages:\n  s: " + stage)
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "experiment.yaml:2") || !strings.Contains(got, want) {
			t.Errorf("%s: got %v, want line 2 and %q", stage, err, want)
		}
	}
}

func TestSetChangesOneValueAndKeepsTheRest(t *testing.T) {
	const text = "axes:\n  seed: 1..3 # few\nstages:\n  s:\n    run: x\n    outputs: [o]\n    params: {rate: 0.1}\n"
	for _, want := range []spec.Edit{{Name: "seed", Old: "1..3", New: "1..9"}, {Name: "s.rate", Old: "0.1", New: "0.25"}} {
		got, edit, err := spec.Set(spec.FileName, []byte(text), want.Name+"="+want.New)
		if err != nil || edit != want || string(got) != strings.Replace(text, want.Old, want.New, 1) {
			t.Errorf("%+v: got %+v, %v:\n%s", want, edit, err, got)
		}
	}
}
