package safefile

import (
	"io"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// Clone makes a copy that shares the original's blocks until either is written, at a
// path that must be free. It fails on a file system without reflinks, and between two.
func Clone(from, to string, mode fs.FileMode) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	return Create(to, mode, func(w io.Writer) error { return unix.IoctlFileClone(int(w.(*os.File).Fd()), int(original.Fd())) })
}
