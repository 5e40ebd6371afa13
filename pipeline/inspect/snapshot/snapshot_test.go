package snapshot_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/inspect/snapshot"
	"github.com/wug/wug/pipeline/internal/enginetest"
)

func TestAnExperimentIsTakenAsItIsFound(t *testing.T) {
	for name, c := range map[string]struct {
		file, text     string
		stale, planned bool
	}{
		"up to date":          {"unrelated", "", false, true},
		"an edited input":     {"in.txt", "three", true, true},
		"an edited parameter": {"experiment.yaml", strings.Replace(enginetest.Text, "scale: 1", "scale: 2", 1), true, true},
		"a broken file":       {"experiment.yaml", "stages: [", false, false},
	} {
		l := enginetest.New(t)
		l.Write(c.file, c.text)
		s, err := snapshot.Open(t.Context(), l.Dir, "", l.Stages)
		l.Check(err)
		if s.Stale != c.stale || s.Planned != c.planned || (len(s.Notes) > 0) != (c.stale || !c.planned) {
			t.Errorf("%s: stale %v, planned %v, notes %q", name, s.Stale, s.Planned, s.Notes)
		}
		if got, err := snapshot.Read(t.Context(), s.Results()["first/sizes.csv"], s); string(got) != "file,size\nin.txt,3\n" {
			t.Errorf("%s: the result reads %q, %v", name, got, err)
		}
		if _, err := snapshot.Read(t.Context(), artifacts.Content{Digest: artifacts.Sum([]byte("?")), Size: 1}, s); !errors.Is(err, snapshot.ErrUnavailable) {
			t.Errorf("%s: bytes that it never had: %v", name, err)
		}
		l.Check(s.Close())
	}
}
