package pipeline

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/results"
	"github.com/wug/wug/pipeline/spec"
	"github.com/wug/wug/pipeline/stamps"
	"github.com/wug/wug/pipeline/worker"
)

// survey is one look at an experiment's files, from which tasks are keyed. A run
// and a report of what a run would do both start from it, so they cannot disagree.
type survey struct {
	*Experiment
	// needed tells by stage index which stages the survey covers.
	needed []bool
	stamps *stamps.Cache
	// results is where tasks' outputs go, and recorded is the experiment's own
	// folder. They differ only in a verification.
	results, recorded *results.Folder
	// lock is nil if there is none.
	lock     ledger.Ledger
	contents map[string]artifacts.Content // of sources, by origin

	recipes []*ledger.Recipe // by stage
	sources []*worker.Inputs // by stage
	sets    []*worker.Inputs // by group, made on first use
	intact  []bool           // by task: its files are as the manifest says
	settled []*ledger.Entry  // by task, once its outputs are known

	// staleResults says why a stage of another experiment, which this one reads, is stale.
	staleResults map[foreignStage]*problem.Error

	// excuse says why a task is not to be computed, or "" if it is.
	excuse   func(*Task, *worker.Job) string
	standIns map[*Task]standIn
}

func (e *Experiment) survey(ctx context.Context, needed []bool) (*survey, error) {
	s := e.newSurvey(needed)
	if err := s.read(ctx); err != nil {
		return nil, err
	}
	s.results = s.recorded
	s.checkForeign(ctx)
	return s, parallel.For(ctx, len(e.Tasks), func(i int) error {
		if t := e.Tasks[i]; needed[t.Stage.Index] {
			s.intact[i] = s.results.Intact(ctx, s.stamps, t.ID)
		}
		return nil
	})
}

func (e *Experiment) newSurvey(needed []bool) *survey {
	s := &survey{
		Experiment: e,
		needed:     needed,
		recipes:    make([]*ledger.Recipe, len(needed)),
		sources:    make([]*worker.Inputs, len(needed)),
		sets:       make([]*worker.Inputs, e.groups),
		intact:     make([]bool, len(e.Tasks)),
		settled:    make([]*ledger.Entry, len(e.Tasks)),
		standIns:   map[*Task]standIn{},
	}
	s.excuse = s.excuseWithheld
	return s
}

// read takes in the lock, the manifest and the user's files, all at once.
func (s *survey) read(ctx context.Context) error {
	var reading errgroup.Group
	reading.Go(func() (err error) {
		s.lock, err = s.ReadLock()
		return err
	})
	reading.Go(func() error {
		if s.stamps == nil {
			s.stamps = stamps.Load(s.stampsFile())
		}
		if err := s.examineSources(ctx); err != nil {
			return err
		}
		return s.makeRecipes()
	})
	s.recorded = s.ReadResults()
	return reading.Wait()
}

func (e *Experiment) stampsFile() string {
	return filepath.Join(e.store.ExperimentDir(e.Dir), "stamps")
}

// ReadLock returns the experiment's lock, or nil if it has none.
func (e *Experiment) ReadLock() (ledger.Ledger, error) {
	data, err := os.ReadFile(e.Path(spec.LockName))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(data) == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, problem.Errorf("%v", err)
	}
	return ledger.ParseLock(e.Show(spec.LockName), data)
}

// examineSources finds the content of each file of the user's once, however
// many tasks read it.
func (s *survey) examineSources(ctx context.Context) error {
	s.contents = map[string]artifacts.Content{}
	var origins []string
	add := func(sources []spec.Source) {
		for _, source := range sources {
			if source.Withheld != nil {
				s.contents[source.Origin] = *source.Withheld
			} else if _, seen := s.contents[source.Origin]; !seen {
				s.contents[source.Origin], origins = artifacts.Content{}, append(origins, source.Origin)
			}
		}
	}
	for _, stage := range s.Spec.Stages {
		if s.needed[stage.Index] {
			add(stage.Sources)
			for _, t := range s.byStage[stage.Index] {
				add(t.ownSources())
			}
		}
	}
	contents := make([]artifacts.Content, len(origins))
	err := parallel.For(ctx, len(origins), func(i int) (err error) {
		if contents[i], err = s.stamps.Examine(ctx, origins[i]); err != nil && ctx.Err() == nil {
			return problem.Errorf("cannot read an input: %v", err)
		}
		return err
	})
	for i, origin := range origins {
		s.contents[origin] = contents[i]
	}
	// A stage can read the experiment file, which a run saves after this survey.
	if file, isRead := s.contents[s.Path(spec.FileName)]; isRead && len(s.Edits) > 0 {
		file.Digest, file.Size = artifacts.Sum(s.text), int64(len(s.text))
		s.contents[s.Path(spec.FileName)] = file
	}
	return err
}

// recall fills in a keyed entry's outputs: those that are in place, else the lock's if
// the key has given them and the store has them, else the manifest's, else the latest
// record's. It reports whether it could, and whether those files are in place.
func (s *survey) recall(t *Task, entry *ledger.Entry, record func(artifacts.Key) (*artifacts.Record, error)) (known, inPlace bool) {
	last := s.results.Manifest[t.ID]
	isLast := last != nil && last.Key == entry.Key
	if locked := s.lock[t.ID]; locked != nil && (!isLast || !s.intact[t.index]) {
		if r, err := s.store.RecordWith(entry.Key, locked.Outputs); err == nil && s.storeHas(r.Outputs) {
			entry.Outputs, entry.Took = r.Outputs, r.Took
			return true, false
		}
	}
	if isLast {
		entry.Outputs, entry.Took = last.Outputs, last.Took
		return true, s.intact[t.index]
	}
	r, err := record(entry.Key)
	if err == nil {
		entry.Outputs, entry.Took = r.Outputs, r.Took
	}
	return err == nil, false
}

func (s *survey) storeHas(files []artifacts.File) bool {
	return !slices.ContainsFunc(files, func(f artifacts.File) bool { return !s.store.Has(f.Digest) })
}
