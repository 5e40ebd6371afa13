package pipeline

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/internal/drift"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/plan"
	"github.com/wug/wug/pipeline/internal/readset"
)

// LockState is how a run left the lock.
type LockState string

// The states of a lock after a run.
const (
	// LockMatches says that the finished tasks were all as the lock has them.
	LockMatches LockState = "matches"
	LockWritten LockState = "written"
	// LockDrifted says that a task had the lock's command, parameters and inputs,
	// but other outputs. The lock was left alone.
	LockDrifted LockState = "drifted"
	// LockWouldChange is the failure of a frozen run.
	LockWouldChange LockState = "would-change"
)

// LockReport says how a run's results stand to the lock.
type LockReport struct {
	State LockState `json:"state"`
	// Reason is the first difference that a frozen run found.
	Reason string `json:"reason,omitempty"`
	// Drift is in the order of the tasks, so the first is where it began. With
	// RunOptions.Accept it is what was accepted.
	Drift []Drift `json:"drift,omitempty"`
	// Allowed are the results that differ from the lock's as their stage's compare
	// allows. NotChecked are those of which that cannot be told without the old bytes.
	Allowed    []string `json:"allowed,omitempty"`
	NotChecked []string `json:"not_checked,omitempty"`
}

// locked returns the lock's entry for a task, or nil, as today's code would have
// written it: with the parameters that a built-in has gained, and with the glob of a
// files axis, which 0.1.0 left out in more cases.
func (r *resolver) locked(n *node) *Entry {
	old, now := r.lock[n.ID], n.entry()
	if old == nil || old.Uses != now.Uses {
		return old
	}
	isGlob := func(p ledger.Pair) bool { return strings.HasPrefix(p.Name, plan.FilePrefix) }
	lacksGlob := len(old.Env)+1 == len(now.Env) && slices.Equal(old.Env, slices.DeleteFunc(slices.Clone(now.Env), isGlob))
	if old.SameParams(now) && !lacksGlob {
		return old
	}
	refilled, recipe := *old, *old.Recipe
	if recipe.Params = n.Stage.Refill(old.AllParams()); lacksGlob {
		recipe.Env = now.Env
	}
	refilled.Recipe, refilled.AxisParams = &recipe, nil
	return &refilled
}

// foreseeLock finds the changes to the lock that are certain before any task runs.
func (r *resolver) foreseeLock() LockReport {
	if r.lock == nil {
		return LockReport{State: LockWouldChange, Reason: "there is no " + LockName}
	}
	for _, n := range r.nodes {
		old := r.locked(n)
		if n.dropped || old == nil && n.Stage.MayDrop && n.entry().Key == (artifacts.Key{}) {
			continue
		}
		if old == nil {
			return LockReport{State: LockWouldChange, Reason: n.ID + " is not in it"}
		}
		if changes := ledger.OwnChanges(old, n.entry()); len(changes) > 0 {
			return LockReport{State: LockWouldChange, Reason: fmt.Sprintf("%s: %s", n.ID, changes[0])}
		}
	}
	if gone := r.orphans(r.lock); len(gone) > 0 {
		return LockReport{State: LockWouldChange, Reason: gone[0] + " is no longer a task"}
	}
	return LockReport{State: LockMatches}
}

func (r *resolver) files() drift.Files {
	return drift.Files{Store: r.Store, Stamps: r.stamps, Own: r.results, Written: r.written, Bundled: r.Bundled}
}

// compareWithLock compares the settled tasks.
func (r *resolver) compareWithLock(ctx context.Context) *drift.Comparison {
	return drift.Compare(ctx, r.files(), func(yield func(drift.Task) bool) {
		for _, n := range r.live() {
			if n.settled && !yield(r.besideLock(ctx, n)) {
				return
			}
		}
	})
}

// besideLock pairs a task with its entry in the lock. What it read then is in the manifest,
// if that still has the lock's outputs, or else in the store.
func (r *resolver) besideLock(ctx context.Context, n *node) drift.Task {
	t := drift.Task{Stage: n.Stage.Stage, Locked: r.locked(n), Now: n.entry()}
	if t.Locked == nil || t.Now.Reads == nil || slices.Equal(t.Locked.Outputs, t.Now.Outputs) {
		return t
	}
	t.Reads = sync.OnceValue(func() []Change {
		var then readset.Sets
		if last := r.results.Manifest[n.ID]; last != nil && slices.Equal(last.Outputs, t.Locked.Outputs) {
			then = last.Reads
		} else if record, err := r.Store.RecordWith(t.Now.Key, t.Locked.Outputs); err == nil {
			then, _ = r.checker.Load(ctx, r.Store, record.Reads) // if they are lost, no cause is known
		}
		return ledger.ReadChanges(readset.Causes(then, t.Now.Reads, r.Dir))
	})
	return t
}

// reportOn says how a comparison stands to a lock that is left alone.
func reportOn(c *drift.Comparison) LockReport {
	report := LockReport{State: LockMatches, Drift: c.Drift}
	for _, name := range slices.Sorted(maps.Keys(c.Tolerated)) {
		if c.Tolerated[name] == drift.WithinCompare {
			report.Allowed = append(report.Allowed, name)
		} else {
			report.NotChecked = append(report.NotChecked, name)
		}
	}
	switch {
	case len(c.Drift) > 0:
		report.State = LockDrifted
	case len(c.Changed) > 0:
		report.State, report.Reason = LockWouldChange, c.Changed[0].ID+": its inputs changed"
	}
	return report
}

// updateLock records the settled tasks, unless that would hide drift. Tasks that
// are gone leave the lock only after a complete run. What compare allows is no
// reason to write, but goes in with any other, to keep the lock consistent.
func (r *resolver) updateLock(ctx context.Context, options RunOptions, complete bool) (LockReport, error) {
	c := r.compareWithLock(ctx)
	var gone []string
	if complete {
		gone = r.orphans(r.lock)
	}
	report := reportOn(c)
	if len(gone) > 0 && report.State == LockMatches && options.Frozen {
		report.State, report.Reason = LockWouldChange, gone[0]+" is no longer a task"
	}
	due := len(c.Changed)+len(gone) > 0 && len(c.Drift) == 0 || options.Accept && len(c.Differing)+len(gone) > 0
	if options.Frozen || !due {
		return report, nil
	}
	next := ledger.Ledger{}
	maps.Copy(next, r.lock)
	for _, entry := range c.Differing {
		next[entry.ID] = entry
	}
	for _, id := range gone {
		delete(next, id)
	}
	return LockReport{State: LockWritten, Drift: c.Drift, NotChecked: report.NotChecked}, safefile.Replace(r.Path(LockName), next.Lock())
}
