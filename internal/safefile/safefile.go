// Package safefile is the one careful way to write a file: whole under a temporary name,
// then renamed, then flushed.
package safefile

import (
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
)

// Mode returns the permissions for a new file, before the umask.
func Mode(executable bool) fs.FileMode {
	if executable {
		return 0o777
	}
	return 0o666
}

// Create makes a file that must not exist yet, and its folder, and has fill
// write it. After an error no file is left.
func Create(path string, mode fs.FileMode, fill func(io.Writer) error) error {
	var f *os.File
	err := inFolder(path, func() (err error) {
		f, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		return err
	})
	if err != nil {
		return err
	}
	err = fill(f)
	if closeErr := f.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		_ = os.Remove(path) // the first error is the one to report
	}
	return err
}

// Temp is Create under a fresh name in dir, which it returns.
func Temp(dir string, mode fs.FileMode, fill func(io.Writer) error) (string, error) {
	path := filepath.Join(dir, strconv.FormatUint(rand.Uint64(), 36))
	return path, Create(path, mode, fill)
}

// Rename moves a file into place, making its folder if need be.
func Rename(from, to string) error {
	return inFolder(to, func() error { return rename(from, to) })
}

func rename(from, to string) error { return patiently(func() error { return os.Rename(from, to) }) }

// Open is os.Open for a file that another process may be renaming into place.
func Open(path string) (f *os.File, err error) {
	err = patiently(func() error {
		f, err = os.Open(path)
		return err
	})
	return f, err
}

// Move is Rename, also to another file system.
func Move(from, to string) error {
	err := Rename(from, to)
	if !errors.Is(err, errOtherDisk) {
		return err
	}
	if err := CopyFile(from, to); err != nil {
		return err
	}
	if err := syncPath(to); err != nil {
		return err
	}
	return os.Remove(from)
}

// CopyFile copies a file, with its executable bit, to a path that must be free.
func CopyFile(from, to string) error {
	f, err := os.Open(from)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	return Create(to, Mode(info.Mode()&0o100 != 0), func(w io.Writer) error {
		_, err := io.Copy(w, f)
		return err
	})
}

// inFolder tries first and makes the folder second, since it is usually there.
func inFolder(path string, try func() error) error {
	if err := try(); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return try()
}

// Bytes returns a fill function that writes data.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Replace gives path the contents data, so that a crash leaves the old or the
// new file. It writes through a symbolic link and keeps permissions. Only one
// process may replace a path at a time: the temporary name is fixed, so that
// what a kill left is cleared by the next attempt.
func Replace(path string, data []byte) error {
	return replace(path, func(w io.Writer) error {
		if _, err := w.Write(data); err != nil {
			return err
		}
		return w.(*os.File).Sync()
	})
}

// ReplaceUnsynced is Replace without the wait for the disk, for a file that is
// checked when it is read and can be made again.
func ReplaceUnsynced(path string, data []byte) error { return replace(path, Bytes(data)) }

func replace(path string, fill func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temp := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+TempSuffix)
	_ = os.Remove(temp) // if it stays, Create says so
	if err := Create(temp, Mode(false), fill); err != nil {
		return err
	}
	if old, err := os.Stat(path); err == nil {
		_ = os.Chmod(temp, old.Mode().Perm()) // some file systems have no permissions
	}
	return rename(temp, path)
}

// TempSuffix ends the name of the file that Replace is writing.
const TempSuffix = ".wug-new"

// RemoveTemps removes from dir what a killed Replace left. None may be under way.
func RemoveTemps(dir string) {
	entries, _ := os.ReadDir(dir) // what stays does no harm
	for _, entry := range entries {
		if name := entry.Name(); name[0] == '.' && filepath.Ext(name) == TempSuffix {
			_ = os.Remove(filepath.Join(dir, name))
		}
	}
}

// RemoveAll is os.RemoveAll, also through folders that were made read-only.
func RemoveAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(p string, d fs.DirEntry, err error) error {
		if err == nil && d.IsDir() {
			_ = os.Chmod(p, 0o700) // if it fails, so does the removal below
		}
		return nil
	})
	return os.RemoveAll(path)
}

// Discard is RemoveAll for temporary files. It returns no error, because one that
// cannot be removed, as when a virus scanner holds it, must not fail finished work.
func Discard(path string) { _ = RemoveAll(path) }

// HideFromGit makes the folder dir, and has git ignore all that is in it.
func HideFromGit(dir string) error {
	path := filepath.Join(dir, ".gitignore")
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		return nil
	}
	return inFolder(path, func() error { return os.WriteFile(path, []byte("*\n"), Mode(false)) })
}
