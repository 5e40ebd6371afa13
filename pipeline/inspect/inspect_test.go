package inspect_test

import (
	"fmt"
	"testing"

	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/inspect"
	"github.com/wug/wug/pipeline/internal/enginetest"
)

func TestVerify(t *testing.T) {
	for name, c := range map[string]struct {
		quick, ok bool
		error     int
		edited    string
		want      string
	}{
		"recomputed":         {ok: true, want: "[reproduced reproduced]"},
		"drifting":           {error: 1, want: "[different different]"},
		"quick runs nothing": {quick: true, error: 1, ok: true, want: "[intact intact]"},
		"quick sees an edit": {quick: true, edited: "results/second/sizes.csv", want: "[intact different]"},
	} {
		l := enginetest.New(t)
		if l.Error = c.error; c.edited != "" {
			l.Write(c.edited, "edited")
		}
		v, err := inspect.Verify(t.Context(), l.Open(), pipeline.RecomputeOptions{Quick: c.quick})
		l.Check(err)
		var verdicts []inspect.Verdict
		for _, f := range v.Findings {
			verdicts = append(verdicts, f.Verdict)
		}
		if fmt.Sprint(verdicts) != c.want || v.OK != c.ok {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}

func TestWhyFollowsAResultToItsSource(t *testing.T) {
	l := enginetest.New(t)
	for name, want := range map[string]string{"first/sizes.csv": "[first]", "second/sizes.csv": "[second first]"} {
		p, err := inspect.Why(t.Context(), l.Open(), name)
		l.Check(err)
		var ids []string
		for _, task := range p.Chain {
			ids = append(ids, task.ID)
		}
		if fmt.Sprint(ids) != want || p.File.Path != name || len(p.Superseded) > 0 {
			t.Errorf("%s: got %v in %+v", name, ids, p)
		}
	}
	if p, err := inspect.Why(t.Context(), l.Open(), "first/absent.csv"); err == nil {
		t.Errorf("a file that no task wrote has %+v", p)
	}
}
