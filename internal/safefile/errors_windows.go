package safefile

import (
	"errors"

	"golang.org/x/sys/windows"
)

// Package syscall has EXDEV, EMFILE and the like here too, but no call returns them.
const errOtherDisk = windows.ERROR_NOT_SAME_DEVICE

// IsBusy reports whether a file did not open for a reason that passes, as when a
// virus scanner holds it.
func IsBusy(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		errors.Is(err, windows.ERROR_TOO_MANY_OPEN_FILES)
}
