package safefile

import (
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// Clone makes a copy that shares the original's blocks until either is written, at a
// path that must be free. It fails on a file system other than APFS, and between two.
func Clone(from, to string, mode fs.FileMode) error {
	if err := inFolder(to, func() error { return unix.Clonefile(from, to, unix.CLONE_NOOWNERCOPY) }); err != nil {
		return err
	}
	err := os.Chmod(to, mode&^0o022) // it has the original's permissions, and chmod knows no umask
	if err != nil {
		_ = os.Remove(to) // the first error is the one to report
	}
	return err
}
