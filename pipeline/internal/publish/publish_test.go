package publish_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/plan"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/internal/publish"
	"github.com/wug/wug/pipeline/internal/spec"
	"github.com/wug/wug/pipeline/internal/stamps"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// The steps follow each other, in one folder.
func TestCopiesFollowTheResults(t *testing.T) {
	store, paper := artifacts.At(t.TempDir()), t.TempDir()
	session, err := store.Begin(t.Context())
	check(t, err)
	defer session.Close()
	e, err := spec.Parse(spec.FileName, []byte("{stages: {s: {run: x, outputs: ['*.tex']}}, publish: {paper: [s]}}"), nil)
	check(t, err)
	folder := layout.Folder{Dir: t.TempDir(), Store: store}
	for _, step := range []struct {
		name, output, text, typed, private string
		waiting                            bool
		copy, remove, problem, holds       string
		rescued                            int
	}{
		{name: "first", output: "a.tex", text: "1", copy: "s/a.tex", holds: "1"},
		{name: "unchanged", output: "a.tex", text: "1", holds: "1"},
		{name: "stale", output: "a.tex", text: "2", waiting: true, holds: "1"},
		{name: "private", output: "a.tex", text: "2", private: "s", problem: "cannot be published", holds: "1"},
		{name: "edited", output: "a.tex", text: "2", typed: "mine", copy: "s/a.tex", rescued: 1, holds: "2"},
		{name: "renamed", output: "b.tex", text: "2", copy: "s/b.tex", remove: "s/a.tex", holds: "2"},
		{name: "in the way", output: "c.tex", text: "3", typed: "mine", problem: "c.tex", holds: "mine"},
	} {
		path := filepath.Join(paper, "s", step.output)
		if step.typed != "" {
			_ = os.Remove(path) // a copy may be read-only
			check(t, os.WriteFile(path, []byte(step.typed), 0o666))
		}
		content, err := session.Put(t.Context(), strings.NewReader(step.text))
		check(t, err)
		update := publish.Foresee(t.Context(), publish.Source{
			Folder: folder, Stamps: stamps.New(), Rule: privacy.New(privacy.Facts{Stages: strings.Fields(step.private)}),
			Settled: map[string][]*ledger.Entry{"s": {{ID: "s", Outputs: []artifacts.File{{Path: step.output, Content: content}}}}},
			Waiting: map[string]bool{"s": step.waiting},
		}, &plan.Destination{Destination: e.Publish[0], Dir: paper})
		update.Apply(t.Context(), session)
		holds, err := os.ReadFile(path)
		check(t, err)
		if got := update.Report; strings.Join(got.Copy, " ") != step.copy || strings.Join(got.Remove, " ") != step.remove || len(got.Rescued) != step.rescued ||
			(got.Problem == "") != (step.problem == "") || !strings.Contains(got.Problem, step.problem) || string(holds) != step.holds {
			t.Fatalf("%s: got %+v, and the copy holds %q", step.name, got, holds)
		}
	}
}
