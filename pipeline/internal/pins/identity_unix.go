//go:build unix

package pins

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Identity differs for a new folder in the place of one that was moved away.
func Identity(dir string) string {
	var st unix.Stat_t
	_ = unix.Stat(dir, &st) // zero, for a folder that is gone
	return fmt.Sprint(st.Ino)
}
