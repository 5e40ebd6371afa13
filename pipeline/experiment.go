// Package pipeline is the engine. It turns an experiment file into a graph of
// tasks, keys each task by all that it can see, runs those whose results are not
// known, and keeps the results folder and the lock in step. It knows nothing of
// any study: it imports its own sub-packages and artifacts, and no stage.
package pipeline

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/results"
	"github.com/wug/wug/pipeline/spec"
	"github.com/wug/wug/pipeline/stage"
)

// Config says how to read an experiment.
type Config struct {
	// Stages are those that "uses" can name.
	Stages []*stage.Stage
	// Set holds assignments such as train.epochs=100 or seed=1..10. They apply in
	// memory; Run also saves them in the experiment file.
	Set []string
}

// Experiment is a checked experiment file and its tasks. It does not change, so
// open it again to see later edits, or files added to its inputs.
type Experiment struct {
	spec.Folder
	Spec *spec.Experiment
	// Edits are what Config.Set changed.
	Edits []spec.Edit
	graph

	// readers are the folders of the experiments that opened this one to look at its results.
	readers []string

	known []*stage.Stage
	store *artifacts.Store
	// saved is the text of the experiment file, and text is that with Edits.
	saved, text []byte
}

// Open reads the experiment in dir. It changes nothing and runs nothing.
func Open(dir string, config Config) (*Experiment, error) {
	e, err := locate(dir)
	if err != nil {
		return nil, err
	}
	if e.saved, err = e.Read(); err != nil {
		return nil, err
	}
	e.text, e.known = e.saved, config.Stages
	for _, assignment := range config.Set {
		var edit spec.Edit
		if e.text, edit, err = spec.Set(e.Show(spec.FileName), e.text, assignment); err != nil {
			return nil, err
		}
		if edit.Old != edit.New {
			e.Edits = append(e.Edits, edit)
		}
	}
	if err := e.parse(e.text); err != nil {
		// A line of a text that was never saved would be no help.
		var fault *problem.Error
		if len(e.Edits) > 0 && errors.As(err, &fault) && e.parse(e.saved) == nil {
			fault.Place = problem.In("--set " + strings.Join(config.Set, " --set "))
		}
		return nil, err
	}
	return e, nil
}

// Store returns the store that the experiment uses.
func (e *Experiment) Store() *artifacts.Store { return e.store }

func locate(dir string) (*Experiment, error) {
	if filepath.Base(dir) == spec.FileName {
		dir = filepath.Dir(dir)
	}
	if !exists(filepath.Join(dir, spec.FileName)) && isBundle(dir) {
		dir = filepath.Join(dir, spec.PayloadName)
	}
	abs, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	// One folder has one name, whichever link led to it. If it is absent, Read says so.
	abs = realpath.Of(abs)
	store, err := artifacts.Locate(abs)
	if err != nil {
		return nil, err
	}
	return &Experiment{Folder: spec.Folder{Dir: abs, Shown: dir, Store: store.Dir()}, store: store}, nil
}

// isBundle reports whether a folder is the top of an unpacked bundle.
func isBundle(dir string) bool {
	return exists(filepath.Join(dir, spec.PayloadName, spec.BundledInfo))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// ReadResults reads the results folder. In a bundle that has not been run, the
// manifest is the one that came with it.
func (e *Experiment) ReadResults() *results.Folder {
	folder := results.Read(e.Path(spec.ResultsName))
	if len(folder.Manifest) == 0 && e.Spec.Bundled != nil {
		data, _ := os.ReadFile(e.Path(spec.BundledManifest)) // unreadable is as good as damaged
		folder.Manifest = ledger.ParseManifest(data)
	}
	return folder
}

func (e *Experiment) parse(text []byte) (err error) {
	if e.Spec, err = spec.Parse(e.Folder, text, e.known); err != nil {
		return err
	}
	e.graph, err = expand(e.Spec)
	return err
}

// selection returns, by stage index, the stages that are named, and those that
// they need as well. With no names, that is all of them.
func (e *Experiment) selection(names []string) (named, needed []bool, err error) {
	named = slices.Repeat([]bool{len(names) == 0}, len(e.Spec.Stages))
	for _, name := range names {
		s, err := e.Spec.Stage(name)
		if err != nil {
			return nil, nil, err
		}
		named[s.Index] = true
	}
	needed = slices.Clone(named)
	for _, s := range slices.Backward(e.Spec.Stages) {
		for _, input := range s.Upstream {
			needed[input.Stage.Index] = needed[input.Stage.Index] || needed[s.Index]
		}
	}
	return named, needed, nil
}
