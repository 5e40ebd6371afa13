package readset

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/internal/packages"
)

func usedAt(version string) Sets {
	item := func(kind packages.Kind, name string, ran bool) Item {
		return Item{Anchor{From: System}, packages.Package{Kind: kind, Name: name, Version: version}, Read{Question: Question{Path: "usr/" + name}, Ran: ran}}
	}
	return Sets{New(About{}, []Item{
		item(packages.Debian, "libz", false), item(packages.Debian, "sed", true), item(packages.Conda, "libblas", false),
		item(packages.Python, "numpy", false), item(packages.R, "base", false), item(packages.R, "lme4", false),
	})}
}

func TestLibrariesComeLast(t *testing.T) {
	want := []List{
		{Name: "ran", Items: []string{"sed 1"}}, {Name: "Python", Items: []string{"numpy 1"}}, {Name: "R", Items: []string{"lme4 1"}},
		{Name: "conda", Items: []string{"libblas 1"}, Minor: true}, {Name: "Debian", Items: []string{"libz 1", "sed 1"}, Minor: true},
	}
	if diff := cmp.Diff(want, usedAt("1").Environment(Item.Name).Lists()); diff != "" {
		t.Error(diff)
	}
	var names []string
	for _, c := range Causes(usedAt("1"), usedAt("2"), "") {
		names = append(names, c.Name)
	}
	if diff := cmp.Diff([]string{"lme4", "numpy", "sed", "base", "libblas", "libz"}, names); diff != "" {
		t.Error(diff)
	}
}
