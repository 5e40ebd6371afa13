package pipeline_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/inspect"
	"github.com/wug/wug/pipeline/stage"
)

// Windows removes no file that is open, and a virus scanner may open any.
func TestFailedCleanUpHidesNoResult(t *testing.T) {
	temp := t.TempDir()
	var held []*os.File
	// hold opens a file in each temporary folder that is in use.
	hold := stage.Definition[echoParams]{Name: "hold", Run: func(ctx context.Context, task *echoTask) error {
		for _, pattern := range []string{
			filepath.Join(os.Getenv("WUG_STORE"), "v1", "tmp", "*"),
			filepath.Join(temp, "wug-verify-*", ".wug", "v1", "tmp", "*"),
		} {
			dirs, _ := filepath.Glob(pattern)
			for _, dir := range dirs {
				if f, err := os.CreateTemp(dir, ""); err == nil {
					held = append(held, f)
				}
			}
		}
		return echo(ctx, task)
	}}
	l := newLab(t, "stages: {a: {uses: hold}}", hold)
	t.Setenv("TMP", temp)
	defer func() {
		for _, f := range held {
			l.check(f.Close())
		}
	}()

	l.wantRun("a")
	if len(held) == 0 {
		t.Fatal("no file was held during the run")
	}
	v, err := inspect.Verify(t.Context(), l.open(), pipeline.RecomputeOptions{})
	if err != nil || !v.OK {
		t.Errorf("got %+v, %v; want a verdict that all reproduced", v, err)
	}
	if left, _ := os.ReadDir(temp); len(left) == 0 {
		t.Error("the removal did not fail, so nothing was tested")
	}
}
