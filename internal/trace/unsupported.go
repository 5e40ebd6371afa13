//go:build !linux || !(amd64 || arm64)

package trace

import (
	"fmt"
	"os/exec"
	"runtime"
)

// Available returns why commands cannot be watched here.
func Available() error {
	return fmt.Errorf("watching needs Linux on amd64 or arm64, and this is %s on %s", runtime.GOOS, runtime.GOARCH)
}

// Watcher is never made on this system.
type Watcher struct{}

// Start fails on this system.
func Start(*exec.Cmd, func(Access)) (*Watcher, error) { return nil, Available() }

// Wait fails on this system.
func (*Watcher) Wait() error { return Available() }

// Close fails on this system.
func (*Watcher) Close() error { return Available() }
