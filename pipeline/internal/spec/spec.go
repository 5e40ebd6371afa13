// Package spec is the syntax of an experiment file. It checks every key and puts the
// stages in order, and never looks at the disk.
package spec

import (
	"maps"
	"slices"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage"
)

// FileName is what an experiment file is called.
const FileName = "experiment.yaml"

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
	Private []yamlfile.At[string]
	Publish []Destination

	byName map[string]*Stage
}

// Parse checks the text of an experiment file, which errors call by name, against the
// stages that "uses" can name.
func Parse(name string, text []byte, known []*stage.Stage) (*Experiment, error) {
	root, err := yamlfile.Parse(name, text)
	if err != nil {
		return nil, err
	}
	var file File
	if err := yamlfile.Decode(root, &file); err != nil {
		return nil, err
	}
	if err := file.About.check(); err != nil {
		_, date := Section(root, "date")
		return nil, problem.At(date.Place, err)
	}
	e := &Experiment{About: file.About, Private: file.Private, byName: map[string]*Stage{}}
	if e.Axes, err = readAxes(file.Axes); err != nil {
		return nil, err
	}
	if err := e.readStages(problem.In(name), &file, known); err != nil {
		return nil, err
	}
	return e, e.readPublish(file.Publish)
}

// Stage returns the stage of a name.
func (e *Experiment) Stage(name string) (*Stage, error) {
	if s := e.byName[name]; s != nil {
		return s, nil
	}
	return nil, problem.Errorf("the experiment has no stage %q", name).Suggest(name, e.StageNames())
}

// StageNames lists the stages, in no order.
func (e *Experiment) StageNames() []string { return slices.Collect(maps.Keys(e.byName)) }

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
