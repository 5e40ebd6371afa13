//go:build unix

package stamps

import (
	"errors"

	"golang.org/x/sys/unix"
)

// Of returns the stamp of a regular file, through any symbolic link.
func Of(path string) (Stamp, error) {
	var st unix.Stat_t
	err := unix.Stat(path, &st)
	for errors.Is(err, unix.EINTR) {
		err = unix.Stat(path, &st)
	}
	if err != nil {
		return Stamp{}, err
	}
	if st.Mode&unix.S_IFMT != unix.S_IFREG {
		err = ErrNotFile // OfFolder has a use for the stamp
	}
	return Stamp{Size: st.Size, Modified: st.Mtim.Nano(), Changed: st.Ctim.Nano(), Inode: st.Ino, Executable: st.Mode&0o100 != 0}, err
}
