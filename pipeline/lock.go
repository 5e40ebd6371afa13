package pipeline

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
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

// ownChanges lists how a task differs from an old entry in what the user wrote:
// command, parameters, variables and files.
func ownChanges(old, now *ledger.Entry) []ledger.Change {
	return append(ledger.RecipeChanges(old, now), ledger.InputChanges(ledger.Source, old, now)...)
}

// locked returns the lock's entry for a task, or nil, as today's code would have
// written it: with the parameters that a built-in has gained, and with the glob of a
// files axis, which 0.1.0 left out in more cases.
func (s *survey) locked(t *Task, now *ledger.Entry) *ledger.Entry {
	old := s.lock[t.ID]
	if old == nil || old.Uses != now.Uses {
		return old
	}
	isGlob := func(p ledger.Pair) bool { return strings.HasPrefix(p.Name, filePrefix) }
	lacksGlob := len(old.Env)+1 == len(now.Env) && slices.Equal(old.Env, slices.DeleteFunc(slices.Clone(now.Env), isGlob))
	if old.SameParams(now) && !lacksGlob {
		return old
	}
	refilled, recipe := *old, *old.Recipe
	if recipe.Params = t.Stage.Refill(old.AllParams()); lacksGlob {
		recipe.Env = now.Env
	}
	refilled.Recipe, refilled.AxisParams = &recipe, nil
	return &refilled
}

// foreseeLock finds the changes to the lock that are certain before any task runs.
func (s *survey) foreseeLock() LockReport {
	if s.lock == nil {
		return LockReport{State: LockWouldChange, Reason: "there is no " + spec.LockName}
	}
	for _, t := range s.Tasks {
		if !s.needed[t.Stage.Index] {
			continue
		}
		now := s.draft(t).Entry
		old := s.locked(t, now)
		if old == nil {
			return LockReport{State: LockWouldChange, Reason: t.ID + " is not in it"}
		}
		if changes := ownChanges(old, now); len(changes) > 0 {
			return LockReport{State: LockWouldChange, Reason: fmt.Sprintf("%s: %s", t.ID, changes[0])}
		}
	}
	if gone := s.strangers(s.lock); len(gone) > 0 {
		return LockReport{State: LockWouldChange, Reason: gone[0] + " is no longer a task"}
	}
	return LockReport{State: LockMatches}
}

// outdated names the first task that the lock has with other inputs than its
// stages now have there, as after a run of one stage. The lock must have every task.
func (s *survey) outdated() string {
	defer clear(s.sets)
	defer clear(s.settled)
	for _, t := range s.Tasks {
		if !s.needed[t.Stage.Index] {
			continue
		}
		old := s.lock[t.ID]
		if job, err := s.keyed(t); err != nil || len(ledger.InputChanges(ledger.Upstream, old, job.Entry)) > 0 {
			return t.ID + " is older than its inputs"
		}
		s.settled[t.index] = old
	}
	return ""
}

// report says how the comparison stands to a lock that is left alone.
func (c *lockComparison) report() LockReport {
	report := LockReport{State: LockMatches, Drift: c.drift}
	for _, name := range slices.Sorted(maps.Keys(c.excused)) {
		if c.excused[name] == alike {
			report.Allowed = append(report.Allowed, name)
		} else {
			report.NotChecked = append(report.NotChecked, name)
		}
	}
	switch {
	case len(c.drift) > 0:
		report.State = LockDrifted
	case len(c.changed) > 0:
		report.State, report.Reason = LockWouldChange, c.changed[0].ID+": its inputs changed"
	}
	return report
}

// updateLock records the settled tasks, unless that would hide drift. Tasks that
// are gone leave the lock only after a complete run. What compare allows is no
// reason to write, but goes in with any other, to keep the lock consistent.
func (s *survey) updateLock(ctx context.Context, options RunOptions, complete bool) (LockReport, error) {
	c := s.compareLock(ctx)
	var gone []string
	if complete {
		gone = s.strangers(s.lock)
	}
	report := c.report()
	due := len(c.changed)+len(gone) > 0 && len(c.drift) == 0 || options.Accept && len(c.differing)+len(gone) > 0
	if options.Frozen || !due {
		return report, nil
	}
	next := ledger.Ledger{}
	maps.Copy(next, s.lock)
	for _, entry := range c.differing {
		next[entry.ID] = entry
	}
	for _, id := range gone {
		delete(next, id)
	}
	return LockReport{State: LockWritten, Drift: c.drift, NotChecked: report.NotChecked}, safefile.Replace(s.Path(spec.LockName), next.Lock())
}
