package testenv

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// Root returns the folder that holds the module's go.mod.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	check(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("there is no go.mod above the working folder")
	return ""
}

// Go runs the go command in dir, without cgo and with further environment
// variables, and returns what it prints.
func Go(t testing.TB, dir string, env []string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), Need(t, "go"), args...)
	cmd.Dir = dir
	cmd.Env = append(append(cmd.Environ(), "CGO_ENABLED=0"), env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(out)
}

// binaries holds the path of each build of wug that this process has made.
var binaries sync.Map

// Wug returns the path of the real binary, built from the source as it stands.
// Settings such as "GOARCH=arm64" or "GOFLAGS=-tags=purego" give another build.
// The file is called wug, so its folder can go on PATH. Where there is no go
// command, as under Wine, WUG_TEST_BINARY names the default build.
func Wug(t testing.TB, settings ...string) string {
	t.Helper()
	if path := os.Getenv("WUG_TEST_BINARY"); path != "" && len(settings) == 0 {
		return path
	}
	name := strings.Join(append([]string{"test"}, settings...), "_")
	if path, ok := binaries.Load(name); ok {
		return path.(string)
	}
	// The binary outlives the test that asked for it, so it goes in the ignored
	// bin folder. The rename is for other packages' tests, which may be running it.
	root := Root(t)
	dir := filepath.Join(root, "bin", name)
	check(t, os.MkdirAll(dir, 0o755))
	scratch, err := os.MkdirTemp(dir, "build")
	check(t, err)
	defer func() { check(t, os.RemoveAll(scratch)) }()
	program := "wug" + strings.TrimSpace(Go(t, root, settings, "env", "GOEXE"))
	built, path := filepath.Join(scratch, program), filepath.Join(dir, program)
	Go(t, root, settings, "build", "-buildvcs=false", "-o", built, "./cmd/wug")
	check(t, os.Rename(built, path))
	binaries.Store(name, path)
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
