package pipeline

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
	"github.com/wug/wug/pipeline/worker"
)

// makeRecipes works out what the tasks of each stage share.
func (s *survey) makeRecipes() error {
	for _, stage := range s.Spec.Stages {
		if !s.needed[stage.Index] {
			continue
		}
		recipe := &ledger.Recipe{Stage: stage.Name, Params: s.params[stage.Index]}
		s.recipes[stage.Index], s.sources[stage.Index] = recipe, s.sourceSet(stage.Sources)
		if c := stage.Command; c != nil {
			recipe.Run, recipe.Shell, recipe.Writes, recipe.Env = c.Run, c.Shell, c.Outputs, worker.EnvDigests(c)
			recipe.Env = ledger.SortPairs(append(recipe.Env, fileVariables(stage)...))
			continue
		}
		recipe.Uses = stage.Uses.Name
		var err error
		if recipe.Code, err = worker.Code(stage.Uses); err != nil {
			return fmt.Errorf("cannot identify the code of %s: %w", stage.Uses.Name, err)
		}
	}
	return nil
}

// filePrefix begins the variable that names a task's own file.
const filePrefix = "WUG_FILE_"

// fileVariables keys which file is which axis's, where a task's inputs alone do not
// tell: with two files axes, or with another input that could pass for its own file.
func fileVariables(stage *spec.Stage) []ledger.Pair {
	var variables []ledger.Pair
	ambiguous := false
	for _, axis := range stage.Axes {
		if axis.Glob != "" && slices.Contains(stage.Each, axis) {
			variables = append(variables, ledger.Pair{Name: filePrefix + axis.Name, Value: artifacts.Sum([]byte(axis.Glob)).String()})
			ambiguous = len(variables) > 1 || hasLookalike(stage, axis)
		}
	}
	if !ambiguous {
		return nil
	}
	return variables
}

// hasLookalike reports whether some set of a stage's inputs may be one file that is
// named as a value of the axis is, and is not that value's file.
func hasLookalike(stage *spec.Stage, axis *spec.Axis) bool {
	var lone []string
	if len(stage.Sources) == 1 {
		lone = append(lone, stage.Sources[0].Path)
	}
	for _, input := range stage.Upstream {
		lone = append(lone, input.Mount("", input.Pattern))
	}
	return slices.ContainsFunc(lone, func(name string) bool {
		stem := strings.TrimSuffix(path.Base(name), path.Ext(name))
		return slices.ContainsFunc(axis.Values, func(v *spec.Value) bool { return v.Text == stem && v.Source.Path != name })
	})
}

// sourceSet returns nil for no sources.
func (s *survey) sourceSet(sources []spec.Source) *worker.Inputs {
	if len(sources) == 0 {
		return nil
	}
	files := make([]mounted, len(sources))
	for i, source := range sources {
		files[i] = mounted{artifacts.File{Path: source.Path, Content: s.contents[source.Origin]}, source.Origin}
		if source.Withheld != nil {
			files[i].origin = ""
		}
	}
	return newSet("", files)
}

// mounted is an input file and its place on the disk.
type mounted struct {
	artifacts.File
	origin string
}

func newSet(from string, files []mounted) *worker.Inputs {
	slices.SortFunc(files, func(a, b mounted) int { return cmp.Compare(a.Path, b.Path) })
	files = slices.Compact(files)
	set := &worker.Inputs{Set: &ledger.Set{From: from, Files: make([]artifacts.File, len(files))}, Origins: make([]string, len(files))}
	for i, f := range files {
		if set.Files[i], set.Origins[i] = f.File, f.origin; f.origin == "" {
			set.Withheld = cmp.Or(set.Withheld, f.Path)
		}
	}
	return set
}

// groupSet returns the files that a group's settled writers give its readers.
func (s *survey) groupSet(g *group) (*worker.Inputs, error) {
	if set := s.sets[g.index]; set != nil {
		return set, nil
	}
	files := make([]mounted, 0, len(g.writers))
	for _, writer := range g.writers {
		outputs, gathered, before := s.settled[writer.index].Outputs, g.gathered(writer), len(files)
		for _, f := range outputs {
			if g.input.Pattern == "." || glob.Covers(g.input.Pattern, f.Path) {
				seen := artifacts.File{Path: g.input.Mount(gathered, f.Path), Content: f.Content}
				files = append(files, mounted{seen, s.origin(writer, f.Path)})
			}
		}
		if len(files) == before && g.input.Pattern != "." {
			return nil, noSuchOutput(g.input, writer, outputs)
		}
	}
	s.sets[g.index] = newSet(g.input.Stage.Name, files)
	return s.sets[g.index], nil
}

func noSuchOutput(input *spec.Upstream, writer *Task, outputs []artifacts.File) *problem.Error {
	paths := make([]string, len(outputs))
	for i, f := range outputs {
		paths[i] = f.Path
	}
	return input.Errorf("%s wrote no %s", writer.ID, input.Pattern).Suggest(input.Pattern, paths)
}

// draft returns a task as far as it is known before any other has run: with the
// user's files as its only inputs, and no key.
func (s *survey) draft(t *Task) *worker.Job {
	job := &worker.Job{
		Stage:  t.Stage,
		Params: t.params,
		Entry:  &ledger.Entry{ID: t.ID, Recipe: s.recipes[t.Stage.Index], AxisParams: t.axisParams},
	}
	job.AddInputs(s.sources[t.Stage.Index])
	job.AddInputs(s.sourceSet(t.ownSources()))
	return job
}

// keyed returns the job for a task whose upstream tasks have all settled.
func (s *survey) keyed(t *Task) (*worker.Job, error) {
	job := s.draft(t)
	for _, g := range t.needs {
		set, err := s.groupSet(g)
		if err != nil {
			return nil, err
		}
		job.AddInputs(set)
	}
	job.Entry.Key = job.Entry.ComputeKey()
	return job, nil
}
