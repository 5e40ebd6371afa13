package pipeline

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
	"github.com/wug/wug/pipeline/stamps"
)

// Entries returns the tasks as they are now, as far as that is known.
func (s *Status) Entries() ledger.Ledger {
	entries := make(ledger.Ledger, len(s.Tasks))
	for _, t := range s.Tasks {
		entries[t.ID] = t.Entry
	}
	return entries
}

// PrivacyFacts describes the experiment, and some tasks that it ran, to the rule
// for what may leave the machine.
func (e *Experiment) PrivacyFacts(ctx context.Context, tasks ...ledger.Ledger) privacy.Facts {
	cache := sync.OnceValue(func() *stamps.Cache { return stamps.Load(e.stampsFile()) })
	facts := declaredPrivate(e.Folder, e.Spec, tasks)
	facts.Examine = func(onDisk string) (artifacts.Content, error) { return cache().Examine(ctx, onDisk) }
	facts.Files = slices.Concat(facts.Files, e.foreignPrivate())
	listings := e.Spec.Listings()
	for _, s := range e.Spec.Stages {
		if s.Private {
			facts.Stages = append(facts.Stages, s.Name)
		}
		if s.Command != nil && len(s.Command.Pass) > 0 {
			facts.Passing = append(facts.Passing, s.Name)
		}
		add := func(source spec.Source, axis string) {
			facts.Inputs = append(facts.Inputs, privacy.Input{
				Stage: s.Name, Path: source.Path, Axis: axis, OnDisk: source.Origin, By: patterns(listings[source.Origin]),
			})
		}
		for _, source := range s.Sources {
			add(source, "")
		}
		for _, axis := range s.Each {
			for _, v := range axis.Values {
				if v.Source != nil {
					add(*v.Source, axis.Name)
				}
			}
		}
	}
	return facts
}

// foreignPrivate returns, of the experiments whose results this one reads, the
// private files and those results that a private stage wrote.
func (e *Experiment) foreignPrivate() (files []string) {
	others := map[string]*spec.Experiment{} // nil where private cannot be read
	for _, source := range e.Spec.Sources() {
		dir := source.Result.Dir
		if dir == "" {
			continue
		}
		if _, known := others[dir]; !known {
			folder := spec.Folder{Dir: dir, Store: e.Folder.Store}
			text, err := folder.Read()
			if others[dir] = nil; err == nil {
				if others[dir], err = spec.SalvagePrivate(folder, text); err == nil {
					files = append(files, others[dir].Private.Files...)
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

// SalvagePrivacyFacts is PrivacyFacts for an experiment file that Open refuses. If
// not even its private entries can be read, all its stages and files are private.
func SalvagePrivacyFacts(ctx context.Context, folder spec.Folder, text []byte, tasks ledger.Ledger) privacy.Facts {
	e, err := spec.SalvagePrivate(folder, text)
	if err != nil {
		e = &spec.Experiment{Private: spec.Private{Roots: []spec.Root{{Dir: folder.Dir, Pattern: "."}}}}
	}
	facts := declaredPrivate(folder, e, []ledger.Ledger{tasks})
	facts.Examine = func(onDisk string) (artifacts.Content, error) { return stamps.Read(ctx, onDisk) }
	facts.Unread = err != nil || len(e.Private.Entries) > 0
	for _, t := range tasks {
		if (err != nil || e.Private.Lists(t.Stage)) && !slices.Contains(facts.Stages, t.Stage) {
			facts.Stages = append(facts.Stages, t.Stage)
		}
	}
	return facts
}

func declaredPrivate(folder spec.Folder, e *spec.Experiment, tasks []ledger.Ledger) privacy.Facts {
	facts := privacy.Facts{
		Dir: folder.Dir, Shown: folder.Shown, Tasks: tasks,
		Patterns: patterns(e.Private.Roots), Files: e.Private.Files,
	}
	if e.Bundled != nil {
		facts.Withheld = slices.Clip(e.Bundled.Withheld)
	}
	return facts
}

func patterns(roots []spec.Root) []privacy.Pattern {
	list := make([]privacy.Pattern, len(roots))
	for i, root := range roots {
		list[i] = privacy.Pattern{Dir: root.Dir, Glob: root.Pattern}
	}
	return list
}
