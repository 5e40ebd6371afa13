package main_test

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/testenv"
)

// reviewer has the binary and nothing else: no PATH and no HOME.
type reviewer struct {
	*testing.T
	bin, dir, temp string
}

func newReviewer(t *testing.T) reviewer {
	return reviewer{t, testenv.Wug(t), t.TempDir(), t.TempDir()}
}

func (r reviewer) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r reviewer) write(name string, data []byte) {
	r.must(os.MkdirAll(filepath.Dir(filepath.Join(r.dir, name)), 0o777))
	r.must(os.WriteFile(filepath.Join(r.dir, name), data, 0o666))
}

// expect runs wug, which must end with a status, print a text, and leave no temporary file.
func (r reviewer) expect(status int, text string, args ...string) {
	r.Helper()
	cmd := exec.CommandContext(r.Context(), r.bin, args...)
	cmd.Dir, cmd.Env = r.dir, []string{"PATH=", "TMPDIR=" + r.temp, "TMP=" + r.temp}
	out, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != status || !strings.Contains(string(out), text) || strings.Contains(string(out), r.temp+string(filepath.Separator)) {
		r.Errorf("wug %s: status %d, want %d and %q:\n%s", args, got, status, text, out)
	}
	if left, _ := os.ReadDir(r.temp); len(left) > 0 {
		r.Fatalf("wug %s left %s", args, left[0].Name())
	}
}

// zipMember is an entry of a zip. lie, if set, edits its finished header.
type zipMember struct {
	name string
	data []byte
	lie  func(*zip.FileHeader)
}

type zipMembers []zipMember

const (
	meansTable  = "data/results/summary/means.csv"
	bagManifest = "manifest-sha256.txt"
	bagTags     = "tagmanifest-sha256.txt"
)

// bundle makes good.zip of a small experiment, and returns its members.
func (r reviewer) bundle() (members zipMembers) {
	r.write("e/café 100%.csv", []byte("group,y\na,1\na,3\nb,5\nb,9\n"))
	r.write("e/experiment.yaml", []byte(`stages: {summary: {uses: summarise, inputs: ["café 100%.csv"], params: {tables: {means: {y: y, by: group}}}}}`))
	r.expect(0, "", "run", "e")
	r.expect(0, "", "bundle", "e", "-o", "good.zip")
	archive, err := zip.OpenReader(filepath.Join(r.dir, "good.zip"))
	r.must(err)
	defer archive.Close()
	for _, f := range archive.File {
		data, err := fs.ReadFile(archive, f.Name)
		r.must(err)
		members = append(members, zipMember{name: f.Name, data: data})
	}
	return members
}

func (r reviewer) zip(members zipMembers) []byte {
	var out, packed bytes.Buffer
	archive := zip.NewWriter(&out)
	deflate, err := flate.NewWriter(nil, flate.BestSpeed)
	r.must(err)
	for _, m := range members {
		packed.Reset()
		deflate.Reset(&packed)
		_, err := deflate.Write(m.data)
		r.must(errors.Join(err, deflate.Close()))
		header := &zip.FileHeader{
			Name: m.name, Method: zip.Deflate, CRC32: crc32.ChecksumIEEE(m.data),
			CompressedSize64: uint64(packed.Len()), UncompressedSize64: uint64(len(m.data)),
		}
		if m.lie != nil {
			m.lie(header)
		}
		w, err := archive.CreateRaw(header)
		r.must(err)
		if !strings.HasSuffix(m.name, "/") {
			_, err = io.Copy(w, &packed)
			r.must(err)
		}
	}
	r.must(archive.Close())
	r.write("p.zip", out.Bytes())
	return out.Bytes()
}

func (ms zipMembers) get(name string) []byte {
	return ms[slices.IndexFunc(ms, func(m zipMember) bool { return m.name == name })].data
}

func (ms zipMembers) without(name string) zipMembers {
	return slices.DeleteFunc(slices.Clone(ms), func(m zipMember) bool { return m.name == name })
}

func (ms zipMembers) with(name string, data []byte) zipMembers {
	return append(ms.without(name), zipMember{name: name, data: data})
}

func (ms zipMembers) replacing(name, old, now string) zipMembers {
	return ms.with(name, bytes.ReplaceAll(ms.get(name), []byte(old), []byte(now)))
}

func (ms zipMembers) manifest(ofPayload bool) (text []byte) {
	for _, m := range ms.without(bagTags) {
		if strings.HasPrefix(m.name, "data/") == ofPayload {
			text = fmt.Appendf(text, "%s  %s\n", artifacts.Sum(m.data), m.name)
		}
	}
	return text
}

func (ms zipMembers) retagged() zipMembers { return ms.with(bagTags, ms.manifest(false)) }

// resealed has manifests that agree with whatever was done to it.
func (ms zipMembers) resealed() zipMembers { return ms.with(bagManifest, ms.manifest(true)).retagged() }

func flipped(data []byte, at int, bits byte) []byte {
	data = slices.Clone(data)
	data[at] ^= bits
	return data
}

func TestVerifyNamesEachDamagedMember(t *testing.T) {
	r := newReviewer(t)
	good := r.bundle()
	r.expect(0, "reproduced  summary/means.{csv,md,tex}", "verify", "good.zip")
	for _, m := range good {
		for _, at := range []int{0, len(m.data) / 2, len(m.data) - 1} {
			r.zip(good.with(m.name, flipped(m.data, at, 1)))
			r.expect(1, m.name, "verify", "p.zip")
		}
		r.zip(good.without(m.name))
		r.expect(1, m.name+" is missing", "verify", "p.zip", "--quick")
	}
	for _, name := range []string{"notes.txt", "experiment.yaml", "data/x", "data/results/.manifest"} {
		r.zip(good.with(name, nil))
		r.expect(1, name+" was added", "verify", "p.zip")
	}
	// Nothing vouches for the tag manifest, so try each byte of a line, and its letter case.
	tags := good.get(bagTags)
	for at := range bytes.IndexByte(tags, '\n') + 1 {
		r.zip(good.with(bagTags, flipped(tags, at, 0x20)))
		r.expect(1, bagTags, "verify", "p.zip")
	}
}

func TestVerifyNamesDamageInCompressedData(t *testing.T) {
	r := newReviewer(t)
	r.bundle()
	data, err := os.ReadFile(filepath.Join(r.dir, "good.zip"))
	r.must(err)
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	r.must(err)
	for _, f := range archive.File {
		start, err := f.DataOffset()
		r.must(err)
		for _, part := range []int{2, 3, 5} {
			r.write("p.zip", flipped(data, int(start)+int(f.CompressedSize64)/part, 0xff))
			r.expect(1, f.Name+" is damaged inside the zip", "verify", "p.zip")
		}
	}
	r.expect(2, "is damaged inside the zip", "diff", "p.zip", "e")
}

func TestVerifyOpensWhatMacOSZippedAgain(t *testing.T) {
	r := newReviewer(t)
	again := zipMembers{{name: "my paper/"}, {name: "my paper/.DS_Store"}, {name: "__MACOSX/my paper/._bagit.txt"}}
	for _, m := range r.bundle() {
		again = again.with("my paper/"+strings.ReplaceAll(m.name, "é", "e\u0301"), m.data)
	}
	r.zip(again)
	r.expect(0, "verified", "verify", "p.zip")
	r.expect(0, "are the same", "diff", "p.zip", "e")
	r.zip(again.with("figure.pdf", nil))
	r.expect(1, "figure.pdf was added", "verify", "p.zip")
}

func TestVerifyCatchesDoctoredBundles(t *testing.T) {
	r := newReviewer(t)
	good := r.bundle()
	doctored := good.replacing(meansTable, "7", "8")
	r.zip(doctored.resealed())
	r.expect(1, "not the one that the lock records", "verify", "p.zip")
	r.expect(1, "not the one that the lock records", "verify", "p.zip", "--quick")

	old, now := artifacts.Sum(good.get(meansTable)).String(), artifacts.Sum(doctored.get(meansTable)).String()
	r.zip(doctored.replacing("data/experiment.lock", old, now).replacing("data/wug-bundle/manifest.txt", old, now).resealed())
	r.expect(0, "nothing recomputed", "verify", "p.zip", "--quick")
	r.expect(1, "first task that differed: summary (means.csv changed)", "verify", "p.zip")
	r.expect(1, "-> 7", "verify", "p.zip", "--stage", "summary")

	r.zip(good.with("data/results/summary/figure.png", nil).resealed())
	r.expect(1, "no task of the lock wrote it", "verify", "p.zip")
	r.zip(good.replacing("data/café 100%.csv", "group,y\n", "group,y\r\n").resealed())
	r.expect(1, "the lock is stale", "verify", "p.zip")
	r.zip(good.with("index.html", []byte("p < .001")).resealed())
	r.expect(0, "index.html is not recomputed", "verify", "p.zip")
}

func TestPromise15MalformedBundlesAreRefused(t *testing.T) {
	r := newReviewer(t)
	good := r.bundle()
	adding := func(name string, size int, lie func(*zip.FileHeader)) zipMembers {
		return append(slices.Clone(good), zipMember{name, make([]byte, size), lie})
	}
	sized := func(size uint64) func(*zip.FileHeader) {
		return func(h *zip.FileHeader) { h.UncompressedSize64 = size }
	}
	escaped := filepath.Join(r.dir, "escaped")
	for _, c := range []struct {
		cause   string
		members zipMembers
	}{
		{"not a plain relative path", adding("../escaped", 1, nil)},
		{"not a plain relative path", adding("data/../../escaped/", 0, nil)},
		{"not a plain relative path", adding(escaped, 1, nil)},
		{"not a plain relative path", adding(`data\..\..\escaped`, 1, nil)},
		{"too long", adding(strings.Repeat("x", 256), 1, nil)},
		{"is a link", adding("data/link", 1, func(h *zip.FileHeader) { h.SetMode(fs.ModeSymlink) })},
		{"is there twice", adding("index.html", 1, nil)},
		{"ignores letter case", adding("DATA/x", 1, nil)},
		{"both a file and a folder", adding("index.html/x", 1, nil)},
		{"encrypted", adding("x", 1, func(h *zip.FileHeader) { h.Flags |= 1 })},
		{"false size", adding("x", 100, sized(99))},
		{"false size", adding("x", 100, sized(101))},
		{"false size", adding("x", 100, sized(1<<20))},
		{"false size", adding("x", 20<<20, sized(1))},
		{"false size", adding("x", 1, func(h *zip.FileHeader) { h.CompressedSize64 = 1 << 30 })},
		{"are free in", adding("x", 1, sized(1<<62))},
		{"install a newer wug", good.replacing("data/wug-bundle/bundle.json", `"format": 2`, `"format": 99`).resealed()},
		{"install a newer wug", good.replacing("bagit.txt", "1.0", "2.0").resealed()},
		{"plain relative path", good.replacing(bagManifest, "data/experiment.yaml", "../escaped").retagged()},
		{"no bundle", good.without("data/wug-bundle/bundle.json").resealed()},
		{"no bundle", zipMembers{{name: "inner.zip"}}},
	} {
		r.zip(c.members)
		r.expect(2, c.cause, "verify", "p.zip", "--trust")
		r.expect(2, c.cause, "diff", "p.zip", "e")
	}
	if _, err := os.Lstat(escaped); err == nil {
		t.Error("a member escaped")
	}
	outside := filepath.ToSlash(filepath.Join(r.dir, "good.zip"))
	r.zip(good.replacing("data/experiment.yaml", "café 100%.csv", outside).resealed())
	r.expect(2, filepath.FromSlash("p.zip/data/experiment.yaml")+":1: "+outside+" is outside this bundle", "verify", "p.zip")
	whole := r.zip(good)
	r.write("p.zip", whole[:len(whole)/2])
	r.expect(2, "cut short", "verify", "p.zip")
}

func TestPromise15AMillionFilesAreRefused(t *testing.T) {
	r := newReviewer(t)
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for range 1_000_001 {
		_, err := archive.CreateRaw(&zip.FileHeader{Name: "x"})
		if err != nil {
			t.Fatal(err)
		}
	}
	r.must(archive.Close())
	r.write("p.zip", out.Bytes())
	r.expect(2, "limit of 1000000 files", "verify", "p.zip")
}
