package bundle

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wug/wug/artifacts"
)

func TestWithoutAuthors(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\n":                                 "a: 1\n",
		"a: 1\nauthors: [X]":                     "a: 1\n",
		"\ufeffauthors:\r\n  - X\r\na: 1\r\n":    "a: 1\r\n",
		"authors: [X,\n  Y\n  ]\n\n# a\na: 1\n":  "\n# a\na: 1\n",
		"AUTHORS:\n- X\n# and\n- Y\na: 1 # so\n": "a: 1 # so\n",
		"{authors: [X], a: 1}\n":                 "",
		"authors: &who [X]\na: *who\n":           "",
	} {
		if got, err := withoutAuthors("f", []byte(text)); string(got) != want || (err != nil) != (want == "") {
			t.Errorf("%q gave %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestManifestLineEncodesOnlyWhatTheRFCNames(t *testing.T) {
	if got, want := manifestLine("data/5% é\r\n%0A", artifacts.Digest{}), "  data/5%25 é%0D%0A%250A\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got %q, want it to end in %q", got, want)
	}
}

func TestAFileThatChangedIsNotCopied(t *testing.T) {
	m := made("data/a", []byte("old"))
	m.text = []byte("new")
	var stale *StaleError
	if err := m.copyTo(t.Context(), io.Discard); !errors.As(err, &stale) {
		t.Errorf("got %v, want a refusal", err)
	}
}

func TestClues(t *testing.T) {
	clues := append(authorClues(parseAuthors([]string{"Li, Na", "Zoë Núñez", "王, 芳"})), pathClue())
	for text, want := range map[string]int{
		"/home/me/x": 1, `read("/Users/me/x")`: 1, `f = "C:\\Users\\me"`: 1, "d:/data/x.csv": 1,
		"https://example.org/a/b": 0, "a/b/c ../d/e 1/2/2010": 0, "#!/usr/bin/env sh\nx > /dev/null": 0, `print("a:\n")`: 0,
		"li_2020.csv": 1, "a list": 0, "NÚÑEZ": 1, "作者王芳": 1, "\x00 li núñez": 1,
	} {
		if got, err := search(t.Context(), made("f", []byte(text)), clues); err != nil || len(got) != want {
			t.Errorf("%q gave %q and %v, want %d", text, got, err, want)
		}
	}
}

func TestSearchAcrossChunks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		before := strings.Repeat("a line\n", chunkSize/7+1)[:chunkSize-1-random.IntN(12)] + " "
		got, err := search(t.Context(), made("f", []byte(before+"Okafor")), []clue{wordClue("it", "Okafor")})
		if want := []string{fmt.Sprintf("f:%d holds it", 1+strings.Count(before, "\n"))}; err != nil || !slices.Equal(got, want) {
			t.Fatalf("after %d bytes got %q and %v, want %q", len(before), got, err, want)
		}
	}
}
