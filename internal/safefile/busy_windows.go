package safefile

import (
	"errors"
	"time"

	"golang.org/x/sys/windows"
)

// Package syscall has EXDEV, EMFILE and the like here too, but no call returns them.
const errOtherDisk = windows.ERROR_NOT_SAME_DEVICE

// patiently tries again for about three seconds while a file is in use. Windows
// denies a rename onto a file that is open, and opens none during its rename.
func patiently(try func() error) error {
	for pause := time.Millisecond; ; pause += pause / 2 {
		err := try()
		if pause > time.Second || !IsBusy(err) && !errors.Is(err, windows.ERROR_ACCESS_DENIED) {
			return err
		}
		time.Sleep(pause)
	}
}

// IsBusy reports whether a file did not open for a reason that passes, as when a
// virus scanner holds it.
func IsBusy(err error) bool {
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION) || errors.Is(err, windows.ERROR_LOCK_VIOLATION) ||
		errors.Is(err, windows.ERROR_TOO_MANY_OPEN_FILES)
}
