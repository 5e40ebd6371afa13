package pipeline

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/plan"
	"github.com/wug/wug/pipeline/internal/spec"
)

// foreignStage is a stage of another experiment, whose results are inputs of this one.
type foreignStage struct{ dir, name string }

func stageOf(result plan.ForeignResult) foreignStage {
	name, _, _ := strings.Cut(result.Name, "/")
	return foreignStage{result.Dir, name}
}

// checkForeign finds out which of the other experiments' stages are stale. A stage
// counts as a whole, since a folder or a glob would miss a task that has yet to run.
func (in *inputs) checkForeign(ctx context.Context) {
	in.staleForeign = map[foreignStage]*problem.Error{}
	checked := map[foreignStage]bool{{}: true}
	for source := range in.Sources {
		if from := stageOf(source.Result); !checked[from] && !strings.HasPrefix(from.name, ".") {
			checked[from] = true
			if stale := in.checkForeignStage(ctx, from); stale != nil {
				in.staleForeign[from] = stale
			}
		}
	}
}

func (e *Experiment) checkForeignStage(ctx context.Context, from foreignStage) *problem.Error {
	shown := e.showFolder(from.dir)
	other, err := e.OpenForeign(from.dir)
	var status *Status
	if err == nil && other == nil {
		return nil
	} else if err == nil {
		status, err = other.Status(ctx, StatusOptions{Stages: []string{from.name}})
	}
	var fault *problem.Error
	switch {
	case errors.As(err, &fault) && strings.HasPrefix(fault.Cause, spec.NoBuiltin):
		return nil // only the program that has that stage can tell
	case err != nil:
		return problem.Errorf("it reads the results of %s in %s, which may be stale: %s", from.name, shown, problem.Cause(err)).
			Hintf("mend that experiment, or copy the files that are needed out of its results")
	case status.Count(Current) < len(status.Tasks) || len(status.Pending) > 0 || slices.ContainsFunc(status.Orphans, func(id string) bool { return strings.HasPrefix(id, from.name+"/") }):
		return problem.Errorf("it reads the results of %s in %s, which are stale", from.name, shown).Hintf("first: wug run %s", shown)
	}
	return nil
}

// OpenForeign opens an experiment whose results this one reads. Two can read each other,
// so it gives nil for one that has led here.
func (e *Experiment) OpenForeign(dir string) (*Experiment, error) {
	if slices.Contains(e.readers, dir) {
		return nil, nil
	}
	other, err := Open(e.showFolder(dir), Config{Stages: e.known})
	if err == nil {
		other.readers = append(slices.Clip(e.readers), e.Dir)
	}
	return other, err
}

// showFolder names an absolute folder as seen from where the user named this experiment.
func (e *Experiment) showFolder(dir string) string {
	if relative, err := filepath.Rel(e.Dir, dir); err == nil && layout.IsExperiment(e.Show(relative)) {
		return e.Show(relative)
	}
	return dir
}

// staleInput says why a task cannot be up to date until another experiment is, or gives nil.
func (in *inputs) staleInput(t *Task) *problem.Error {
	if len(in.staleForeign) == 0 {
		return nil
	}
	sources := slices.Concat(t.Stage.Sources, t.OwnSources())
	for _, axis := range t.Stage.Each {
		if axis.Sheet != nil {
			sources = append(sources, *axis.Sheet)
		}
	}
	for _, source := range sources {
		if stale := in.staleForeign[stageOf(source.Result)]; stale != nil {
			return stale
		}
	}
	return nil
}
