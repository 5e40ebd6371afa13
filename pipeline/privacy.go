package pipeline

import (
	"context"
	"slices"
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
	for _, axis := range e.Spec.Axes {
		for _, v := range axis.Values {
			if v.Source != nil {
				facts.Axes[axis.Name] = append(facts.Axes[axis.Name], v.Source.Origin)
			}
		}
	}
	listings := e.Spec.Listings()
	for _, s := range e.Spec.Stages {
		if s.Private {
			facts.Stages = append(facts.Stages, s.Name)
		}
		if s.Command != nil && len(s.Command.Pass) > 0 {
			facts.Passing = append(facts.Passing, s.Name)
		}
		for _, source := range s.AllSources() {
			facts.Inputs = append(facts.Inputs, privacy.Input{Stage: s.Name, Path: source.Path, OnDisk: source.Origin, By: patterns(listings[source.Origin])})
		}
	}
	return facts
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
		isListed := slices.Contains(e.Private.Entries, t.Stage) || slices.Contains(e.Private.Entries, t.Stage+"/")
		if (err != nil || isListed) && !slices.Contains(facts.Stages, t.Stage) {
			facts.Stages = append(facts.Stages, t.Stage)
		}
	}
	return facts
}

func declaredPrivate(folder spec.Folder, e *spec.Experiment, tasks []ledger.Ledger) privacy.Facts {
	facts := privacy.Facts{
		Dir: folder.Dir, Shown: folder.Shown, Tasks: tasks,
		Patterns: patterns(e.Private.Roots), Files: e.Private.Files, Axes: map[string][]string{},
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
