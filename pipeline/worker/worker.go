// Package worker does tasks on this machine and stores what they write. It
// knows nothing of the graph, the results folder or the lock. It imports spec,
// ledger, stamps, stage and artifacts.
package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/process"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
)

// Job is a task whose inputs are all known.
type Job struct {
	Stage *spec.Stage
	// Dir is the experiment's folder, in which the stage's tools run.
	Dir string
	// Variables are what the task's axes add to a command's environment.
	Variables []ledger.Pair
	// Entry has no outputs yet.
	Entry *ledger.Entry
	// Params is the struct that a stage written in Go takes.
	Params any
	Inputs []*Inputs
	// Threads is how many processors the job may keep busy.
	Threads int
	// Passing says that the store is a temporary one, in which no failure is worth keeping.
	Passing bool

	// Order is the task's place in the experiment, and LastTook how long it took
	// before, if that is known. They help an executor to plan.
	Order    int
	LastTook time.Duration
	// Withdrawn reports whether the job is no longer wanted, if it has not begun.
	Withdrawn func() bool

	// Queued is called if the job has to wait for its turn, and Started when that comes.
	Queued, Started func()
	Progress        func(unit string, done, total int)
	Note            func(text string)
	// Vacate is called when a command has succeeded and only book-keeping is left.
	Vacate func(outputs []artifacts.File)
}

// Inputs is a set of input files, with the place of each on the disk.
type Inputs struct {
	*ledger.Set
	Origins []string
	// Withheld is the first of the files that are known by their digests alone, if any are.
	Withheld string
}

// Result is the record of a job, which is in the store by then, or why it failed.
type Result struct {
	Record *artifacts.Record
	Err    error
}

// ErrWithdrawn is the result of a job that was withdrawn in time.
var ErrWithdrawn = errors.New("withdrawn")

// Executor does jobs, here or elsewhere, and is safe for concurrent use.
type Executor interface {
	// Do returns a result for each job. They are of one stage, and at most as many
	// as it takes at once. If ctx ends, it stops them and keeps nothing partial.
	Do(ctx context.Context, jobs []*Job) []Result
	// Close ends its use, once no call of Do is waiting.
	Close()
}

// Worker is the Executor for this machine.
type Worker struct {
	session  *artifacts.Session
	stateDir string
	guard    process.Guard

	mu sync.Mutex
	// idle are scratch folders that still hold the inputs of their last task.
	idle    []*scratch
	created int

	// spare names checkpoint folders that their tasks left empty.
	spare chan string
}

// New returns a worker that stores into session, and keeps the logs, checkpoints
// and failures of one experiment's tasks in stateDir. The caller must Close it.
func New(session *artifacts.Session, stateDir string) *Worker {
	const mostSpare = 16
	return &Worker{session: session, stateDir: stateDir, spare: make(chan string, mostSpare)}
}

// Close ends the worker's use. Its scratch folders are emptied while the caller
// goes on, and what is left of them goes with the session.
func (w *Worker) Close() {
	w.guard.Close()
	for _, s := range w.idle {
		w.session.Go(s.empty)
	}
}

// Do runs jobs of one stage, at most as many as that stage takes at once.
func (w *Worker) Do(ctx context.Context, jobs []*Job) []Result {
	for _, job := range jobs {
		job.Started()
	}
	if jobs[0].Stage.Command != nil {
		return []Result{w.doCommand(ctx, jobs[0])}
	}
	return w.doBuiltin(ctx, jobs)
}

// record stores the log and then the record of a job whose outputs are stored.
func (w *Worker) record(ctx context.Context, job *Job, outputs []artifacts.File, log io.Reader, took time.Duration) Result {
	record := &artifacts.Record{Key: job.Entry.Key, Outputs: ledger.SortFiles(outputs), Took: took}
	if log != nil {
		content, err := w.session.Put(ctx, log)
		if err != nil {
			return Result{Err: err}
		}
		record.Log, record.SecretLog = content.Digest, job.Stage.Command != nil && len(job.Stage.Command.Pass) > 0
	}
	return Result{record, w.session.PutRecord(record)}
}

// input is one file that a task sees.
type input struct {
	artifacts.File
	origin string
}

// flatten merges sets of inputs into one sorted list, and refuses names that collide.
func flatten(sets []*Inputs) ([]input, error) {
	var all []input
	for _, set := range sets {
		for i, f := range set.Files {
			all = append(all, input{f, set.Origins[i]})
		}
	}
	if len(sets) == 1 && sets[0].From == "" {
		return all, nil // checked when the experiment was read
	}
	slices.SortStableFunc(all, func(a, b input) int { return cmp.Compare(a.Path, b.Path) })
	all = slices.CompactFunc(all, func(a, b input) bool { return a.File == b.File })
	tree := make(filename.Tree, len(all))
	for _, in := range all {
		again, err := tree.Add(in.Path)
		if err != nil {
			return nil, fmt.Errorf("among the inputs, %w", err)
		}
		if again {
			return nil, problem.Errorf("two different inputs are called %s", in.Path).Hintf("give one another name, as NAME: SOURCE")
		}
	}
	return all, nil
}

// changed is the error for an input that is no longer what the task's key says.
func (in input) changed() error {
	return problem.Errorf("%s changed while wug was running", in.Path).Hintf("run again")
}

// AddInputs adds a set, which may be nil or empty, to the job and to its entry.
func (j *Job) AddInputs(set *Inputs) {
	if set != nil && len(set.Files) > 0 {
		j.Inputs, j.Entry.Inputs = append(j.Inputs, set), append(j.Entry.Inputs, set.Set)
	}
}

// Withheld names an input of the job that is nowhere on the disk, if there is one.
func (j *Job) Withheld() string {
	for _, set := range j.Inputs {
		if set.Withheld != "" {
			return set.Withheld
		}
	}
	return ""
}

// Source returns the file of the user's that the job sees at path, and its place on the disk.
func (j *Job) Source(path string) (file artifacts.File, origin string, ok bool) {
	for _, set := range j.Inputs {
		i, found := slices.BinarySearchFunc(set.Files, path, func(f artifacts.File, p string) int { return cmp.Compare(f.Path, p) })
		if found && set.From == "" {
			return set.Files[i], set.Origins[i], true
		}
	}
	return artifacts.File{}, "", false
}
