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
	"github.com/wug/wug/pipeline/internal/drift"
	"github.com/wug/wug/pipeline/internal/plan"
	"github.com/wug/wug/pipeline/internal/results"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// RecomputeOptions say how much Recompute does.
type RecomputeOptions struct {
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

// Recomputation is an experiment's results as they came out with no cache, beside the lock's.
type Recomputation struct {
	*drift.Comparison
	// Tasks are those that were asked for, and those that they read.
	Tasks []Recomputed
	// Stale is the first way in which the experiment's own files are not what the lock records.
	Stale string
	// Untrusted are the stages whose commands and tools were not run.
	Untrusted []*Stage

	temp string
}

// Recomputed is one task of a Recomputation.
type Recomputed struct {
	*Task
	Asked bool
	// Locked is nil if the lock lacks the task, and Now if it did not finish.
	Locked, Now *Entry
	Failed      bool
	// Cause guesses why its outputs are not the lock's.
	Cause func() string
	// Skipped says why its outputs were taken from the lock.
	Skipped string
}

// Close removes the recomputed results.
func (c *Recomputation) Close() { safefile.Discard(c.temp) }

// Recompute runs the experiment in a temporary folder, with no cache and believing no
// stamp. It changes nothing. The caller must Close the result.
func (e *Experiment) Recompute(ctx context.Context, options RecomputeOptions) (c *Recomputation, err error) {
	in, err := e.readAsLocked(ctx, options.Stages)
	if err != nil {
		return nil, err
	}
	// A quick check takes the tasks to be those that the lock's results give.
	r, c := in.newResolver(), &Recomputation{}
	outdated := r.replay(ctx, in.lock)
	if c.Stale = r.foreseeLock().Reason; c.Stale == "" && len(outdated) > 0 {
		c.Stale = outdated[0].ID + " is older than its inputs"
	}
	if c.temp, err = os.MkdirTemp("", "wug-verify-"); err != nil {
		return nil, err
	}
	if locked := r; !options.Quick {
		r = in.newResolver()
		r.written = results.Read(filepath.Join(c.temp, ResultsName))
		if err := c.compute(ctx, r, r.toRecompute(ctx, locked), options); err != nil {
			c.Close()
			return nil, err
		}
	}
	for _, n := range r.live() {
		t := Recomputed{Task: n.Task, Asked: r.Named.Has(n.Task), Locked: r.locked(n), Failed: n.result.Outcome == Failed, Skipped: n.skipped}
		if n.settled && !options.Quick {
			t.Now, t.Cause = n.entry(), func() string { return c.Cause(r.besideLock(ctx, n)) }
		}
		c.Tasks = append(c.Tasks, t)
	}
	if c.Stale == "" {
		c.Stale = r.otherTasks()
	}
	c.Comparison = r.compareWithLock(ctx)
	return c, nil
}

// readAsLocked reads a copy of the experiment whose tasks have the folders that the lock gives them.
func (e *Experiment) readAsLocked(ctx context.Context, stages []string) (*inputs, error) {
	if _, err := e.Select(stages); err != nil {
		return nil, err
	}
	lock, err := e.ReadLock()
	if err != nil {
		return nil, err
	}
	if lock == nil {
		return nil, problem.Errorf("there is no %s to verify against", e.Show(LockName)).Hintf("wug run writes it")
	}
	locked := *e
	if locked.Plan, err = plan.New(e.Folder, e.Spec); err != nil {
		return nil, err
	}
	locked.SpellAsIn(lock)
	if locked.declared, err = locked.Expand(); err != nil {
		return nil, err
	}
	return locked.read(ctx, stages, stamps.New)
}

func (c *Recomputation) compute(ctx context.Context, r *resolver, computed []*Stage, options RecomputeOptions) error {
	if err := r.check(); err != nil {
		return err
	}
	if !options.Trust {
		c.Untrusted = slices.DeleteFunc(slices.Clone(computed), func(s *Stage) bool { return s.Command == nil })
	} else if err := r.askTools(ctx, computed); err != nil {
		return err
	}
	// What follows from a task that the lock lacks has nothing to be compared with.
	var marks plan.Marks
	r.skip = func(n *node) string {
		var unlocked string
		if r.lock[n.ID] == nil {
			unlocked = n.ID
		}
		unlocked = cmp.Or(unlocked, marks.Pass(n.Task, unlocked))
		switch withheld := n.job.Withheld(); {
		case unlocked != "":
			return "the lock does not have " + unlocked
		case !slices.Contains(computed, n.Stage):
			return "it was not asked for"
		case withheld != "":
			return "it needs " + withheld + ", which is private or not here"
		case n.Stage.Command != nil && !options.Trust:
			return "its command runs only with --trust"
		}
		return ""
	}
	session, err := artifacts.At(filepath.Join(c.temp, artifacts.FolderName)).Begin(ctx)
	if err != nil {
		return err
	}
	defer session.Close() // nothing that is written here need last
	writer := r.written.Write(session, r.stamps, nil, filepath.Join(c.temp, RescuedName))
	defer writer.Close()
	return r.schedule(ctx, session, writer, RunOptions{KeepGoing: true, Jobs: options.Jobs, Observer: options.Observer})
}

// toRecompute returns the stages that were named, and those whose results they need
// but the folder lacks.
func (r *resolver) toRecompute(ctx context.Context, locked *resolver) (stages []*Stage) {
	lacking := map[*Stage]bool{}
	for _, n := range locked.live() {
		lacking[n.Stage] = lacking[n.Stage] || r.Named[n.Stage] == nil && (r.lock[n.ID] == nil || len(r.results.Faults(ctx, r.stamps, r.lock[n.ID])) > 0)
	}
	needed := map[*Stage]bool{}
	for _, s := range slices.Backward(r.Stages) {
		if r.Named[s] != nil || needed[s] && lacking[s] {
			stages = append(stages, s)
			for above := range s.Needs {
				needed[above] = true
			}
		}
	}
	slices.Reverse(stages)
	return stages
}

// otherTasks says how the tasks that results have decided differ from the lock's, or gives "".
func (r *resolver) otherTasks() string {
	if r.fault != nil {
		return problem.Cause(r.fault)
	}
	if pending := r.pending(); len(pending) > 0 {
		return "the tasks of " + pending[0].Stage + " cannot be told without the results of " + pending[0].After
	}
	if gone := r.orphans(r.lock); len(gone) > 0 {
		return gone[0] + " is no longer a task"
	}
	return ""
}
