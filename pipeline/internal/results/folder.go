// Package results keeps an experiment's results folder: the plain files, and the manifest
// that says which of them wug wrote. It never destroys a file that the store could not
// give back.
package results

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// wug's own files in the folder. No stage's name begins with a dot.
const (
	ManifestName = ".manifest"
	journalName  = ".journal"
	runLockName  = ".runlock"
	incomingName = ".incoming"
	// spentJournalName is the journal from when the manifest is written until the
	// lock is too, so that the files are known even if the manifest is then lost.
	spentJournalName = runLockName + "-journal"
)

// IsTransient reports whether a name in the folder belongs to a live run alone.
func IsTransient(name string) bool {
	return name == incomingName || strings.HasPrefix(name, runLockName)
}

// Folder is a results folder as it was when it was read.
type Folder struct {
	Dir string
	// Manifest is empty if it is absent or damaged.
	Manifest ledger.Ledger
	// FromBundle says that the manifest is the one that came with a bundle.
	FromBundle bool

	// prefix sets the names of wug's own files apart, in a folder of the user's.
	prefix string
}

// Read reads the manifest of the folder dir, which need not exist.
func Read(dir string) *Folder {
	data, _ := os.ReadFile(filepath.Join(dir, ManifestName)) // unreadable is as good as damaged
	return &Folder{Dir: dir, Manifest: ledger.ParseManifest(data)}
}

// Path returns where an output of a task is on the disk.
func (f *Folder) Path(id, output string) string { return f.onDisk(id + "/" + output) }

// onDisk takes a clean path, and so can skip the cost of filepath.Join.
func (f *Folder) onDisk(name string) string {
	return f.Dir + string(filepath.Separator) + filepath.FromSlash(name)
}

func (f *Folder) own(name string) string { return f.onDisk(f.prefix + name) }

// Intact reports whether the manifest has the task, and all its files are as listed.
func (f *Folder) Intact(ctx context.Context, cache *stamps.Cache, id string) bool {
	entry := f.Manifest[id]
	return entry != nil && len(f.Faults(ctx, cache, entry)) == 0
}

// Faults lists the outputs of an entry that are missing from the folder, as
// changes with no New, or that have other contents there.
func (f *Folder) Faults(ctx context.Context, cache *stamps.Cache, entry *ledger.Entry) []ledger.Change {
	var faults []ledger.Change
	for _, output := range entry.Outputs {
		found, err := cache.Examine(ctx, f.Path(entry.ID, output.Path))
		if err == nil && holds(found, output.Content) {
			continue
		}
		fault := ledger.Change{Kind: ledger.Output, Name: output.Path, Old: output.Digest.String()}
		if err == nil {
			fault.New = found.Digest.String()
		}
		faults = append(faults, fault)
	}
	return faults
}

// holds reports whether a file on the disk will do for an output. A needless
// executable bit is let be: some disks set it on every file, and tasks see the
// recorded one. Windows has no such bit.
func holds(found, want artifacts.Content) bool {
	return found.Digest == want.Digest && (found.Executable || !want.Executable || runtime.GOOS == "windows")
}
