//go:build unix

package watch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/internal/trace"
	"github.com/wug/wug/pipeline/internal/readset"
	"github.com/wug/wug/pipeline/internal/stamps"
)

func TestWhatIsIgnored(t *testing.T) {
	for onDisk, want := range map[string]bool{
		"/proc/cpuinfo": true, "/etc/passwd": true, "/lib/x86_64-linux-gnu/libc.so.6": true, "/usr/lib/locale/C.utf8/LC_CTYPE": true,
		"/home/a/.netrc": true, "/home/a/.aws/config": true, "/home/a/.cache/huggingface/token": true, "/home/a/.cache/matplotlib/fontlist.json": true,
		"/home/a/cache/joblib/__main__--home-a-e-train/f/func_code.py": true,
		"/dev/shm/data": false, "/run/media/a/disk/data": false, "/var/log/syslog": false, "/tmp/data": false, "/home/a/.cache/data": false,
		"/etc/R/Rprofile.site": false, "/usr/lib/libcairo.so.2": false, "/home/a/token.py": false,
	} {
		if isIgnored(onDisk) != want {
			t.Errorf("%s: ignored is not %v", onDisk, want)
		}
	}
}

// begin returns a recorder in a new home folder with some files. "a -> b" is a link.
func begin(t *testing.T, files ...string) (r *Recorder, home string) {
	home = realpath.Of(t.TempDir())
	t.Setenv("HOME", home)
	t.Setenv("PATH", home+"/first:"+home+"/second")
	for _, file := range files {
		name, target, isLink := strings.Cut(file, " -> ")
		path := filepath.Join(home, name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(name), 0o777))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	w := &Watcher{Disk: readset.Disk{Stamps: stamps.New(), Dir: home + "/e"}, Store: home + "/store", Results: home + "/e/results"}
	never := func(string) bool { return false }
	place := readset.Place{Dir: w.Dir, Texts: func() []string { return nil }}
	return w.Begin(t.Context(), Task{Place: place, Work: home + "/work", Shell: "none", IsDeclared: never, IsOrigin: never}), home
}

func TestWhatAccessesComeTo(t *testing.T) {
	ops := map[string]trace.Op{"read": trace.Read, "list": trace.List, "exec": trace.Exec, "stat": trace.Stat, "write": trace.Write, "symlink": trace.Symlink}
	for name, c := range map[string]struct{ files, accesses, want string }{
		"read":                   {"d", "read d", "home d"},
		"only looked at":         {"d", "stat d", "home d presence"},
		"missed":                 {"d", "read x", "home x presence missing"},
		"written first":          {"d", "write x, read x", ""},
		"a write that failed":    {"d", "write d, read d", "home d"},
		"only written":           {"d", "stat d, write d", ""},
		"in the experiment":      {"e/d", "read e/d", "experiment d"},
		"in the store":           {"store/d", "read store/d", ""},
		"a compiled module":      {"m.py", "read __pycache__/m.cpython-311.pyc", "home m.py"},
		"a search of PATH":       {"second/p", "stat first/p, stat second/p, exec second/p", "PATH p"},
		"a listing of PATH":      {"second/p", "list second", ""},
		"a listing of data":      {"data/d", "list data", "home data listing folder"},
		"a listing by an import": {"lib/m.py", "stat lib/m.py, list lib, read lib/m.py", "home lib listing modules folder, home lib/m.py"},
		"data above a module":    {"p/env/lib/m.py", "read p/env/lib/m.py, list p", "home p listing folder, home p/env/lib/m.py"},
		"common folders":         {"d", "stat .local, stat .cache, stat .mamba/pkgs", ""},
		"a resolved link":        {"v1/d, now -> v1", "stat now, read v1/d", "home now presence folder, home now/d, home v1/d"},
		"a link out of scratch":  {"v1/d, now -> v1, work/l -> ../now", "symlink work/l, stat work, read work/l/d, read work/l/x", "home now/d, home now/x presence missing"},
		"a link removed":         {"d, work/l -> ../d", "symlink work/l, write work/l, read d", "home d"},
		"an inner wug":           {"wug, d", "exec wug, stat d", "home d, home wug"},
	} {
		t.Run(name, func(t *testing.T) {
			r, home := begin(t, strings.Split(c.files, ", ")...)
			for access := range strings.SplitSeq(c.accesses, ", ") {
				op, name, _ := strings.Cut(access, " ")
				r.See(trace.Access{Op: ops[op], Path: filepath.Join(home, name), PID: 1})
			}
			sets, err := r.Sets()
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for i := range sets.Items {
				got = append(got, strings.Join(strings.Fields(strings.Join([]string{i.From, i.Path, string(i.How), i.Filter, string(i.Is)}, " ")), " "))
			}
			slices.Sort(got)
			if diff := cmp.Diff(c.want, strings.Join(got, ", ")); diff != "" {
				t.Error(diff)
			}
		})
	}
}
