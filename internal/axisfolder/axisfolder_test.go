package axisfolder_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/wug/wug/internal/axisfolder"
)

func TestAxisFolder(t *testing.T) {
	for value, want := range map[string]string{
		"1": "x=1", "50%": "x=50%", "a/b": "x=a%2Fb", "%2F": "x=%252F", "é = 1": "x=é = 1",
		"1:2": "x=1%3A2", `<"why?"|*>`: "x=%3C%22why%3F%22%7C%2A%3E", "et al.": "x=et al%2E", "a.. ": "x=a..%20",
		"0.5": "x=0.5", " .a": "x= .a", "NUL": "x=NUL",
	} {
		if got := axisfolder.Name("x", value); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for _, folder := range []string{"train", "=1", "1x=1", "a b=1"} {
		if _, _, ok := axisfolder.Parse(folder); ok {
			t.Errorf("%q was taken for an axis folder", folder)
		}
	}
}

func TestAxisFolderRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("%%%25Ff0/\\=\n\x00\x7f é漢.:?\"3A", "")
	for range 10_000 {
		var value string
		for range random.IntN(8) {
			value += pieces[random.IntN(len(pieces))]
		}
		folder := axisfolder.Name("seed", value)
		axis, got, ok := axisfolder.Parse(folder)
		if !ok || axis != "seed" || got != value || strings.ContainsAny(folder, "/\\\n\x00:?\"") || strings.TrimRight(folder, ". ") != folder {
			t.Fatalf("%q became the folder %q, and then %q", value, folder, got)
		}
	}
}
