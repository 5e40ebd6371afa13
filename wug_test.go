package wug

import (
	"encoding/json"
	"path"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/wug/wug/internal/testenv"
)

// listed is a package as go list describes it.
type listed struct {
	ImportPath                          string
	Module                              *debug.Module
	Deps                                []string
	GoFiles, SFiles, HFiles, EmbedFiles []string
}

// listPackages returns the packages of a build of wug, but for the standard
// library, and the build information that the binary would hold.
func listPackages(t *testing.T, settings []string) (map[string]listed, *debug.BuildInfo) {
	out := testenv.Go(t, ".", settings, "list", "-deps", "-json=ImportPath,Module,Deps,GoFiles,SFiles,HFiles,EmbedFiles", ".", "./cmd/...")
	packages, build := map[string]listed{}, &debug.BuildInfo{}
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		var p listed
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if p.Module == nil {
			continue
		}
		packages[p.ImportPath] = p
		if p.Module.Path != module {
			build.Deps = append(build.Deps, p.Module)
		}
	}
	return packages, build
}

func TestCodeMatchesGoList(t *testing.T) {
	digests := map[string]string{}
	imported, counted := map[[2]string]bool{}, map[[2]string]bool{} // by a built-in, a folder
	for _, platform := range []string{
		"GOOS=linux GOARCH=amd64", "GOOS=linux GOARCH=amd64 GOFLAGS=-tags=purego", "GOOS=linux GOARCH=arm64",
		"GOOS=darwin GOARCH=amd64", "GOOS=darwin GOARCH=arm64",
	} {
		packages, build := listPackages(t, strings.Fields(platform))
		for _, b := range builtins() {
			code, err := program(build).Code(b.dir)
			if err != nil {
				t.Fatal(err)
			}
			if other, ok := digests[b.dir]; ok && other != code.Digest() {
				t.Errorf("%s has another fingerprint with %s", b.dir, platform)
			}
			digests[b.dir] = code.Digest()
			for name := range code.Files {
				if path.Ext(name) == ".go" {
					counted[[2]string{b.dir, path.Dir(name)}] = true
				}
			}
			own := path.Join(module, b.dir)
			for _, importPath := range append(packages[own].Deps, own) {
				p, ok := packages[importPath]
				dir, ours := strings.CutPrefix(importPath, module+"/")
				if ok && !ours && code.Modules[p.Module.Path] != p.Module.Version {
					t.Errorf("%s uses %s: add its module to Needs, under the one that imports it", b.dir, importPath)
				}
				if !ours {
					continue
				}
				imported[[2]string{b.dir, dir}] = true
				for _, name := range slices.Concat(p.GoFiles, p.SFiles, p.HFiles, p.EmbedFiles) {
					if _, ok := code.Files[path.Join(dir, name)]; !ok {
						t.Errorf("the fingerprint of %s lacks %s/%s", b.dir, dir, name)
					}
				}
			}
		}
	}
	for pair := range counted {
		if !imported[pair] {
			t.Errorf("the fingerprint of %s counts %s, which it does not import", pair[0], pair[1])
		}
	}
}

func TestPlottingIsNoPartOfTraining(t *testing.T) {
	_, build := listPackages(t, nil)
	code, err := program(build).Code("stages/tourigny")
	if err != nil {
		t.Fatal(err)
	}
	for name := range code.Files {
		if strings.HasPrefix(name, "figures/") || strings.HasPrefix(name, "stages/analysis/plot/") {
			t.Errorf("editing %s would retrain", name)
		}
	}
	if _, ok := code.Modules["gonum.org/v1/plot"]; ok {
		t.Error("updating gonum/plot would retrain")
	}
}

func TestEachPackageHasItsOwnCode(t *testing.T) {
	codes := map[string]bool{}
	for _, s := range Stages() {
		code, err := s.Code()
		if err != nil {
			t.Fatalf("%s: %v", s.Name, err)
		}
		codes[code] = true
	}
	if len(codes) != len(builtins()) {
		t.Errorf("%d packages have %d fingerprints", len(builtins()), len(codes))
	}
}

// The compiler fuses x*y + z on arm64 and with GOAMD64=v3, which changes the
// last bit. The listing covers every function, even one that the linker drops.
func TestNoFusedMultiplyAdd(t *testing.T) {
	packages, _ := listPackages(t, []string{"GOARCH=arm64"})
	args := []string{"build", "-json", "-gcflags=-S"}
	for _, importPath := range packages[module].Deps {
		if strings.HasPrefix(importPath, module+"/") {
			args = append(args, importPath)
		}
	}
	var listing strings.Builder
	out := testenv.Go(t, ".", []string{"GOARCH=arm64"}, args...)
	for decoder := json.NewDecoder(strings.NewReader(out)); decoder.More(); {
		var event struct{ Output string }
		if err := decoder.Decode(&event); err != nil {
			t.Fatal(err)
		}
		listing.WriteString(event.Output)
	}
	if !strings.Contains(listing.String(), "\tFMULS\t") {
		t.Fatal("the listing lacks even a plain multiplication")
	}
	fused := regexp.MustCompile(`\(([^()]+)\)\tFN?M(ADD|SUB)[SD]\t`)
	for line := range strings.Lines(listing.String()) {
		if !strings.Contains(line, "\tF") {
			continue
		}
		if match := fused.FindStringSubmatch(line); match != nil {
			t.Errorf("%s: a fused multiply-add; write float64(x*y) + z, or float32", match[1])
		}
	}
}

func BenchmarkCodeOfAllStages(b *testing.B) {
	for b.Loop() {
		for _, s := range Stages() {
			if _, err := s.Code(); err != nil {
				b.Fatal(err)
			}
		}
	}
}
