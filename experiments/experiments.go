// Package experiments holds the studies that ship with wug, as data, and writes a copy of
// one.
package experiments

import (
	"embed"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/safefile"
)

// The patterns leave out results/, which a run in the source tree leaves here.
//
//go:embed */*.yaml */experiment.lock */*.py */*.R */*.csv */*.fasta
//go:embed */data */reads */choices/*.yaml */choices/experiment.lock
var shipped embed.FS

// attributes keeps git from changing line endings, and with them digests.
const attributes = "* -text\n"

// Names lists the shipped experiments.
func Names() []string {
	entries, _ := shipped.ReadDir(".") // the root of an embed.FS always exists
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

// Write copies a shipped experiment into dir. If any of its files is there
// already, it writes nothing.
func Write(name, dir string) error {
	if !slices.Contains(Names(), name) {
		return problem.Errorf("there is no experiment %q", name).Suggest(name, Names())
	}
	study, err := fs.Sub(shipped, name)
	if err != nil {
		return err
	}
	err = fs.WalkDir(study, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if path := filepath.Join(dir, file); exists(path) {
			return problem.Errorf("%s exists already", path).Hintf("name a new folder: wug init %s DIR", name)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := os.CopyFS(dir, study); err != nil {
		return err
	}
	if path := filepath.Join(dir, ".gitattributes"); !exists(path) {
		return safefile.Create(path, safefile.Mode(false), safefile.Bytes([]byte(attributes)))
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
