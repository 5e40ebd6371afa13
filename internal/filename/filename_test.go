package filename_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wug/wug/internal/filename"
)

func TestCheck(t *testing.T) {
	for _, p := range []string{"a", ".a", "a..b/c d/語.csv", "seed=1/x"} {
		if err := filename.Check(p); err != nil {
			t.Error(err)
		}
	}
	for _, p := range []string{"", ".", "..", "../a", "a/../b", "/a", "a/", "a//b", "./a", `a\b`, "a\x00", "\xff"} {
		if filename.Check(p) == nil {
			t.Errorf("%q was accepted", p)
		}
	}
}

func TestSuitsWindows(t *testing.T) {
	for p, want := range map[string]bool{
		"a/.b c/語.csv": true, "con=1/null": true,
		"a:b": false, "why?/a": false, "a./b": false, "a/b ": false, "a/nul": false, "COM1/a": false,
	} {
		if filename.SuitsWindows(p) != want {
			t.Errorf("%q: want %v", p, want)
		}
	}
}

func TestTree(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{"a/b", "a/c", "false <nil>"},
		{"a/b", "a/b", "true <nil>"},
		{"a", "a/b/c", "both a file and a folder"},
		{"a/b/c", "a", "both a file and a folder"},
		{"a.csv", "A.csv", "letter case"},
		{"a/b", "A/c", "letter case"},
		{"\u00e9", "e\u0301", "same name"},
	} {
		tree := filename.Tree{}
		if again, err := tree.Add(c.first); again || err != nil {
			t.Fatalf("%q alone: %v, %v", c.first, again, err)
		}
		if got := fmt.Sprint(tree.Add(c.second)); !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestCompareReadsNumbers(t *testing.T) {
	want := strings.Fields("s s=1 s=1/k=9 s=1/k=10 s=2 s=10 s=19 s=100 s=a t")
	got := slices.SortedFunc(slices.Values(slices.Sorted(slices.Values(want))), filename.Compare)
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCompareIsATotalOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	names := make([]string, 500)
	for i := range names {
		for range random.IntN(6) {
			names[i] += string("019a/."[random.IntN(6)])
		}
	}
	slices.SortFunc(names, filename.Compare)
	names = slices.Compact(names)
	for i, a := range names {
		for j, b := range names {
			if cmp.Compare(filename.Compare(a, b), 0) != cmp.Compare(i, j) {
				t.Fatalf("%q and %q are out of order", a, b)
			}
		}
	}
}
