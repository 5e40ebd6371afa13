package pipeline

import (
	"container/heap"
	"context"
	"errors"
	"sync/atomic"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/results"
	"github.com/wug/wug/pipeline/worker"
)

// scheduler takes each task from ready to settled. All its state belongs to the
// goroutine that calls run; the others only do work, and report on done.
type scheduler struct {
	*survey
	options RunOptions
	named   []bool
	session *artifacts.Session
	writer  *results.Writer
	worker  *worker.Worker
	// cluster is nil unless the run has one.
	cluster worker.Executor
	// leftOnCluster has the jobs that a dead run left, by key, once a run with no cluster has asked.
	leftOnCluster map[artifacts.Key]string

	outcomes     []*TaskResult // by task
	unmetGroups  []int         // by task
	unmetWriters []int         // by group
	computing    []int         // by stage: its tasks that are queued or running

	ready               []*Task
	toRestore           []*attempt
	toCompute, toSubmit queue
	// twins are, by the key being computed, the other tasks that have it too.
	twins map[artifacts.Key][]*Task
	// computed has what this run has computed, which Force does not redo.
	computed map[artifacts.Key]*ledger.Entry

	budget budget
	// These count the goroutines that are outside the budget.
	restoring, finishing, submitted int
	stopping                        atomic.Bool
	done                            chan []*attempt
	// vacated takes the attempts that no longer need their share of the budget.
	vacated chan *attempt
}

// attempt is a keyed task on its way through a restore or a computation.
type attempt struct {
	task *Task
	job  *worker.Job
	// restore says that it is being looked for, known that this store has its record,
	// and fetched that it came from the remote.
	restore, known, fetched bool
	vacated                 bool
	err                     error
}

func newScheduler(s *survey, session *artifacts.Session, local *worker.Worker, writer *results.Writer, options RunOptions, named []bool, summary *Summary) *scheduler {
	r := &scheduler{
		survey: s, options: options, named: named, session: session, writer: writer, worker: local,
		budget:       newBudget(options.Jobs),
		outcomes:     make([]*TaskResult, len(s.Tasks)),
		unmetGroups:  make([]int, len(s.Tasks)),
		unmetWriters: make([]int, s.groups),
		computing:    make([]int, len(s.byStage)),
		twins:        map[artifacts.Key][]*Task{},
		computed:     map[artifacts.Key]*ledger.Entry{},
		done:         make(chan []*attempt),
		vacated:      make(chan *attempt),
	}
	for _, t := range summary.Tasks {
		r.outcomes[t.index], r.unmetGroups[t.index] = t, len(t.needs)
		for _, g := range t.needs {
			r.unmetWriters[g.index] = len(g.writers)
		}
		if len(t.needs) == 0 {
			r.ready = append(r.ready, t.Task)
		}
	}
	return r
}

func (r *scheduler) run(ctx context.Context) {
	for {
		for len(r.ready) > 0 {
			t := r.ready[0]
			r.ready = r.ready[1:]
			r.consider(ctx, t)
		}
		if ctx.Err() == nil {
			r.launch(ctx)
		}
		if r.budget.jobs+r.restoring+r.finishing+r.submitted == 0 {
			r.worker.Tidy(r.entries)
			return
		}
		select {
		case a := <-r.vacated:
			a.vacated = true
			r.finishing++
			r.budget.release(a.task.Stage.Resources)
		case attempts := <-r.done:
			r.receive(ctx, attempts)
		}
	}
}

// entries yields each task's ID, and its entry if it has settled.
func (r *scheduler) entries(yield func(string, *ledger.Entry) bool) {
	for _, t := range r.Tasks {
		if !yield(t.ID, r.settled[t.index]) {
			return
		}
	}
}

func (r *scheduler) receive(ctx context.Context, attempts []*attempt) {
	switch first := attempts[0]; {
	case first.restore:
		r.restoring--
		r.restored(ctx, first)
		return
	case r.submits(first.task.Stage):
		r.submitted--
	case first.vacated:
		r.finishing--
	default:
		r.budget.release(first.task.Stage.Resources)
	}
	for _, a := range attempts {
		r.finished(ctx, a)
	}
}

// consider keys a task, and settles it or queues it.
func (r *scheduler) consider(ctx context.Context, t *Task) {
	if stale := r.staleInput(t); stale != nil {
		r.fail(t, stale)
		return
	}
	job, err := r.keyed(t)
	if err != nil {
		r.fail(t, err)
		return
	}
	a, inPlace := &attempt{task: t, job: job}, false
	if r.standsIn(ctx, t, job) {
		inPlace = true
	} else if twin := r.computed[job.Entry.Key]; twin != nil {
		job.Entry.Outputs, job.Entry.Took, a.known, a.restore = twin.Outputs, twin.Took, true, true
	} else if !r.options.Force || !r.named[t.Stage.Index] {
		a.known, inPlace = r.recall(t, job.Entry, r.session.Record)
		a.restore = !inPlace && (a.known || r.options.Remote != nil)
	}
	switch {
	case inPlace:
		r.settle(a, Cached)
	case a.restore:
		r.toRestore = append(r.toRestore, a)
	default:
		r.enqueue(ctx, a)
	}
}

func (r *scheduler) enqueue(ctx context.Context, a *attempt) {
	if name := a.job.Withheld(); name != "" {
		r.fail(a.task, problem.Errorf("it needs %s, which is private and not in this bundle", name).Hintf("ask the authors for it, or undo the change to this stage"))
		return
	}
	if err := r.budget.machine.admit(a.task.Stage); err != nil && !r.submits(a.task.Stage) {
		r.fail(a.task, err)
		return
	}
	key := a.job.Entry.Key
	if err := r.checkNotOnCluster(ctx, key); err != nil {
		r.fail(a.task, err)
		return
	}
	if twins, underWay := r.twins[key]; underWay {
		r.twins[key] = append(twins, a.task)
		return
	}
	r.twins[key] = nil
	r.computing[a.task.Stage.Index]++
	if r.submits(a.task.Stage) {
		heap.Push(&r.toSubmit, a)
	} else {
		heap.Push(&r.toCompute, a)
	}
}

func (r *scheduler) restored(ctx context.Context, a *attempt) {
	switch {
	case a.err == nil:
		r.settle(a, Cached)
	case ctx.Err() != nil:
	case errors.Is(a.err, artifacts.ErrMiss):
		a.restore = false
		r.enqueue(ctx, a)
	default:
		r.fail(a.task, a.err)
	}
}

func (r *scheduler) finished(ctx context.Context, a *attempt) {
	key := a.job.Entry.Key
	r.computing[a.task.Stage.Index]--
	switch {
	case a.err == nil:
		r.computed[key] = a.job.Entry
		r.ready = append(r.ready, r.twins[key]...)
		r.settle(a, Ran)
	case ctx.Err() != nil, errors.Is(a.err, worker.ErrWithdrawn):
		r.options.Observer.Finished(r.outcomes[a.task.index])
	default:
		r.fail(a.task, r.withHint(a.job, a.err))
		return // its twins, present and future, would fail alike
	}
	delete(r.twins, key)
}

// settle records a task's outputs, and readies the tasks that waited for no other.
func (r *scheduler) settle(a *attempt, outcome Outcome) {
	t := a.task
	r.settled[t.index] = a.job.Entry
	result := r.outcomes[t.index]
	result.Outcome, result.Took = outcome, a.job.Entry.Took
	result.Restored, result.Fetched = a.restore && !a.fetched, a.restore && a.fetched
	r.options.Observer.Finished(result)
	for _, g := range t.feeds {
		// The count of a group whose readers are not in the run starts at 0, and never returns there.
		if r.unmetWriters[g.index]--; r.unmetWriters[g.index] != 0 {
			continue
		}
		for _, reader := range g.readers {
			if r.unmetGroups[reader.index]--; r.unmetGroups[reader.index] == 0 {
				r.ready = append(r.ready, reader)
			}
		}
	}
}

func (r *scheduler) fail(t *Task, err error) {
	result := r.outcomes[t.index]
	result.Outcome, result.Err = Failed, err
	r.stopping.Store(!r.options.KeepGoing)
	r.options.Observer.Finished(result)
}
