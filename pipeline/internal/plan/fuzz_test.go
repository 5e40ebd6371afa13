package plan

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/spec"
)

// FuzzParse holds that an experiment file is refused with a problem, or gives parameters that are JSON.
func FuzzParse(f *testing.F) {
	folder := layout.Folder{Dir: f.TempDir(), Store: artifacts.At(f.TempDir())}
	if err := os.WriteFile(filepath.Join(folder.Dir, "a.csv"), nil, 0o666); err != nil {
		f.Fatal(err)
	}
	f.Add(`axes: {seed: [1..3, x, 1e-5], who: {files: "*.csv"}}
defaults: {tools: [x], env: [A], pass: [B], shell: sh -c, resources: {threads: 2, memory: 1G, time: 1h}}
stages:
  a: &a {run: x, each: [seed, who], inputs: [a.csv, {b: "*.csv"}], params: {p: {k: [010, .inf, ~, "\e"]}}, outputs: [o, "*.x"]}
  b:
    <<: *a
    each: []
    gather: [seed]
    inputs: [a]
`)
	// Paths outside the folder would read the machine's own files, and long ranges are slow.
	unwanted := regexp.MustCompile(`/|\\[xuU]|\.\.(\D|$|\d{4})|\x00`)
	f.Fuzz(func(t *testing.T, text string) {
		if unwanted.MatchString(text) {
			t.Skip()
		}
		tasks, err := expand(folder, text)
		if err != nil && !errors.As(err, new(*problem.Error)) {
			t.Fatalf("not a problem with the file: %v", err)
		}
		for _, ofStage := range tasks {
			if len(ofStage) == 0 {
				continue
			}
			params := ofStage[len(ofStage)-1].Params
			for _, p := range slices.Concat(params.Common, params.ByAxis) {
				if !json.Valid([]byte(p.Value)) {
					t.Fatalf("%s is %s", p.Name, p.Value)
				}
			}
		}
	})
}

func expand(folder layout.Folder, text string) (map[*Stage][]*Task, error) {
	file, err := spec.Parse(spec.FileName, []byte(text), nil)
	if err != nil {
		return nil, err
	}
	p, err := New(folder, file)
	if err != nil {
		return nil, err
	}
	x, err := p.Expand()
	return x.Tasks, err
}
