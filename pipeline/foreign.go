package pipeline

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/spec"
)

// foreignStage is a stage of another experiment, whose results are inputs of this one.
type foreignStage struct{ dir, name string }

func stageOf(result spec.ForeignResult) foreignStage {
	name, _, _ := strings.Cut(result.Name, "/")
	return foreignStage{result.Dir, name}
}

// checkForeign finds out which of the other experiments' stages are stale. A stage
// counts as a whole, since a folder or a glob would miss a task that has yet to run.
func (s *survey) checkForeign(ctx context.Context) {
	s.staleResults = map[foreignStage]*problem.Error{}
	checked := map[foreignStage]bool{{}: true}
	for _, source := range s.Spec.Sources() {
		if from := stageOf(source.Result); !checked[from] && !strings.HasPrefix(from.name, ".") {
			checked[from] = true
			if stale := s.checkForeignStage(ctx, from); stale != nil {
				s.staleResults[from] = stale
			}
		}
	}
}

func (e *Experiment) checkForeignStage(ctx context.Context, from foreignStage) *problem.Error {
	if slices.Contains(e.readers, from.dir) {
		return nil // two experiments can read each other, and that one is being checked
	}
	shown := e.showFolder(from.dir)
	other, err := e.openForeign(from.dir)
	var status *Status
	if err == nil {
		status, err = other.Status(ctx, StatusOptions{Stages: []string{from.name}})
	}
	var fault *problem.Error
	switch {
	case errors.As(err, &fault) && strings.HasPrefix(fault.Cause, spec.NoBuiltin):
		return nil // only the program that has that stage can tell
	case err != nil:
		cause, _, _ := strings.Cut(err.Error(), "\n")
		return problem.Errorf("it reads the results of %s in %s, which may be stale: %s", from.name, shown, cause).
			Hintf("mend that experiment, or copy the files that are needed out of its results")
	case status.Count(Current) < len(status.Tasks) || slices.ContainsFunc(status.Orphans, func(id string) bool { return strings.HasPrefix(id, from.name+"/") }):
		return problem.Errorf("it reads the results of %s in %s, which are stale", from.name, shown).Hintf("first: wug run %s", shown)
	}
	return nil
}

func (e *Experiment) openForeign(dir string) (*Experiment, error) {
	other, err := Open(e.showFolder(dir), Config{Stages: e.known})
	if err == nil {
		other.readers = append(slices.Clip(e.readers), e.Dir)
	}
	return other, err
}

// showFolder names an absolute folder as seen from where the user named this experiment.
func (e *Experiment) showFolder(dir string) string {
	if relative, err := filepath.Rel(e.Dir, dir); err == nil && exists(e.Show(filepath.Join(relative, spec.FileName))) {
		return e.Show(relative)
	}
	return dir
}

// staleInput says why a task cannot be up to date until another experiment is, or gives nil.
func (s *survey) staleInput(t *Task) *problem.Error {
	if len(s.staleResults) == 0 {
		return nil
	}
	for _, source := range slices.Concat(t.Stage.Sources, t.ownSources()) {
		if stale := s.staleResults[stageOf(source.Result)]; stale != nil {
			return stale
		}
	}
	return nil
}

// Origin is an input that another experiment made.
type Origin struct {
	Experiment *Experiment
	*Provenance
}

// traceForeign follows the chain's inputs into other experiments: one file for each of their stages.
func (e *Experiment) traceForeign(ctx context.Context, p *Provenance) {
	followed := map[foreignStage]bool{{}: true}
	inChain := map[string]bool{}
	for _, link := range p.Chain {
		inChain[link.ID] = true
	}
	for _, t := range e.Tasks {
		if !inChain[t.ID] {
			continue
		}
		for _, source := range slices.Concat(t.Stage.Sources, t.ownSources()) {
			from := stageOf(source.Result)
			if followed[from] || slices.Contains(e.readers, from.dir) {
				continue
			}
			// What cannot be followed stays in the chain as a plain file.
			if other, err := e.openForeign(from.dir); err == nil {
				if made, err := other.Why(ctx, source.Result.Name); err == nil {
					followed[from], p.Origins = true, append(p.Origins, Origin{other, made})
				}
			}
		}
	}
}
