//go:build unix

package safefile

import (
	"errors"
	"syscall"
)

const errOtherDisk = syscall.EXDEV

func patiently(try func() error) error { return try() }

// IsBusy reports whether a file did not open for a reason that passes.
func IsBusy(err error) bool { return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) }
