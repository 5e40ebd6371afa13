package wug

import (
	"encoding/json"
	"io/fs"
	"path"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/internal/fingerprint"
	"github.com/wug/wug/internal/testenv"
	"github.com/wug/wug/pipeline/stage"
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
				t.Fatalf("%v: if the package is new, embed it in wug.go", err)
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
	embedded, err := fs.Glob(source, "internal/*")
	if err != nil {
		t.Fatal(err)
	}
	for _, dir := range embedded {
		if !slices.ContainsFunc(builtins(), func(b builtin) bool { return imported[[2]string{b.dir, dir}] }) {
			t.Errorf("wug.go embeds %s, which no built-in stage imports", dir)
		}
	}
}

// withEdit returns a copy of the source in which one file has another declaration.
func withEdit(t *testing.T, file string) fs.FS {
	edited := fstest.MapFS{}
	paths, err := stage.Files(source)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range paths {
		data, err := source.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		edited[name] = &fstest.MapFile{Data: data}
	}
	if edited[file] == nil {
		t.Fatalf("%s is not embedded", file)
	}
	edited[file].Data = append(edited[file].Data, "\nconst _ = 1\n"...)
	return edited
}

// digestsByStage returns the fingerprint of each built-in stage, by its name.
func digestsByStage(t *testing.T, p fingerprint.Program) map[string]string {
	byStage := map[string]string{}
	for _, b := range builtins() {
		code, err := p.Code(b.dir)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range b.stages {
			byStage[s.Name] = code.Digest()
		}
	}
	return byStage
}

func TestOnlyTrainingCodeRetrains(t *testing.T) {
	tourigny := []string{"tourigny/grammar", "tourigny/split", "tourigny/train"}
	howell := []string{"howell/corpus", "howell/train"}
	_, build := listPackages(t, nil)
	before := digestsByStage(t, program(build))
	check := func(edit string, p fingerprint.Program, reruns ...string) {
		after := digestsByStage(t, p)
		for _, name := range slices.Concat(tourigny, howell, reruns) {
			if got, want := after[name] != before[name], slices.Contains(reruns, name); got != want {
				t.Errorf("a change to %s reruns %s: got %t, want %t", edit, name, got, want)
			}
		}
	}
	for file, reruns := range map[string][]string{
		"stages/tourigny/evaluate/evaluate.go": {"tourigny/evaluate"},
		"stages/tourigny/interpret/reading.go": {"tourigny/interpret"},
		"stages/howell/burst/burst.go":         {"howell/burst"},
		"internal/stats/stats.go":              {"ttest", "summarise", "howell/burst"},
		"internal/table/group.go":              {"ttest", "plot", "howell/burst"},
		"stages/analysis/ttest/ttest.go":       {"ttest"},
		"figures/style.go":                     {"plot", "tourigny/interpret"},
		"stages/tourigny/learner.go":           tourigny,
		"internal/csvfile/parse.go":            howell,
		"stages/srn/learn.go":                  slices.Concat(tourigny, howell),
	} {
		p := program(build)
		p.Source = withEdit(t, file)
		check(file, p, reruns...)
	}
	for _, m := range build.Deps {
		if m.Path == "gonum.org/v1/plot" {
			m.Version += "-next"
		}
	}
	check("gonum/plot", program(build), "plot")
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
