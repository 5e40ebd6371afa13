// Package target is the one rule for writing where the user says, as with -o:
// nothing is replaced but an earlier output of the same kind, or what is empty.
package target

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/safefile"
)

// Kind is a kind of output.
type Kind struct {
	// Name has its article, as in "a report".
	Name string
	// Folder says that the output is a folder, and not a file.
	Folder bool
	// Earlier is asked about a file, or folder, that is there and not empty. It returns
	// nil if that is an output of this kind, and else ErrOther or a closer reason.
	Earlier func(path string) error
}

// ErrOther is the reason to keep what is of another kind.
var ErrOther = errors.New("of another kind")

// NewFolder is for an output that the user goes on to edit, and so is never replaced.
var NewFolder = Kind{Name: "an empty folder", Folder: true, Earlier: func(string) error { return ErrOther }}

// Check fails, as for a wrong call, if writing an output at path would lose anything.
func (k Kind) Check(path string) error {
	const hint = "choose another name, or move it away"
	switch err := k.loss(path); {
	case err == nil:
		return nil
	case errors.Is(err, ErrOther):
		return problem.Errorf("%s exists already, and is not %s", path, k.Name).Hintf(hint)
	default:
		return problem.Errorf("%s exists already, and %v", path, err).Hintf(hint)
	}
}

func (k Kind) loss(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("cannot be looked at: %w", err)
	case info.IsDir() != k.Folder:
		return ErrOther
	case k.Folder:
		if entries, err := os.ReadDir(path); err != nil || len(entries) == 0 {
			return err
		}
	case info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0: // such as /dev/stdout
		return nil
	case !info.Mode().IsRegular():
		return ErrOther
	case info.Size() == 0:
		return nil
	}
	return k.Earlier(path)
}

// WriteFile writes an output, if Check lets it. An earlier one stays until the new one is whole.
func (k Kind) WriteFile(path string, data []byte) error {
	if err := k.Check(path); err != nil {
		return err
	}
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		err = safefile.Replace(path, data)
	} else {
		err = os.WriteFile(path, data, safefile.Mode(false))
	}
	if err != nil {
		return problem.Errorf("cannot write %s: %v", k.Name, err)
	}
	return nil
}
