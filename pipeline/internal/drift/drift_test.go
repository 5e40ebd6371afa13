package drift_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/drift"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/results"
	"github.com/wug/wug/pipeline/internal/spec"
	"github.com/wug/wug/pipeline/internal/stamps"
)

func TestCompare(t *testing.T) {
	store := artifacts.At(t.TempDir())
	session, err := store.Begin(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	entry := func(run, output string) *ledger.Entry {
		content := artifacts.Content{Digest: artifacts.Sum([]byte(output))}
		if output != "lost" {
			if content, err = session.Put(t.Context(), strings.NewReader(output)); err != nil {
				t.Fatal(err)
			}
		}
		return &ledger.Entry{ID: "s", Recipe: &ledger.Recipe{Stage: "s", Run: run}, Outputs: []artifacts.File{{Path: "out", Content: content}}}
	}
	empty := results.Read(t.TempDir())
	files := drift.Files{Store: store, Stamps: stamps.New(), Own: empty, Written: empty}
	for name, c := range map[string]struct {
		compare        string
		locked, now    *ledger.Entry
		changed, drift int
		tolerated      drift.Match
	}{
		"the same":           {locked: entry("x", "1"), now: entry("x", "1")},
		"a new task":         {now: entry("x", "1"), changed: 1},
		"another command":    {locked: entry("x", "1"), now: entry("y", "2"), changed: 1},
		"another output":     {locked: entry("x", "1"), now: entry("x", "2"), drift: 1},
		"any output will do": {compare: "out: exists", locked: entry("x", "1"), now: entry("x", "2"), tolerated: drift.WithinCompare},
		"near enough":        {compare: "out: {atol: 0.1}", locked: entry("x", "1.0"), now: entry("x", "1.05"), tolerated: drift.WithinCompare},
		"too far":            {compare: "out: {atol: 0.1}", locked: entry("x", "1.0"), now: entry("x", "1.2"), drift: 1},
		"no old bytes":       {compare: "out: {atol: 0.1}", locked: entry("x", "lost"), now: entry("x", "1"), tolerated: drift.Unknown},
	} {
		e, err := spec.Parse(spec.FileName, fmt.Appendf(nil, "stages: {s: {run: x, outputs: [out], compare: {%s}}}", c.compare), nil)
		if err != nil {
			t.Fatal(err)
		}
		got := drift.Compare(t.Context(), files, slices.Values([]drift.Task{{Stage: e.Stages[0], Locked: c.locked, Now: c.now}}))
		if len(got.Changed) != c.changed || len(got.Drift) != c.drift || got.Tolerated["s/out"] != c.tolerated {
			t.Errorf("%s: changed %v, drift %v, tolerated %v", name, got.Changed, got.Drift, got.Tolerated)
		}
	}
}
