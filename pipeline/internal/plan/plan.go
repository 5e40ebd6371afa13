// Package plan sets an experiment file against the disk. It finds the user's files, gives
// each stage its axes, and expands the stages into tasks that are joined to their inputs.
package plan

import (
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/spec"
)

// Plan is an experiment with its files found. It does not change.
type Plan struct {
	layout.Folder
	Spec *spec.Experiment
	// Axes are sorted by name, and Stages each come after those they read.
	Axes    []*Axis
	Stages  []*Stage
	Private Private
	// Publish is empty in a bundle.
	Publish []*Destination
	// Bundled is nil unless the folder came from a bundle.
	Bundled *layout.Bundled

	// listings has each distinct input once, since many stages read the same files.
	listings map[listingKey]*Listing
}

// New finds the files that an experiment names, and gives each stage its axes.
func New(folder layout.Folder, file *spec.Experiment) (p *Plan, err error) {
	p = &Plan{Folder: folder, Spec: file, listings: map[listingKey]*Listing{}}
	if p.Bundled, err = folder.ReadBundled(); err != nil {
		return nil, err
	}
	for _, step := range []func() error{p.findAxes, p.findInputs, p.assignAxes, p.findPrivate, p.findDestinations} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// Stage returns the stage of a name.
func (p *Plan) Stage(name string) (*Stage, error) {
	s, err := p.Spec.Stage(name)
	if err != nil {
		return nil, err
	}
	return p.Stages[s.Index], nil
}
