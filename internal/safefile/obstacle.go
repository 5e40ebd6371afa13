package safefile

import (
	"os"
	"path"
	"path/filepath"
)

// Obstacle finds a file that stands where one of the folders of name must be.
// Both are slash-separated, and below root.
//
// It looks at the disk because no error can tell: syscall.ENOTDIR means such a
// file on Unix, but on Windows a missing folder too.
func Obstacle(root, name string) (file string, found bool) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Stat(filepath.Join(root, filepath.FromSlash(dir))); err == nil {
			if info.IsDir() {
				break
			}
			return dir, true
		}
	}
	return "", false
}
