package packages

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/internal/testenv"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes a folder that holds the given files.
func write(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := realpath.Of(t.TempDir())
	for name, contents := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(contents), 0o644))
	}
	return dir
}

// check compares the owners of files, whose names are absolute or from dir.
func check(t *testing.T, f *Finder, dir string, want map[string]Package) {
	t.Helper()
	files := slices.Sorted(maps.Keys(want))
	paths := slices.Clone(files)
	for i, file := range files {
		if !filepath.IsAbs(file) {
			paths[i] = filepath.Join(dir, file)
		}
	}
	for i, got := range f.Owners(paths) {
		if got != want[files[i]] {
			t.Errorf("%s: got %v, want %v", files[i], got, want[files[i]])
		}
	}
}

const sitePackages = "lib/python3.12/site-packages/"

func TestPython(t *testing.T) {
	const s = sitePackages
	dir := write(t, map[string]string{
		s + "A_b-1.dist-info/METADATA":            "\ufeffName: A_.b\r\nVersion: 1!2.0RC1\r\n\r\nVersion: 9\r\n",
		s + "A_b-1.dist-info/RECORD":              "ns/a.py,,\r\n\"ns/x,y.txt\",,\r\n../../../bin/ab,,\r\n",
		s + "A_b-1.dist-info/top_level.txt":       "ns\n",
		s + "git-1.dist-info/METADATA":            "Name: git\nVersion: 1\n",
		s + "git-1.dist-info/RECORD":              "ns/git.py,,\n",
		s + "git-1.dist-info/direct_url.json":     `{"vcs_info": {}}`,
		s + "egg-1.egg-info/PKG-INFO":             "Name: egg\nVersion: 1\n",
		s + "egg-1.egg-info/top_level.txt":        "yolk\n",
		s + "egg-1.egg-info/entry_points.txt":     "[console_scripts]\nboil = yolk:main\n[other]\nfry = yolk:fry\n",
		s + "pip2-1.egg-info/PKG-INFO":            "Name: pip2\nVersion: 1\n",
		s + "pip2-1.egg-info/installed-files.txt": "../listed.py\n",
		s + "single-1.egg-info":                   "Name: single\nVersion: 1\n",
		s + "twice-1.egg-info":                    "Name: twice\nVersion: 1\n",
		s + "twice-2.egg-info":                    "Name: twice\nVersion: 2\n",
		s + "leak-1.egg-info":                     "Name: /home/me/leak\nVersion: 1\n",
		s + "bad-1.egg-info":                      "Name: bad\nVersion: latest\n",
		"src/mine.egg-info/PKG-INFO":              "Name: mine\nVersion: 1\n",
	})
	ab, egg := Package{Python, "a-b", "1!2.0rc1", "", true}, Package{Python, "egg", "1", "", false}
	check(t, &Finder{root: dir}, dir, map[string]Package{
		s + "ns/a.py": ab, s + "ns/x,y.txt": ab, s + "ns/__pycache__/a.cpython-312.pyc": ab, "bin/ab": ab,
		s + "yolk/deep/x.py": egg, "bin/boil": egg,
		s + "ns/git.py": {Python, "git", "1", "", false},
		s + "listed.py": {Python, "pip2", "1", "", false},
		s + "single.py": {Python, "single", "1", "", false},
		"bin/fry":       {}, s + "ns/stray.py": {}, s + "twice.py": {}, s + "leak.py": {}, s + "bad.py": {}, "src/mine.py": {},
	})
}

func TestUpgradeIsSeen(t *testing.T) {
	dir := write(t, map[string]string{sitePackages + "a.egg-info": "Name: a\nVersion: 1\n"})
	f, site := &Finder{root: dir}, filepath.Join(dir, sitePackages)
	must(t, os.Chtimes(site, time.Time{}, time.Unix(1e9, 0)))
	check(t, f, site, map[string]Package{"a.py": {Python, "a", "1", "", false}})
	must(t, os.Remove(filepath.Join(site, "a.egg-info")))
	must(t, os.WriteFile(filepath.Join(site, "a-2.egg-info"), []byte("Name: a\nVersion: 2\n"), 0o644))
	check(t, f, site, map[string]Package{"a.py": {Python, "a", "2", "", false}})
}

func TestRIndexed(t *testing.T) {
	for more, indexed := range map[string]bool{
		"Repository: CRAN": true, "biocViews:\n  Software": true, "Priority: recommended": true,
		"Repository: CRAN\nRemoteType: standard\nRemoteSha: 1.0": true,
		"": false, "biocViews:": false, "Repository: CRAN\nRemoteType: github": false, "biocViews: Software\nRemoteType: local": false,
	} {
		dir := write(t, map[string]string{
			"p/Meta/package.rds": "", "p/DESCRIPTION": "Package: p\nAuthors@R: c(\n  1)\nVersion: 1.0\nBuilt: R 4.2.2\n" + more,
		})
		check(t, &Finder{root: dir}, dir, map[string]Package{"p/R/p.rdb": {R, "p", "1.0", "", indexed}})
	}
}

func TestConda(t *testing.T) {
	const s = sitePackages
	dir := write(t, map[string]string{
		"conda-meta/a.json": `{"build": "h1_0", "depends": [], "name": "py-a", "url": "https://example.org/a.conda", "version": "1.0",
			"files": ["lib/liba.so", "include/python3.12/patchlevel.h", "` + s + `a-1.dist-info/METADATA", "` + s + `a.py"]}`,
		"conda-meta/own.json":               `{"build": "0", "files": ["bin/own"], "name": "own", "url": "file:///home/me/own.conda", "version": "2"}`,
		"conda-meta/cut.json":               `{"files": ["bin/cut"], "name": "cut", "version": "2`,
		"include/python3.12/patchlevel.h":   `#define PY_VERSION "3.12.1"`,
		"conda-meta/odd.json":               `{"files": 3}`,
		s + "a-1.dist-info/METADATA":        "Name: a\nVersion: 1\n",
		s + "a-1.dist-info/INSTALLER":       "conda",
		s + "a-1.dist-info/direct_url.json": `{"dir_info": {}, "url": "file:///build"}`,
	})
	check(t, &Finder{root: dir}, dir, map[string]Package{
		"lib/liba.so": {Conda, "py-a", "1.0", "h1_0", true},
		s + "a.py":    {Python, "a", "1", "h1_0", true},
		"bin/own":     {Conda, "own", "2", "0", false},
		"bin/cut":     {}, "bin/stray": {}, "lib/python3.12/sitecustomize.py": {},
	})
}

func TestDebian(t *testing.T) {
	testenv.NeedLinks(t)
	const db, installed, sumOfNothing = "var/lib/dpkg/", "\nStatus: install ok installed\n", " d41d8cd98f00b204e9800998ecf8427e\n"
	dir := write(t, map[string]string{
		db + "status": "Package: a" + installed + "Version: 1:2-3\nConffiles:\n /etc/same" + sumOfNothing + " /etc/edited" + sumOfNothing +
			"\nPackage: b" + installed + "Version: 4\n\nPackage: gone\nStatus: deinstall ok config-files\nVersion: 1\n",
		db + "info/a.list":    "/.\n/etc\n/etc/same\n/etc/edited\n/lib/liba.so\n/usr/bin/tool\n/usr/bin/local\n",
		db + "info/b.list":    "/usr/bin/tool\n",
		db + "info/gone.list": "/etc/gone\n",
		db + "diversions":     "/usr/bin/tool\n/usr/bin/tool.real\nb\n/usr/bin/local\n/usr/bin/local.real\n:\n",
		"etc/same":            "", "etc/edited": "x", "usr/lib/liba.so": "",
	})
	must(t, os.Symlink(filepath.Join("usr", "lib"), filepath.Join(dir, "lib")))
	must(t, os.Symlink(filepath.Join(dir, "lib", "liba.so"), filepath.Join(dir, "etc", "alternative")))
	a := Package{Debian, "a", "1:2-3", "", true}
	check(t, &Finder{root: dir}, dir, map[string]Package{
		"lib/liba.so": a, "usr/lib/liba.so": a, "etc/alternative": a, "etc/same": a, "usr/bin/tool.real": a,
		"etc/edited":   {Debian, "a", "1:2-3", "", false},
		"usr/bin/tool": {Debian, "b", "4", "", true},
		"etc":          {}, "etc/gone": {}, "etc/sam": {}, "usr/bin/local": {},
	})
}

func TestInterpreters(t *testing.T) {
	dir := write(t, map[string]string{
		"include/python3.12/patchlevel.h": "#define PY_VERSION \t \"3.12.1\"\n",
		"include/python3.1/patchlevel.h":  "#define PY_VERSION \"3.1.5\"\n",
		"win/include/patchlevel.h":        "#define PY_VERSION \"3.12.1\"\n",
		"lib/R/library/base/DESCRIPTION":  "Package: base\nVersion: 4.4.1\n",
	})
	python, r := Package{Interpreter, "python", "3.12.1", "", false}, Package{Interpreter, "R", "4.4.1", "", false}
	check(t, &Finder{root: dir}, dir, map[string]Package{
		"bin/python3.12": python, "lib/libpython3.12.so.1.0": python, "lib/python3.12/json/tool.py": python,
		"win/python.exe": python, "win/Lib/os.py": python,
		"bin/python3.1": {Interpreter, "python", "3.1.5", "", false},
		"bin/Rscript":   r, "lib/R/bin/exec/R": r, "lib/R/lib/libR.so": r,
		"bin/python3": {}, "bin/helper": {}, sitePackages + "stray.py": {}, "lib/R/library/stray/x.R": {},
	})
}
