// Package artifacts is the content-addressed store: compressed objects named by their
// digests, and records that link a task's key to them. docs/formats.md specifies the
// layout. It knows nothing of experiments' contents.
package artifacts

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wug/wug/internal/safefile"
)

const (
	// FolderName is what a store is called beside the experiments that use it.
	FolderName = ".wug"
	version    = "v1"

	experimentIDLength = 16
)

// ErrMiss is wrapped by every error that means "the store cannot supply this",
// whether it is absent or damaged. The cure for both is to compute it again.
var ErrMiss = errors.New("not in the store")

// ErrDamaged is the miss of a file that is there but fails its check.
var ErrDamaged = fmt.Errorf("damaged, and so %w", ErrMiss)

// Store reads a store, and never changes it. A Session writes.
type Store struct{ dir string }

// At returns the store in dir, which need not exist yet.
func At(dir string) *Store { return &Store{dir: dir} }

// Locate returns the store for the experiment in the absolute folder dir.
func Locate(dir string) (*Store, error) {
	if chosen := os.Getenv("WUG_STORE"); chosen != "" {
		chosen, err := filepath.Abs(chosen)
		return At(chosen), err
	}
	for above := dir; ; above = filepath.Dir(above) {
		for _, marker := range []string{FolderName, ".git"} {
			if _, err := os.Lstat(filepath.Join(above, marker)); err == nil {
				return At(filepath.Join(above, FolderName)), nil
			}
		}
		if above == filepath.Dir(above) {
			return At(filepath.Join(dir, FolderName)), nil
		}
	}
}

// Dir returns the store's folder.
func (s *Store) Dir() string { return s.dir }

// ExperimentDir returns the folder for what belongs to the experiment in the
// absolute folder dir alone.
func (s *Store) ExperimentDir(dir string) string {
	return s.path("experiments", Sum([]byte(dir)).String()[:experimentIDLength])
}

func (s *Store) path(names ...string) string {
	return filepath.Join(append([]string{s.dir, version}, names...)...)
}

func (s *Store) objectPath(d Digest) string { return s.fanOut("objects", d) }
func (s *Store) recordPath(k Key) string    { return s.fanOut("records", Digest(k)) }

func (s *Store) fanOut(kind string, name Digest) string {
	hex := name.String()
	return s.path(kind, hex[:2], hex[2:])
}

// miss classifies an error from reading a file of the store.
func miss(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrMiss
	}
	if errors.Is(err, fs.ErrPermission) || safefile.IsBusy(err) {
		return fmt.Errorf("%w: %w", ErrMiss, err) // the file itself may be sound
	}
	return fmt.Errorf("%s is %w: %w", path, ErrDamaged, err)
}
