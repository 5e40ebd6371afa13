package pipeline

import (
	"context"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/plan"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// privacy describes the experiment, and some tasks that it ran, to the rule for what may leave the machine.
func (in *inputs) privacy(ctx context.Context, tasks []Ledger) privacy.Facts {
	facts := declaredPrivate(in.Plan, tasks)
	facts.Examine = func(onDisk string) (artifacts.Content, error) { return in.stamps.Examine(ctx, onDisk) }
	facts.Files = append(facts.Files, in.foreignPrivate()...)
	by := map[string][]privacy.Pattern{}
	for _, l := range in.Listings() {
		for _, source := range l.Sources {
			by[source.Origin] = append(by[source.Origin], privacy.Pattern{Dir: l.Dir, Glob: l.Pattern})
		}
	}
	for _, s := range in.Stages {
		if s.Private {
			facts.Stages = append(facts.Stages, s.Name)
		}
		if s.Command != nil && len(s.Command.Pass) > 0 {
			facts.WithPass = append(facts.WithPass, s.Name)
		}
		for source, axis := range s.AllSources {
			input := privacy.Input{Stage: s.Name, Path: source.Path, OnDisk: source.Origin, By: by[source.Origin]}
			if axis != nil {
				input.Axis = axis.Name
			}
			facts.Inputs = append(facts.Inputs, input)
		}
	}
	return facts
}

// foreignPrivate returns, of the experiments whose results this one reads, the
// private files and those results that a private stage wrote.
func (e *Experiment) foreignPrivate() (files []string) {
	others := map[string]*plan.Plan{} // nil where private cannot be read
	for source := range e.Sources {
		dir := source.Result.Dir
		if dir == "" {
			continue
		}
		if _, known := others[dir]; !known {
			folder := layout.Folder{Dir: dir, Store: e.Store}
			text, err := folder.Read()
			if others[dir] = nil; err == nil {
				if others[dir], err = plan.SalvagePrivate(folder, text); err == nil {
					files = append(files, others[dir].Private.Files()...)
				}
			}
		}
		stage, _, _ := strings.Cut(source.Result.Name, "/")
		if other := others[dir]; other == nil || other.Private.Lists(stage) {
			files = append(files, source.Origin)
		}
	}
	return files
}

// SalvagePrivacy is View.Privacy for an experiment file that Open refuses. If
// not even its private entries can be read, all its stages and files are private.
func SalvagePrivacy(ctx context.Context, folder layout.Folder, text []byte, tasks ledger.Ledger) privacy.Facts {
	e, err := plan.SalvagePrivate(folder, text)
	if err != nil {
		e = &plan.Plan{Folder: folder, Private: plan.Private{Listings: []*plan.Listing{{Root: layout.Root{Dir: folder.Dir, Pattern: "."}}}}}
	}
	facts := declaredPrivate(e, []ledger.Ledger{tasks})
	facts.Examine = func(onDisk string) (artifacts.Content, error) { return stamps.Read(ctx, onDisk) }
	facts.Unread = err != nil || len(e.Private.Entries) > 0
	for _, t := range tasks {
		if (err != nil || e.Private.Lists(t.Stage)) && !slices.Contains(facts.Stages, t.Stage) {
			facts.Stages = append(facts.Stages, t.Stage)
		}
	}
	return facts
}

func declaredPrivate(p *plan.Plan, tasks []Ledger) privacy.Facts {
	facts := privacy.Facts{Dir: p.Dir, Shown: p.Shown, Tasks: tasks, Files: p.Private.Files()}
	for _, l := range p.Private.Listings {
		facts.Patterns = append(facts.Patterns, privacy.Pattern{Dir: l.Dir, Glob: l.Pattern})
	}
	if p.Bundled != nil {
		facts.Withheld = slices.Clip(p.Bundled.Withheld)
	}
	return facts
}
