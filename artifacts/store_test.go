package artifacts

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/internal/testenv"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func begin(t *testing.T, dir string) *Session {
	t.Helper()
	s, err := At(dir).Begin(t.Context())
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	return s
}

func put(t *testing.T, s *Session, data []byte) Digest {
	t.Helper()
	content, err := s.Put(t.Context(), bytes.NewReader(data))
	check(t, err)
	if want := (Content{Digest: Sum(data), Size: int64(len(data))}); content != want {
		t.Fatalf("Put gave %v, want %v", content, want)
	}
	return content.Digest
}

func wantObject(t *testing.T, s *Store, data []byte) {
	t.Helper()
	var got bytes.Buffer
	check(t, s.Get(t.Context(), Sum(data), &got))
	if !bytes.Equal(got.Bytes(), data) {
		t.Errorf("Get gave %d bytes that are not the %d stored", got.Len(), len(data))
	}
}

func wantEntries(t *testing.T, dir string, want int) {
	t.Helper()
	if entries, _ := os.ReadDir(dir); len(entries) != want {
		t.Errorf("%s holds %v, want %d entries", dir, entries, want)
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

func samples() map[string][]byte {
	return map[string][]byte{
		"empty":           nil,
		"small":           []byte("This is a wug.\n"),
		"one block":       noise(128 << 10),
		"past the window": noise(2*window + 1),
		"repetitive":      bytes.Repeat([]byte("wug,wugs\n"), 300_000),
	}
}

func TestObjectsRoundTrip(t *testing.T) {
	s := begin(t, t.TempDir())
	for name, data := range samples() {
		t.Run(name, func(t *testing.T) {
			if err := s.Get(t.Context(), Sum(data), io.Discard); s.Has(Sum(data)) || !errors.Is(err, ErrMiss) || errors.Is(err, ErrDamaged) {
				t.Errorf("before Put, Get gave %v, want a plain miss", err)
			}
			for range 2 {
				if !s.Has(put(t, s, data)) {
					t.Error("the store does not have what was put")
				}
				wantObject(t, s.Store, data)
			}
			wantEntries(t, s.TempDir(), 0)
		})
	}
}

func TestZstdReadsObjectsWhereTheFormatSays(t *testing.T) {
	zstd, dir := testenv.Need(t, "zstd"), t.TempDir()
	s := begin(t, dir)
	for name, data := range samples() {
		hex := put(t, s, data).String()
		got, err := exec.CommandContext(t.Context(), zstd, "-dc", filepath.Join(dir, "v1", "objects", hex[:2], hex[2:])).Output()
		if err != nil || !bytes.Equal(got, data) {
			t.Errorf("%s: zstd gave %d bytes of %d, and %v", name, len(got), len(data), err)
		}
	}
}

// damages turn a sound file into a bad one, given the sound file of another name.
var damages = map[string]func(sound, other []byte) []byte{
	"emptied":      func(_, _ []byte) []byte { return nil },
	"halved":       func(b, _ []byte) []byte { return b[:len(b)/2] },
	"a byte short": func(b, _ []byte) []byte { return b[:len(b)-1] },
	"zeroed":       func(b, _ []byte) []byte { return make([]byte, len(b)) },
	"bit flipped":  func(b, _ []byte) []byte { b[len(b)/2] ^= 1; return b },
	"extended":     func(b, _ []byte) []byte { return append(b, "rubbish"...) },
	"doubled":      func(b, _ []byte) []byte { return slices.Concat(b, b) },
	"swapped":      func(_, other []byte) []byte { return other },
}

// testDamage holds that each damage is a miss, which a Store leaves where it is,
// a Session sets aside, and a new write mends.
func testDamage(t *testing.T, write func(t *testing.T, s *Session, n byte) string, byStore, bySession func(*Session) error) {
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			s := begin(t, t.TempDir())
			path := write(t, s, 0)
			sound, err := os.ReadFile(path)
			check(t, err)
			other, err := os.ReadFile(write(t, s, 1))
			check(t, err)
			bad := damage(sound, other)
			check(t, os.WriteFile(path, bad, 0o666))
			for setAside, read := range []func(*Session) error{byStore, bySession} {
				if err := read(s); !errors.Is(err, ErrDamaged) || !errors.Is(err, ErrMiss) {
					t.Errorf("got %v, want a damaged miss", err)
				}
				wantEntries(t, s.path("damaged"), setAside)
			}
			if err := bySession(s); !errors.Is(err, ErrMiss) || errors.Is(err, ErrDamaged) {
				t.Errorf("once set aside: got %v, want a plain miss", err)
			}
			check(t, os.WriteFile(path, bad, 0o666))
			write(t, s, 0)
			check(t, byStore(s))
		})
	}
}

func TestDamagedObjects(t *testing.T) {
	data := func(n byte) []byte { return append(noise(200<<10), n) }
	d := Sum(data(0))
	testDamage(t,
		func(t *testing.T, s *Session, n byte) string { return s.objectPath(put(t, s, data(n))) },
		func(s *Session) error { return s.Store.Get(t.Context(), d, io.Discard) },
		func(s *Session) error { return s.Get(t.Context(), d, io.Discard) })
}

func TestDamagedRecords(t *testing.T) {
	testDamage(t,
		func(t *testing.T, s *Session, n byte) string {
			check(t, s.PutRecord(&Record{Key: Key{n}, Outputs: []File{{Path: "a.csv"}}}))
			return s.recordPath(Key{n})
		},
		func(s *Session) error { _, err := s.Store.Record(Key{}); return err },
		func(s *Session) error { _, err := s.Record(Key{}); return err })
}

func TestRecordsRoundTrip(t *testing.T) {
	s := begin(t, t.TempDir())
	for _, want := range []*Record{
		{Key: Key{1}},
		{Key: Key{2}, Reads: []Digest{{3}}, Log: Sum(nil), Took: time.Second, Outputs: []File{{"é/a \"b\"\n.sh", Content{Sum(nil), 7, true}}}},
	} {
		check(t, s.PutRecord(want))
		got, err := s.Record(want.Key)
		check(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestRecordCannotLeadOutOfItsFolder(t *testing.T) {
	s := begin(t, t.TempDir())
	check(t, s.PutRecord(&Record{Outputs: []File{{Path: "../a"}}}))
	if _, err := s.Record(Key{}); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v, want damage", err)
	}
}

func TestFaultsOutsideTheStoreAreNotDamage(t *testing.T) {
	s, data := begin(t, t.TempDir()), noise(1000)
	d := put(t, s, data)
	reader, closed := io.Pipe()
	check(t, reader.Close())
	if err := s.Get(t.Context(), d, closed); !errors.Is(err, io.ErrClosedPipe) || errors.Is(err, ErrMiss) {
		t.Errorf("with a failing destination: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := s.Get(ctx, d, io.Discard); !errors.Is(err, context.Canceled) || errors.Is(err, ErrMiss) {
		t.Errorf("when interrupted: %v", err)
	}
	broken := io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrNoProgress))
	if _, err := s.Put(t.Context(), broken); !errors.Is(err, io.ErrNoProgress) || s.Has(Sum([]byte("half"))) {
		t.Errorf("with a failing source: %v", err)
	}
	wantEntries(t, s.TempDir(), 0)
	wantObject(t, s.Store, data)
}

func TestLocate(t *testing.T) {
	root := t.TempDir()
	for _, dir := range []string{".git", "a/b", "own/.wug", "own/c"} {
		check(t, os.MkdirAll(filepath.Join(root, dir), 0o777))
	}
	for _, c := range []struct{ variable, from, want string }{
		{"", ".", ".wug"}, {"", "a/b", ".wug"}, {"", "own/c", "own/.wug"}, {filepath.Join(root, "chosen"), "own", "chosen"},
	} {
		t.Setenv("WUG_STORE", c.variable)
		s, err := Locate(filepath.Join(root, c.from))
		check(t, err)
		if s.Dir() != filepath.Join(root, c.want) {
			t.Errorf("%+v: got %s", c, s.Dir())
		}
	}
}

func ExampleSum() {
	fmt.Println(Sum([]byte("abc")))
	// Output: ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
}

func TestAKeyKeepsItsEarlierRecords(t *testing.T) {
	s := begin(t, t.TempDir())
	record := func(n int) *Record { return &Record{Key: Key{1}, Reads: []Digest{{byte(n)}}} }
	wantOrder := func(want ...int) {
		t.Helper()
		records, err := AllRecords(Key{1}, s.Record)
		check(t, err)
		var got []int
		for _, r := range records {
			got = append(got, int(r.Reads[0][0]))
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	for _, n := range []int{1, 2, 3, 3, 1} {
		check(t, s.PutRecord(record(n)))
	}
	wantOrder(1, 3, 2)
	if !s.Touch(record(2)) || s.Touch(record(4)) {
		t.Error("Touch must know just the records that were put")
	}
	var latest []int
	for n := 10; n < 50; n++ {
		check(t, s.PutRecord(record(n)))
		latest = slices.Insert(latest, 0, n)
	}
	wantOrder(latest[:1+mostEarlier]...)
}
