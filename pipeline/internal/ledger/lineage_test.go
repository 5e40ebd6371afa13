package ledger

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/wug/wug/artifacts"
)

func fileWith(path, text string) artifacts.File {
	return artifacts.File{Path: path, Content: artifacts.Content{Digest: artifacts.Sum([]byte(text))}}
}

func TestWriter(t *testing.T) {
	l := Ledger{}
	for _, id := range []string{"fit/a=1/b=1", "fit/a=1/b=2"} {
		l[id] = &Entry{ID: id, Recipe: &Recipe{Stage: "fit"}, Outputs: []artifacts.File{fileWith("out", "same")}}
	}
	for _, c := range []struct {
		reader, path, text, want string
		found                    bool
	}{
		{"use/a=1/b=2/c=3", "fit/out", "same", "fit/a=1/b=2", true},
		{"use/a=1", "renamed/b=2/out", "same", "fit/a=1/b=2", true},
		{"use", "fit/a=1/b=1/b=2/out", "same", "fit/a=1/b=1", true},
		{"use/a=1/b=1", "fit/out", "older", "fit/a=1/b=1", false},
		{"use/a=9/b=1", "fit/out", "same", "fit/a=9/b=1", false},
	} {
		id, writer := l.Lineage().Writer(&Entry{ID: c.reader}, "fit", fileWith(c.path, c.text))
		if id != c.want || (writer != nil) != c.found || c.found && writer != l[id] {
			t.Errorf("%+v: got %s, %v", c, id, writer)
		}
	}
}

func TestRecorded(t *testing.T) {
	reading := func(from, text string) *Entry {
		return &Entry{Inputs: []*Set{{From: from, Files: []artifacts.File{fileWith("in", text)}}}}
	}
	lock := Ledger{"s": reading("new", "1"), "wanted": {}, "dropped": {}}
	for name, c := range map[string]struct {
		manifest  Ledger
		ids, from string
	}{
		"no manifest":     {nil, "dropped s wanted", "new"},
		"a later run":     {Ledger{"s": reading("old", "2"), "extra": {}}, "extra s wanted", "old"},
		"a renamed stage": {Ledger{"s": reading("old", "1")}, "s wanted", "new"},
	} {
		got := Recorded(c.manifest, lock, func(id string) bool { return id == "wanted" })
		if ids := strings.Join(slices.Sorted(maps.Keys(got)), " "); ids != c.ids || got["s"].Inputs[0].From != c.from {
			t.Errorf("%s: got %s, and s reads %s", name, ids, got["s"].Inputs[0].From)
		}
		if last := c.manifest["s"]; last != nil && last.Inputs[0].From != "old" {
			t.Errorf("%s: the manifest was changed", name)
		}
	}
}
