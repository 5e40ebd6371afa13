package pipeline

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/results"
	"github.com/wug/wug/pipeline/spec"
	"github.com/wug/wug/pipeline/stamps"
	"github.com/wug/wug/pipeline/worker"
)

// VerifyOptions say how much Verify checks.
type VerifyOptions struct {
	// Stages, if any, are the only ones checked. They start from the recorded
	// results of the others, which are recomputed only where those are missing.
	Stages []string
	// Quick compares the files with the lock, and computes nothing.
	Quick bool
	// Trust lets the experiment's commands and tools run.
	Trust bool
	// Jobs and Observer are as in RunOptions.
	Jobs     int
	Observer Observer
}

// Verify recomputes the experiment in a temporary folder, with no cache, and
// compares each result with the lock. It changes nothing.
func (e *Experiment) Verify(ctx context.Context, options VerifyOptions) (*Verification, error) {
	named, needed, err := e.selection(options.Stages)
	if err != nil {
		return nil, err
	}
	lock, err := e.ReadLock()
	if err != nil {
		return nil, err
	}
	if lock == nil {
		return nil, problem.Errorf("there is no %s to verify against", e.Show(spec.LockName)).Hintf("wug run writes it")
	}
	defer e.spellAsIn(lock)()
	temp, err := os.MkdirTemp("", "wug-verify-")
	if err != nil {
		return nil, err
	}
	defer safefile.Discard(temp)
	s, err := e.surveyInto(ctx, needed, filepath.Join(temp, spec.ResultsName))
	if err != nil {
		return nil, err
	}
	j := &judge{survey: s, options: options, named: named, Verification: &Verification{Findings: []Finding{}}, unrecorded: map[*group]string{}}
	if report := s.foreseeLock(); report.State != LockMatches {
		j.Stale = report.Reason
	} else {
		j.Stale = s.outdated()
	}
	if !options.Quick {
		if err := j.recompute(ctx, filepath.Join(temp, artifacts.FolderName)); err != nil {
			return nil, err
		}
	}
	j.judgeAll(ctx)
	return j.Verification, ctx.Err()
}

// surveyInto is a survey that believes no stamp, and computes into an empty folder.
func (e *Experiment) surveyInto(ctx context.Context, needed []bool, resultsDir string) (*survey, error) {
	s := e.newSurvey(needed)
	s.stamps = stamps.New()
	if err := s.read(ctx); err != nil {
		return nil, err
	}
	s.results = results.Read(resultsDir)
	return s, nil
}

func (j *judge) recompute(ctx context.Context, storeDir string) error {
	if err := j.check(); err != nil {
		return err
	}
	j.narrow(ctx)
	if j.options.Trust {
		if err := j.askTools(ctx, func(s *spec.Stage) bool { return j.computes[s.Index] }); err != nil {
			return err
		}
	}
	store := artifacts.At(storeDir)
	session, err := store.Begin(ctx)
	if err != nil {
		return err
	}
	defer session.Close() // nothing that is written here need last
	j.excuse = j.excuseUnchecked
	summary := j.blankSummary()
	writer := j.results.Write(session, j.stamps, nil, filepath.Join(storeDir, spec.RescuedName))
	defer writer.Close()
	if err := j.schedule(ctx, session, writer, RunOptions{KeepGoing: true, Jobs: j.options.Jobs, Observer: j.options.Observer}, j.named, summary); err != nil {
		return err
	}
	j.outcomes = map[*Task]*TaskResult{}
	for _, result := range summary.Tasks {
		j.outcomes[result.Task] = result
	}
	return nil
}

// narrow decides which stages to compute: the named ones, and those whose
// results they need but the folder lacks.
func (j *judge) narrow(ctx context.Context) {
	j.computes = slices.Clone(j.named)
	for _, stage := range slices.Backward(j.Spec.Stages) {
		if !j.computes[stage.Index] {
			continue
		}
		if stage.Command != nil && !j.options.Trust {
			j.Untrusted = append(j.Untrusted, stage)
		}
		for _, input := range stage.Upstream {
			i := input.Stage.Index
			j.computes[i] = j.computes[i] || slices.ContainsFunc(j.byStage[i], func(t *Task) bool {
				return j.lock[t.ID] == nil || len(j.recorded.Faults(ctx, j.stamps, j.lock[t.ID])) > 0
			})
		}
	}
	slices.Reverse(j.Untrusted)
}

// excuseUnchecked says why a task is not to be computed, if it is not.
func (j *judge) excuseUnchecked(t *Task, job *worker.Job) string {
	withheld, unrecorded := job.Withheld(), j.unrecordedAt(t)
	switch {
	case unrecorded != "":
		return "the lock does not have " + unrecorded
	case !j.computes[t.Stage.Index]:
		return "it was not asked for"
	case withheld != "":
		return "it needs " + withheld + ", which is private or not here"
	case t.Stage.Command != nil && !j.options.Trust:
		return "its command runs only with --trust"
	}
	return ""
}

// unrecordedAt returns the task, t or one above it, that the lock lacks, and
// passes that on. What follows from such a task has nothing to be compared with.
func (j *judge) unrecordedAt(t *Task) (id string) {
	if j.lock[t.ID] == nil {
		id = t.ID
	}
	for _, g := range t.needs {
		id = cmp.Or(id, j.unrecorded[g])
	}
	for _, g := range t.feeds {
		j.unrecorded[g] = cmp.Or(j.unrecorded[g], id)
	}
	return id
}
