//go:build !linux && !darwin

package safefile

import (
	"errors"
	"io/fs"
)

// Clone fails: only Linux and macOS make a copy that shares the original's blocks.
func Clone(_, _ string, _ fs.FileMode) error { return errors.ErrUnsupported }
