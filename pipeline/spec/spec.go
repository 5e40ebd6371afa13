// Package spec reads an experiment file: it checks every key, resolves axes and
// inputs, and puts the stages in order. It runs nothing and hashes nothing. It
// imports stage and ledger, and no other engine code.
package spec

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage"
)

// The names of what an experiment's folder holds.
const (
	FileName    = "experiment.yaml"
	LockName    = "experiment.lock"
	ResultsName = "results"
	RescuedName = "rescued"
)

// The limits of an experiment.
const (
	MostTasks  = 1_000_000
	MostStages = 10_000
	MostAxes   = 32
)

// Experiment is a checked experiment file.
type Experiment struct {
	About
	// Axes are sorted by name.
	Axes []*Axis
	// Stages each come after those they read, and otherwise in the file's order.
	Stages  []*Stage
	Private Private
	// Publish is empty in a bundle.
	Publish []*Outlet

	// Outside has, by its text, where each input that leaves the folder is on the disk.
	Outside map[string]Root
	// Bundled is nil unless the folder came from a bundle.
	Bundled *Bundled

	folder  Folder
	byName  map[string]*Stage
	listing map[string][]Source // by pattern, since many stages read the same files
}

// Folder is where an experiment is.
type Folder struct {
	// Dir is absolute.
	Dir string
	// Shown is Dir as the user named it, for messages.
	Shown string
	// Store is the store's folder, which is never an input.
	Store string
}

// Show returns the path of a file of the folder as the user would type it.
func (f Folder) Show(name string) string { return filepath.Join(f.Shown, filepath.FromSlash(name)) }

// Path returns the absolute path of a file of the folder.
func (f Folder) Path(name string) string { return filepath.Join(f.Dir, filepath.FromSlash(name)) }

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

// Parse checks the text of an experiment file against the folder's files and
// the stages that "uses" can name.
func Parse(folder Folder, text []byte, known []*stage.Stage) (*Experiment, error) {
	root, err := yamlfile.Parse(folder.Show(FileName), text)
	if err != nil {
		return nil, err
	}
	var file File
	if err := yamlfile.Decode(root, &file); err != nil {
		return nil, err
	}
	if err := file.About.check(); err != nil {
		_, date := section(root, "date")
		return nil, at(date.Place, err)
	}
	e := &Experiment{About: file.About, Outside: map[string]Root{}, folder: folder, byName: map[string]*Stage{}, listing: map[string][]Source{}}
	if e.Bundled, err = folder.ReadBundled(); err != nil {
		return nil, err
	}
	if err := e.readAxes(file.Axes); err != nil {
		return nil, err
	}
	if err := e.readStages(&file, known); err != nil {
		return nil, err
	}
	if err := e.readPrivate(file.Private); err != nil {
		return nil, err
	}
	if err := e.readPublish(file.Publish); err != nil {
		return nil, err
	}
	return e, nil
}

// Stage returns the stage of a name.
func (e *Experiment) Stage(name string) (*Stage, error) {
	if s := e.byName[name]; s != nil {
		return s, nil
	}
	return nil, problem.Errorf("the experiment has no stage %q", name).Suggest(name, e.stageNames())
}

func (e *Experiment) stageNames() []string {
	names := make([]string, 0, len(e.byName))
	for name := range e.byName {
		names = append(names, name)
	}
	return names
}

// at gives an error that has no place yet the place of the key that led to it.
func at(place problem.Place, err error) error {
	var p *problem.Error
	switch {
	case err == nil:
		return nil
	case !errors.As(err, &p):
		return place.Errorf("%v", err)
	case p.File == "":
		p.Place = place
	}
	return p
}

// entries returns the keys of a node that must be a map, if it is anything.
func entries(n *yamlfile.Node, what, example string) ([]yamlfile.Entry, error) {
	if n == nil || n.Kind == yamlfile.Null {
		return nil, nil
	}
	if n.Kind != yamlfile.Map {
		return nil, n.Errorf("%s must be names with values", what).Hintf("write, for instance, %s", example)
	}
	return n.Entries, nil
}
