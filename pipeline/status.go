package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/publish"
	"github.com/wug/wug/pipeline/worker"
)

// StatusOptions describe the run that Status foresees, as in RunOptions.
type StatusOptions struct {
	Stages []string
	Force  bool
}

// State is what a run would do with a task.
type State string

// The states of a task.
const (
	// Current tasks have their results in place.
	Current State = "current"
	// Restorable tasks have their results in the store.
	Restorable State = "restorable"
	// Stale tasks will run.
	Stale State = "stale"
	// Waiting tasks have not changed, but run if what they read does.
	Waiting State = "waiting"
)

// TaskStatus is how one task stands.
type TaskStatus struct {
	*Task
	State State
	// Entry is the task as it is now. Its key and its inputs from other stages
	// are known unless After is set, and its outputs if it is Current or Restorable.
	Entry *ledger.Entry
	// Causes are the changes since the task's last result. Kind Output is a result
	// that was edited or removed.
	Causes []ledger.Change
	// Reason says why a task with no Causes is not current.
	Reason string
	// StaleInput is set if the task reads a stale result of another experiment.
	StaleInput *problem.Error
	// After are the stages that must run before the task can be keyed.
	After []string
	// Took is how long the task last took, or 0 if that is not known.
	Took time.Duration
}

// Status is what a run would do, and why.
type Status struct {
	Tasks []*TaskStatus
	// Orphans are the tasks that have results, but that the experiment no longer has.
	Orphans []string
	// UncheckedTools are taken to be unchanged, since this user has not yet run
	// the folder with them, and a stranger's commands run only when asked to.
	UncheckedTools []string
	// Lock is what a frozen run would say, as far as that is known before one.
	Lock LockReport
	// Copies has a report for each folder under publish.
	Copies []publish.Report
}

// Count returns how many tasks are in a state.
func (s *Status) Count(state State) int {
	n := 0
	for _, t := range s.Tasks {
		if t.State == state {
			n++
		}
	}
	return n
}

// Published reports whether a run would leave every copy as it is.
func (s *Status) Published() bool {
	return !slices.ContainsFunc(s.Copies, func(r publish.Report) bool { return !r.UpToDate() })
}

// UpToDate reports whether a run would change neither the results nor the lock.
func (s *Status) UpToDate() bool {
	return s.Count(Current) == len(s.Tasks) && len(s.Orphans) == 0 && s.Lock.State == LockMatches
}

// Status finds out what is stale. It changes nothing.
func (e *Experiment) Status(ctx context.Context, options StatusOptions) (*Status, error) {
	named, needed, err := e.selection(options.Stages)
	if err != nil {
		return nil, err
	}
	s, err := e.survey(ctx, needed)
	if err != nil {
		return nil, err
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	status := &Status{}
	if status.UncheckedTools, err = s.askToolsIfTrusted(ctx); err != nil {
		return nil, err
	}
	f := forecast{survey: s, blocked: map[*group]bool{}, endings: lineEndings{}}
	for _, t := range e.Tasks {
		if needed[t.Stage.Index] {
			status.Tasks = append(status.Tasks, f.assess(ctx, t, options.Force && named[t.Stage.Index]))
		}
	}
	status.Orphans = e.strangers(s.results.Manifest)
	if status.Lock = s.foreseeLock(); status.Lock.State == LockMatches {
		status.Lock = s.compareLock(ctx).report()
	}
	status.Copies = s.foreseeCopies(ctx, status.Lock.State)
	return status, ctx.Err()
}

// strangers lists the tasks of a ledger that the experiment does not have.
func (g *graph) strangers(l ledger.Ledger) []string {
	present := 0
	for _, t := range g.Tasks {
		if l[t.ID] != nil {
			present++
		}
	}
	if present == len(l) {
		return nil
	}
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(l), filename.Compare), g.isTask())
}

// forecast walks the tasks in order, settling those whose outputs are known.
type forecast struct {
	*survey
	// blocked are the groups with a writer that has yet to run.
	blocked map[*group]bool
	endings lineEndings
}

func (f *forecast) assess(ctx context.Context, t *Task, forced bool) *TaskStatus {
	status := &TaskStatus{Task: t, State: Stale}
	for _, g := range t.needs {
		if name := g.input.Stage.Name; f.blocked[g] && !slices.Contains(status.After, name) {
			status.After = append(status.After, name)
		}
	}
	job, isKeyed := f.keyIfReady(status)
	status.Entry = job.Entry
	if isKeyed && !forced {
		status.State = f.lookUp(ctx, t, job)
	}
	if status.State == Current || status.State == Restorable {
		f.settled[t.index], status.Took = job.Entry, job.Entry.Took
	} else {
		for _, g := range t.feeds {
			f.blocked[g] = true
		}
	}
	if status.State != Current {
		f.explain(ctx, status, job, forced)
	}
	return status
}

// keyIfReady returns the task's job, or its draft if it cannot be keyed.
func (f *forecast) keyIfReady(status *TaskStatus) (job *worker.Job, isKeyed bool) {
	if stale := f.staleInput(status.Task); stale != nil {
		status.Reason, status.StaleInput = stale.Cause, stale
	} else if len(status.After) == 0 {
		job, err := f.keyed(status.Task)
		if err == nil {
			return job, true
		}
		status.Reason = "will fail: " + err.Error()
	}
	return f.draft(status.Task), false
}

func (f *forecast) lookUp(ctx context.Context, t *Task, job *worker.Job) State {
	if f.standsIn(ctx, t, job) {
		return Current
	}
	entry := job.Entry
	known, inPlace := f.recall(t, entry, f.store.Record)
	switch {
	case inPlace:
		return Current
	case known && f.storeHas(entry.Outputs):
		return Restorable
	}
	entry.Outputs = nil
	return Stale
}

// explain compares a task with its last result: the manifest's, or else the lock's.
func (f *forecast) explain(ctx context.Context, status *TaskStatus, job *worker.Job, forced bool) {
	now, last := job.Entry, f.results.Manifest[status.ID]
	old := cmp.Or(last, f.locked(status.Task, now))
	if old != nil {
		status.Causes = ownChanges(old, now)
		f.endings.mark(status.Causes, job)
		if now.Key != (artifacts.Key{}) {
			status.Causes = append(status.Causes, ledger.InputChanges(ledger.Upstream, old, now)...)
		}
	}
	if last != nil {
		status.Took = cmp.Or(status.Took, last.Took)
		status.Causes = append(status.Causes, ledger.MachineChanges(last.Recipe, now.Recipe)...)
		if !f.intact[status.index] {
			status.Causes = append(status.Causes, f.results.Faults(ctx, f.stamps, last)...)
		}
	}
	switch {
	case len(status.Causes) > 0 || status.Reason != "":
	case forced:
		status.Reason = "--force"
	case old == nil:
		status.Reason = "new"
	case last == nil:
		status.Reason = "no results here"
	case len(status.After) > 0:
		status.State = Waiting
	default:
		status.Reason = "its inputs are listed differently"
	}
}
