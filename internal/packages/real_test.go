package packages

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/wug/wug/internal/testenv"
)

// output runs a program and returns the lines that it prints.
func output(t testing.TB, program string, args ...string) []string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(out), "\r", "")), "\n")
}

// plottingFiles returns the files that Debian's Python opens or maps to import
// numpy, pandas and pyplot.
func plottingFiles(t testing.TB) []string {
	t.Helper()
	testenv.Need(t, "dpkg-query")
	testenv.Python(t, "numpy", "pandas", "matplotlib")
	return output(t, testenv.Need(t, "/usr/bin/python3"), "-I", "-c", `
import os, sys
seen = set()
sys.addaudithook(lambda event, args: event == "open" and seen.add(str(args[0])))
import numpy, pandas, matplotlib.pyplot
seen |= {line.split()[-1] for line in open("/proc/self/maps")}
print("\n".join(sorted(f for f in seen if f.startswith("/usr/") and os.path.isfile(f))))`)
}

func debianVersion(t *testing.T, name string) string {
	return output(t, testenv.Need(t, "dpkg-query"), "-W", "-f=${Version}\n", name)[0]
}

func TestDebianPython(t *testing.T) {
	t.Parallel()
	files := plottingFiles(t)
	for i, p := range new(Finder).Owners(files) {
		if p.Kind == "" && !strings.Contains(files[i], "locale") && !strings.HasSuffix(files[i], ".cache") {
			t.Errorf("%s has no owner", files[i])
		}
	}
	says := output(t, "/usr/bin/python3", "-I", "-c", "import numpy; print(numpy.__file__); print(numpy.__version__)")
	check(t, new(Finder), "", map[string]Package{
		says[0]:   {Python, "numpy", says[1], debianVersion(t, "python3-numpy"), true},
		"/bin/ls": {Debian, "coreutils", debianVersion(t, "coreutils"), "", true},
		"/bin/sh": {Debian, "dash", debianVersion(t, "dash"), "", true},
		"/tmp":    {},
	})
}

func TestRealR(t *testing.T) {
	t.Parallel()
	dir := write(t, map[string]string{
		"mine/DESCRIPTION": "Package: mine\nVersion: 0.1-2\n", "mine/NAMESPACE": "", "mine/R/f.R": "f <- 1\n", "library/keep": "",
	})
	output(t, testenv.Need(t, "R"), "CMD", "INSTALL", "--no-test-load", "-l", filepath.Join(dir, "library"), filepath.Join(dir, "mine"))
	check(t, new(Finder), dir, map[string]Package{"library/mine/R/mine.rdb": {R, "mine", "0.1-2", "", false}, "mine/R/f.R": {}})
	says := output(t, testenv.Need(t, "Rscript"), "-e", `writeLines(c(system.file("R", "stats.rdb", package="stats"), format(getRversion())))`)
	got := new(Finder).Owners(says[:1])[0]
	if want := (Package{R, "stats", says[1], got.Build, true}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRealVenv(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t, "venv", "setuptools", "wheel", "pip") // setuptools cannot be imported after pip
	dir := write(t, map[string]string{
		"a/setup.py": "import setuptools\nsetuptools.setup(name='My_Tool', version='1.2rc1', py_modules=['tool'], entry_points={'console_scripts': ['tool=tool:main']})",
		"a/tool.py":  "def main(): pass\n",
		"b/setup.py": "import setuptools\nsetuptools.setup(name='draft', version='0.1', py_modules=['draft'])",
		"b/draft.py": "",
	})
	output(t, python, "-m", "venv", "--without-pip", "--system-site-packages", filepath.Join(dir, "env"))
	bin, exe := "env/bin/", ""
	if runtime.GOOS == "windows" {
		bin, exe = "env/Scripts/", ".exe"
	}
	python = filepath.Join(dir, bin+"python"+exe)
	pip := func(args ...string) {
		output(t, python, append(append([]string{"-m", "pip"}, args...), "--no-index", "--no-build-isolation", "--no-cache-dir", "--use-pep517")...)
	}
	pip("wheel", "-w", dir, filepath.Join(dir, "a"))
	pip("install", "--find-links", dir, "--pre", "my-tool", "-e", filepath.Join(dir, "b"))
	says := output(t, python, "-c", "import tool, draft; print(tool.__file__); print(tool.__cached__); print(draft.__file__)")
	tool, site := Package{Python, "my-tool", "1.2rc1", "", true}, filepath.Dir(says[0])
	check(t, new(Finder), dir, map[string]Package{
		says[0]: tool, says[1]: tool, bin + "tool" + exe: tool, says[2]: {}, filepath.Join(site, "stray.py"): {},
		filepath.Join(site, "draft-0.1.dist-info", "RECORD"): {Python, "draft", "0.1", "", false},
	})
}

func BenchmarkOwners(b *testing.B) {
	files := plottingFiles(b)
	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			new(Finder).Owners(files)
		}
		b.ReportMetric(float64(len(files)), "paths")
	})
	b.Run("again", func(b *testing.B) {
		var f Finder
		f.Owners(files)
		for b.Loop() {
			f.Owners(files)
		}
	})
}
