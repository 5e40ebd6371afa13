// Package testenv finds the programs that tests need, and builds wug itself for them.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// CI reports whether this is the full run, in which no test may be skipped.
func CI() bool { return os.Getenv("CI") != "" }

// Need returns the path of a program. If there is none, it skips the test or,
// under CI, fails it.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		missing(t, program)
	}
	return path
}

// Python is like Need, for a python3 that can import the given modules.
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	imports := "import " + strings.Join(append([]string{"sys"}, modules...), ", ")
	// The system's packages are invisible to a Python that shadows it on PATH.
	for _, name := range []string{"python3", "/usr/bin/python3"} {
		path, err := exec.LookPath(name)
		if err == nil && exec.CommandContext(t.Context(), path, "-c", imports).Run() == nil {
			return path
		}
	}
	missing(t, strings.Join(append([]string{"python3"}, modules...), " with "))
	return ""
}

// NeedLinks skips a test on a Windows that makes no symbolic links. There it takes
// a privilege, and Wine reports success but makes none.
func NeedLinks(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "windows" {
		return
	}
	link := filepath.Join(t.TempDir(), "link")
	_ = os.Symlink(".", link) // only the link itself tells
	if _, err := os.Readlink(link); err != nil {
		t.Skip("this system makes no symbolic links")
	}
}

func missing(t testing.TB, what string) {
	t.Helper()
	if CI() {
		t.Fatalf("needs %s, which .ci/run should install", what)
	}
	t.Skipf("needs %s", what)
}
