package fold_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wug/wug/internal/fold"
)

func TestTasks(t *testing.T) {
	for ids, want := range map[string]string{
		"s":                                   "",
		"s/n=1 s/n=2":                         "n=1,2",
		"s/n=1 s/n=2 s/n=3 s/n=7":             "n=1..3,7",
		"s/n=01 s/n=02 s/n=03":                "n=01,02,03",
		"s/n=a%2Fb":                           "n=a/b",
		"s/a=1/b=2":                           "a=1 b=2",
		"s/a=1/b=1 s/a=1/b=2":                 "2 tasks, a=1 b=1,2",
		"s/a=1/b=1 s/a=2/b=2":                 "2 tasks among a=1,2 b=1,2",
		"s/n=a s/n=b s/n=c s/n=d s/n=e s/n=f": "n=a,b,c,… (6 values)",
	} {
		if got := fold.Tasks(strings.Fields(ids)); got != want {
			t.Errorf("%s: got %q, want %q", ids, got, want)
		}
	}
}

func TestPathAndText(t *testing.T) {
	for _, c := range [][2]string{
		{fmt.Sprint(fold.Path("s/a=1/b=2/c=3.csv")), "s/a=*/b=*/c=3.csv[1 2]"},
		{fmt.Sprint(fold.Path("s/a=1/b=2/out", "b")), "s/a=1/b=*/out[2]"},
		{fold.Clip("ééé", 3), "ééé"},
		{fold.Clip("éééé", 3), "éé…"},
		{fold.Few([]string{"a", "b", "c"}, 2), "a, b, c"},
		{fold.Few([]string{"a", "b", "c", "d"}, 2), "a, b and 2 others"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
