// Package layout knows what an experiment's folder holds, finds the folder that a
// user names, and reads its files.
package layout

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/results"
	"github.com/wug/wug/pipeline/internal/spec"
)

// The names of what an experiment's folder holds.
const (
	FileName    = spec.FileName
	LockName    = "experiment.lock"
	ResultsName = "results"
	RescuedName = "rescued"
)

// Folder is where an experiment is.
type Folder struct {
	// Dir is absolute, and leads through no link.
	Dir string
	// Shown is Dir as the user named it, for messages.
	Shown string
	// Store is the one that the experiment uses.
	Store *artifacts.Store
}

// Find takes the name of an experiment's folder, of its file, or of an unpacked
// bundle. The folder need not exist: Read then says so.
func Find(name string) (Folder, error) {
	if filepath.Base(name) == FileName {
		name = filepath.Dir(name)
	}
	if !IsExperiment(name) && IsUnpacked(name) {
		name = filepath.Join(name, PayloadName)
	}
	dir, err := filepath.Abs(name)
	if err != nil {
		return Folder{}, err
	}
	dir = realpath.Future(dir)
	store, err := artifacts.Locate(dir)
	return Folder{Dir: dir, Shown: name, Store: store}, err
}

// IsExperiment reports whether a folder has an experiment file.
func IsExperiment(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, FileName))
	return err == nil
}

// Path returns the absolute path of a file of the folder.
func (f Folder) Path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

// Show returns the path of a file of the folder as the user would type it.
func (f Folder) Show(name string) string { return filepath.Join(f.Shown, filepath.FromSlash(name)) }

// ShowOrigin is Show for an absolute path, which may be outside the folder.
func (f Folder) ShowOrigin(origin string) string {
	if name, ok := realpath.Below(f.Dir, origin); ok {
		return f.Show(name)
	}
	return origin
}

// ResultPath returns the name of a task's output in the folder.
func ResultPath(id, output string) string { return path.Join(ResultsName, id, output) }

// StateDir returns the folder, in the store, for what belongs to this experiment alone.
func (f Folder) StateDir() string { return f.Store.ExperimentDir(f.Dir) }

// Read returns the text of the folder's experiment file.
func (f Folder) Read() ([]byte, error) {
	file, err := os.Open(f.Path(FileName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Errorf("there is no %s", f.Show(FileName)).
			Hintf("name an experiment's folder, or start one with: wug init")
	}
	if err != nil {
		return nil, problem.Errorf("%v", err)
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, yamlfile.MaxBytes+1)) // Parse refuses the extra byte
}

// ReadLock returns the experiment's lock, or nil if it has none.
func (f Folder) ReadLock() (ledger.Ledger, error) {
	data, err := os.ReadFile(f.Path(LockName))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, problem.Errorf("%v", err)
	}
	return ledger.ParseLock(f.Show(LockName), data)
}

// ReadResults reads the results folder. In a bundle that has not been run, the
// manifest is the one that came with it.
func (f Folder) ReadResults() *results.Folder {
	folder := results.Read(f.Path(ResultsName))
	if len(folder.Manifest) == 0 {
		data, _ := os.ReadFile(f.Path(BundledManifest)) // unreadable is as good as damaged
		folder.Manifest = ledger.ParseManifest(data)
		folder.FromBundle = len(folder.Manifest) > 0
	}
	return folder
}
