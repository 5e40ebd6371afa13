// Package enginetest makes a small experiment that has been run, for the tests of what reads one.
package enginetest

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/stage"
)

// Text is the experiment file. Beside it is in.txt, which holds "one".
const Text = `stages:
  first: {uses: measure, inputs: [in.txt], params: {scale: 1}}
  second: {uses: measure, inputs: [first]}
`

type params struct {
	Scale int `json:"scale" default:"1" help:"multiplies the sizes"`
}

// Lab is the experiment's folder, with a store of its own.
type Lab struct {
	t      *testing.T
	Dir    string
	Stages []*stage.Stage
	// Error is added to each size. No key knows of it, so it makes results drift.
	Error int
}

// New writes the experiment and runs it.
func New(t *testing.T) *Lab {
	t.Setenv("WUG_STORE", t.TempDir())
	l := &Lab{t: t, Dir: t.TempDir()}
	measure := stage.New(stage.Definition[params]{Name: "measure", Run: l.measure})
	measure.Code = func() (string, error) { return "fixed", nil }
	l.Stages = []*stage.Stage{measure}
	l.Write(pipeline.FileName, Text)
	l.Write("in.txt", "one")
	l.Run()
	return l
}

// measure writes sizes.csv, with a row for each input.
func (l *Lab) measure(_ context.Context, task *stage.Task[params]) error {
	paths, err := stage.Files(task.In)
	if err != nil {
		return err
	}
	table := []byte("file,size\n")
	for _, path := range paths {
		data, err := fs.ReadFile(task.In, path)
		if err != nil {
			return err
		}
		table = fmt.Appendf(table, "%s,%d\n", path, len(data)*task.Params.Scale+l.Error)
	}
	return task.WriteFile("sizes.csv", table)
}

// Write replaces a file of the folder, even one that is read-only.
func (l *Lab) Write(name, text string) {
	l.t.Helper()
	path := filepath.Join(l.Dir, name)
	l.Check(os.RemoveAll(path))
	l.Check(os.WriteFile(path, []byte(text), 0o666))
}

// Open reads the experiment as it now stands.
func (l *Lab) Open() *pipeline.Experiment {
	l.t.Helper()
	e, err := pipeline.Open(l.Dir, pipeline.Config{Stages: l.Stages})
	l.Check(err)
	return e
}

// Run brings the results up to date.
func (l *Lab) Run() {
	l.t.Helper()
	summary, err := l.Open().Run(l.t.Context(), pipeline.RunOptions{})
	if l.Check(err); !summary.OK() {
		l.t.Fatalf("the run failed: %+v", summary)
	}
}

// Check ends the test on an error.
func (l *Lab) Check(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}
