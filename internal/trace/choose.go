//go:build linux && (amd64 || arm64)

package trace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"sync"
)

// Available returns nil, or why commands cannot be watched here.
func Available() error {
	_, err := chosenSource()
	return err
}

func chosenSource() (source, error) {
	switch choice := os.Getenv("WUG_WATCH"); choice {
	case "":
		return bestSource()
	case "ptrace":
		return ptraceSource()
	case "off":
		return nil, errors.New("WUG_WATCH is off")
	default:
		return nil, fmt.Errorf("WUG_WATCH is %q, but can only be ptrace, off or empty", choice)
	}
}

var bestSource = sync.OnceValues(func() (source, error) {
	unheard := try(listen)
	if unheard == nil && onlyDescendantsReadable() {
		unheard = adoptOrphans()
	}
	if unheard == nil {
		return listen, nil
	}
	from, err := ptraceSource()
	if err != nil {
		return nil, fmt.Errorf("a seccomp listener cannot be had (%w), and %w", unheard, err)
	}
	return from, nil
})

var ptraceSource = sync.OnceValues(func() (source, error) {
	// To try would make an outer wug take us for a debugger.
	if status, _ := os.ReadFile("/proc/self/status"); regexp.MustCompile(`\nTracerPid:\s*[1-9]`).Match(status) {
		return nil, errors.New("ptrace is taken by a debugger or an outer wug")
	}
	err := try(traceFiltered)
	if err == nil {
		return traceFiltered, nil
	}
	if try(traceEveryCall) == nil {
		return traceEveryCall, nil
	}
	return nil, fmt.Errorf("ptrace is not allowed (%w)", err)
})

// try watches a small command. Kernels, containers and security modules refuse in
// too many ways for anything less to tell.
func try(from source) error {
	seen := false
	cmd := exec.Command("/bin/sh", "-c", ": <null")
	cmd.Dir = "/dev" // a relative path shows whether /proc works too
	w, err := start(from, cmd, func(a Access) {
		seen = seen || a.Op == Read && a.Path == "/dev/null"
	})
	if err != nil {
		return err
	}
	ended := w.Wait()
	if err := cmp.Or(w.Close(), ended); err != nil || seen {
		return err
	}
	return errors.New("a command's calls cannot be read")
}
