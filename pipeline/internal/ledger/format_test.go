package ledger

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/stage"
)

// generator makes ledgers full of text that could be mistaken for syntax.
type generator struct{ *rand.Rand }

func eachLedger(t *testing.T, count uint64, test func(g generator, l Ledger)) {
	for seed := range count {
		g := generator{rand.New(rand.NewPCG(seed, 0))}
		if test(g, g.ledger()); t.Failed() {
			t.Fatalf("with seed %d", seed)
		}
	}
}

func (g generator) join(pieces ...string) string {
	pieces = append(pieces, "a", "é", "語", " ", "\t", "\n", "\r\n", `"`, "'", "#", "\u00a0", "\u0085", "\u2028", "\ufeff",
		"task x", "\nstage y", "<<<<<<<", "end 00000000", strings.Repeat("0", 64))
	var text strings.Builder
	for range 1 + g.IntN(3) {
		text.WriteString(pieces[g.IntN(len(pieces))])
	}
	return text.String()
}

func (g generator) text() string             { return g.join(`\`, `\n`, "\x00", "\xff", "/") }
func (g generator) digest() artifacts.Digest { return artifacts.Sum([]byte(g.text())) }

func (g generator) files(least int) (files []artifacts.File) {
	for i := range least + g.IntN(3) {
		content := artifacts.Content{Digest: g.digest(), Size: g.Int64(), Executable: g.IntN(2) == 0}
		files = append(files, artifacts.File{Path: fmt.Sprint(g.join(), i, "/", g.join()), Content: content})
	}
	return SortFiles(files)
}

func (g generator) recipe(name string) *Recipe {
	value, _ := json.Marshal(g.text())
	r := &Recipe{Stage: name, Params: []Pair{{"label", string(value)}}}
	if g.IntN(2) == 0 {
		r.Uses, r.Code = g.text(), g.digest().String()
		return r
	}
	r.Run, r.Shell, r.Writes = g.text(), g.text(), []string{g.text()}
	r.Env, r.Tools = []Pair{{g.text(), g.digest().String()}}, []Pair{{g.text(), g.digest().String()}}
	return r
}

func (g generator) ledger() Ledger {
	l := Ledger{}
	for _, name := range []string{"train", "train 2", `"task"`, "語"} {
		recipe, shared := g.recipe(name), &Set{Files: g.files(1)}
		for n := range g.IntN(4) {
			if g.IntN(4) == 0 { // as after a run that stopped part-way
				recipe = g.recipe(name)
			}
			e := &Entry{
				ID:     name + "/" + stage.AxisFolder("x", fmt.Sprint(n, g.join())),
				Recipe: recipe, AxisParams: []Pair{{"x", fmt.Sprint(n)}},
				Inputs:  []*Set{shared, {From: `"up" 1`, Files: g.files(1)}}[:g.IntN(3)],
				Outputs: g.files(0), Took: time.Duration(g.Int64()),
			}
			e.Key = e.ComputeKey()
			l[e.ID] = e
		}
	}
	return l
}

var (
	asManifest = cmp.Options{
		cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(Set{}),
		cmpopts.SortSlices(func(a, b *Set) bool { return a.From < b.From }),
	}
	asLock = cmp.Options{asManifest, cmpopts.IgnoreFields(Entry{}, "Key", "Took"), cmpopts.IgnoreFields(Recipe{}, "Code", "Tools")}
)

func TestLockRoundTripsHoweverSaved(t *testing.T) {
	eachLedger(t, 40, func(_ generator, l Ledger) {
		text := string(l.Lock())
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSuffix(text, "\n"), text + "\n\n"} {
			got, err := ParseLock("lock", []byte(saved))
			if err != nil {
				t.Fatalf("%v in\n%s", err, saved)
			}
			if diff := cmp.Diff(l, got, asLock) + cmp.Diff(text, string(got.Lock())); diff != "" {
				t.Error(diff)
			}
		}
	})
}

func TestManifestRoundTripsWithItsKeys(t *testing.T) {
	eachLedger(t, 40, func(_ generator, l Ledger) {
		got := ParseManifest(l.Manifest())
		if diff := cmp.Diff(l, got, asManifest); diff != "" {
			t.Error(diff)
		}
		for id, e := range got {
			if e.ComputeKey() != e.Key {
				t.Errorf("%q no longer has its key", id)
			}
		}
	})
}

func TestLockIgnoresOrderAndMachine(t *testing.T) {
	eachLedger(t, 40, func(g generator, l Ledger) {
		want := string(l.Lock())
		for _, e := range l {
			recipe := *e.Recipe
			recipe.Code, recipe.Tools = g.text(), nil
			e.Recipe, e.Key, e.Took = &recipe, artifacts.Key{}, 0
			slices.Reverse(e.Inputs)
		}
		if diff := cmp.Diff(want, string(l.Lock())); diff != "" {
			t.Error(diff)
		}
	})
}

func TestDamage(t *testing.T) {
	eachLedger(t, 40, func(g generator, l Ledger) {
		for range 10 {
			manifest, lock := l.Manifest(), l.Lock()
			cut := ParseManifest(manifest[:g.IntN(len(manifest))])
			manifest[g.IntN(len(manifest))] ^= 1 << g.IntN(8)
			if len(cut)+len(ParseManifest(manifest)) > 0 {
				t.Error("a damaged manifest was believed")
			}
			// A lock has no checksum, so that git can merge it.
			lock[g.IntN(len(lock))] ^= 1 << g.IntN(8)
			if _, err := ParseLock("my.lock", lock); err != nil && !strings.HasPrefix(err.Error(), "my.lock:") {
				t.Errorf("the error names no line: %v", err)
			}
		}
	})
}

func TestLockText(t *testing.T) {
	recipe := &Recipe{Stage: "train", Uses: "net", Params: []Pair{{"hidden", "25"}}}
	own := &Set{Files: []artifacts.File{{Path: " a.sh", Content: artifacts.Content{Size: 5, Executable: true}}}}
	l := Ledger{}
	for _, seed := range []string{"10", "2"} {
		id := "train/seed=" + seed
		l[id] = &Entry{ID: id, Recipe: recipe, AxisParams: []Pair{{"seed", seed}}, Inputs: []*Set{own}, Outputs: []artifacts.File{{Path: "b.csv"}}}
	}
	const want = `wug lock 1

stage train
  uses net
  param hidden 25
  input
    DIGEST 5 x " a.sh"
task train/seed=2
  param seed 2
  output
    DIGEST 0 - b.csv
task train/seed=10
  param seed 10
  output
    DIGEST 0 - b.csv
`
	got := bytes.ReplaceAll(l.Lock(), []byte(artifacts.Digest{}.String()), []byte("DIGEST"))
	if diff := cmp.Diff(want, string(got)); diff != "" {
		t.Error(diff)
	}
}

func TestBadLocksNameLineAndCause(t *testing.T) {
	const task = "wug lock 1\nstage a\ntask a\noutput\n"
	digest := artifacts.Digest{}.String()
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{"", 1, "expected"},
		{"wug lock 2\n", 1, "newer wug"},
		{"wug lock 1\ntask a\n", 2, "expected a stage"},
		{task + "<<<<<<< HEAD\n", 5, "merge conflict"},
		{task + "task a\n", 5, "twice"},
		{task + "task b\n", 5, "under stage a"},
		{task + "task a/../../b\n", 5, "relative path"},
		{task + digest + " 1 - ../b\n", 5, "relative path"},
		{task + digest + " -1 - b\n", 5, "a size"},
		{task + digest + " 1 - \"b\n", 5, "malformed"},
		{task + digest + " 1 - b\n" + digest + " 1 - a\n", 6, "out of order"},
	} {
		_, err := ParseLock("lock", []byte(c.text))
		if got := fmt.Sprint(err); !strings.HasPrefix(got, fmt.Sprintf("lock:%d:", c.line)) || !strings.Contains(got, c.cause) {
			t.Errorf("%q: got %v, want line %d and %q", c.text, err, c.line, c.cause)
		}
	}
}
