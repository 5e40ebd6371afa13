//go:build linux && (amd64 || arm64)

package trace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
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
	case "off":
		return nil, errors.New("WUG_WATCH is off")
	default:
		return nil, fmt.Errorf("WUG_WATCH is %q, but can only be ptrace, off or empty", choice)
	}
}

var bestSource = sync.OnceValues(func() (source, error) {
	if err := try(listen); err != nil {
		return nil, fmt.Errorf("this system allows no seccomp listener (%w)", err)
	}
	return listen, nil
})

// try watches a small command. Kernels, containers and security modules refuse in
// too many ways for anything less to tell.
func try(from source) error {
	seen := false
	w, err := start(from, exec.Command("/bin/sh", "-c", ": </dev/null"), func(a Access) {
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
