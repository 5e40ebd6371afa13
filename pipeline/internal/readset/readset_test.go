//go:build unix

package readset_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/packages"
	"github.com/wug/wug/pipeline/internal/readset"
	"github.com/wug/wug/pipeline/internal/stamps"
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomItems are those of a user named alice, whose folders all have "site" in their paths.
func randomItems(random *rand.Rand) []readset.Item {
	items := make([]readset.Item, random.IntN(12))
	for i := range items {
		item := &items[i]
		item.Anchor = pick(random,
			readset.Anchor{From: readset.Home, Dir: "/site/alice"}, readset.Anchor{From: readset.Experiment, Dir: "/site/alice/e"},
			readset.Anchor{From: readset.OnPath, Dir: "/site/bin"}, readset.Anchor{From: readset.OnPath, Dir: "/site/sbin"},
			readset.Anchor{From: readset.Named + "0", Dir: "/site/data"}, readset.Anchor{From: readset.Elsewhere, Dir: "/"})
		item.Path = pick(random, "a", "b/c.csv", "two words\n\"é\"", "alice/x", "by-alice.txt", "malice", "caf\xe9.csv", "100%e9")
		if item.From == readset.Elsewhere {
			item.Path = "site/" + item.Path
		}
		item.How, item.Is = pick(random, readset.Contents, readset.Presence, readset.Listing), pick(random, readset.File, readset.Folder, readset.Missing)
		if item.Is == readset.File {
			item.Size, item.Digest, item.Ran = random.Int64N(3), artifacts.Sum([]byte{byte(random.IntN(2))}), random.IntN(2) == 0
		}
		if item.From != readset.OnPath && random.IntN(3) == 0 {
			item.Package = packages.Package{Kind: packages.Python, Name: "p", Version: "1", Build: pick(random, "", "b"), Indexed: random.IntN(2) == 0}
		}
	}
	return items
}

func itemsOf(s *readset.Set) []readset.Item { return slices.Collect(readset.Sets{s}.Items) }

func TestASetHasOneTextWhichKeepsEveryItem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 2000 {
		items := randomItems(random)
		s := readset.New(readset.About{Machine: "m"}, slices.Clone(items))
		again := slices.Concat(items, items)
		random.Shuffle(len(again), func(i, j int) { again[i], again[j] = again[j], again[i] })
		if other := readset.New(s.About, again); other.Digest() != s.Digest() {
			t.Fatalf("the same items in another order gave\n%s\nand not\n%s", other.Text(), s.Text())
		}
		parsed, err := readset.Parse(s.Text())
		if err != nil || parsed.Digest() != s.Digest() || bytes.ContainsRune(s.Text(), '\n') {
			t.Fatalf("%s: %v", s.Text(), err)
		}
		for _, item := range items {
			if !slices.Contains(itemsOf(parsed), item) {
				t.Fatalf("%s lacks %+v", s.Text(), item)
			}
		}
	}
}

func TestAnExportNamesNoFolderOrUserAndForgetsNoFile(t *testing.T) {
	t.Setenv("HOME", "/site/alice")
	random := rand.New(rand.NewPCG(2, 0))
	for range 2000 {
		s := readset.New(readset.About{Machine: "site", Modules: []string{"alice", "os"}}, randomItems(random))
		exported := new(readset.Exporter).Export(readset.Sets{s})[0]
		text := bytes.ReplaceAll(exported.Text(), []byte("malice"), nil)
		if bytes.Contains(text, []byte("site")) || bytes.Contains(text, []byte("alice")) || bytes.Contains(text, []byte(`"dir"`)) {
			t.Fatalf("%s", exported.Text())
		}
		for _, was := range itemsOf(s) {
			standsFor := func(i readset.Item) bool { return i.Answer == was.Answer || i.Is == readset.Unknown }
			if was.Is != readset.Missing && !slices.ContainsFunc(itemsOf(exported), standsFor) {
				t.Fatalf("%s has nothing for %+v", exported.Text(), was)
			}
		}
		if twice := new(readset.Exporter).Export(readset.Sets{exported})[0]; twice.Digest() != exported.Digest() {
			t.Fatalf("a second export gave\n%s\nand not\n%s", twice.Text(), exported.Text())
		}
	}
}

func TestEqualVersionsServeOnlyFromAnIndexAndElsewhere(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for name, text := range map[string]string{
		"p.py": "compiled here", "p-1.0.dist-info/METADATA": "Name: p\nVersion: 1.0\n", "p-1.0.dist-info/RECORD": "p.py,,\n",
	} {
		path := filepath.Join(home, "site-packages", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		machine, dir, version string
		indexed               bool
		want                  []string
	}{
		{"other", home, "1.0", true, nil},
		{readset.ThisMachine(), "/moved", "1.0", true, nil},
		{readset.ThisMachine(), home, "1.0", true, []string{"p 1.0 1.0"}},
		{"other", home, "1.0", false, []string{"p 1.0 1.0"}},
		{"other", home, "0.9", true, []string{"p 0.9 1.0"}},
	} {
		s := readset.New(readset.About{Machine: c.machine}, []readset.Item{{
			Anchor:  readset.Anchor{From: readset.Home, Dir: c.dir},
			Package: packages.Package{Kind: packages.Python, Name: "p", Version: c.version, Indexed: c.indexed},
			Read:    readset.Read{Question: readset.Question{Path: "site-packages/p.py"}, Answer: readset.Answer{Digest: artifacts.Sum([]byte("compiled there"))}},
		}})
		checker := readset.Checker{Disk: readset.Disk{Stamps: stamps.New()}}
		var got []string
		for _, change := range checker.Changes(t.Context(), readset.Place{}, readset.Sets{s}) {
			got = append(got, fmt.Sprint(change.Name, " ", change.Old, " ", change.New))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%+v:\n%s", c, diff)
		}
	}
}
