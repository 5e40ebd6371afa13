package pipeline

import (
	"context"
	"slices"

	"github.com/wug/wug/internal/cells"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
)

// Verdict is what Verify found of one result.
type Verdict string

// The verdicts, from best to worst.
const (
	// Reproduced results were computed again, from all that was asked for, and are the lock's.
	Reproduced Verdict = "reproduced"
	// Intact results have the lock's digests, which is all that a quick check asks.
	Intact     Verdict = "intact"
	NotChecked Verdict = "not checked"
	Different  Verdict = "different"
)

// Worse reports whether v is a worse verdict than other.
func (v Verdict) Worse(other Verdict) bool {
	order := []Verdict{Reproduced, Intact, NotChecked, Different}
	return slices.Index(order, v) > slices.Index(order, other)
}

// Finding is the verdict on one result.
type Finding struct {
	// Name is the result's path below results/.
	Name    string  `json:"name"`
	Task    string  `json:"task,omitempty"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`
	// Loose says that the result holds only by its stage's compare.
	Loose bool `json:"by_compare,omitempty"`
	// Recompressed says that a figure is the lock's once both are decoded, and has other bytes.
	Recompressed bool `json:"recompressed,omitempty"`
	// Cells are set for the first table of its name that came out differently.
	Cells *cells.Comparison `json:"cells,omitempty"`
}

// Verification is what Verify found.
type Verification struct {
	// Findings are in the order of their tasks. A task with no outputs has one, under its ID.
	Findings []Finding `json:"findings"`
	// Stale is the first way in which the experiment's own files are not what the lock records.
	Stale string `json:"stale,omitempty"`
	// First is where recomputed results first left the lock.
	First *Drift `json:"first_mismatch,omitempty"`
	// Untrusted are the stages whose commands and tools were not run.
	Untrusted []*spec.Stage `json:"-"`
}

// OK reports whether all that was asked for was checked, and held.
func (v *Verification) OK() bool {
	return v.Stale == "" && v.First == nil && len(v.Untrusted) == 0 &&
		!slices.ContainsFunc(v.Findings, func(f Finding) bool { return f.Verdict == NotChecked || f.Verdict == Different })
}

// judge is one verification under way.
type judge struct {
	*survey
	*Verification
	options         VerifyOptions
	named, computes []bool // by stage

	outcomes   map[*Task]*TaskResult
	comparison *lockComparison
	// doubted has, for a group, a task above it that was asked for and not checked.
	doubted map[*group]string
	// unrecorded has, for a group, a task above it that the lock lacks.
	unrecorded map[*group]string
	// tabulated has the tables, as STAGE/OUTPUT, whose cells a finding has.
	tabulated map[string]bool
	withheld  map[string]bool
}

func (j *judge) judgeAll(ctx context.Context) {
	j.comparison, j.doubted, j.tabulated = j.compareLock(ctx), map[*group]string{}, map[string]bool{}
	j.withheld = j.WithheldResults()
	for _, t := range j.Tasks {
		if !j.needed[t.Stage.Index] {
			continue
		}
		whole, changes := j.judgeTask(t)
		if j.named[t.Stage.Index] {
			j.judgeFiles(ctx, t, whole, changes)
		}
	}
	j.judgeStrays()
}

// judgeTask returns the finding for a task's outputs in general, and those whose bytes are not the lock's.
func (j *judge) judgeTask(t *Task) (Finding, []ledger.Change) {
	whole := Finding{Name: t.ID, Task: t.ID, Verdict: NotChecked}
	old, now, result := j.lock[t.ID], j.settled[t.index], j.outcomes[t]
	doubt := j.doubt(t)
	switch stand, standsIn := j.standIns[t]; {
	case old == nil:
		whole.Reason = "the lock does not have its task"
	case j.options.Quick:
		whole.Verdict = Intact
	case standsIn:
		whole.Reason = stand.reason
	case result.Outcome == Failed:
		whole.Reason = "its task failed"
	case now == nil:
		whole.Reason = "a task that it needs did not run"
	default:
		if whole.Verdict = Reproduced; doubt != "" {
			whole.Verdict, whole.Reason = NotChecked, "it follows from the recorded results of "+doubt+", but those were not checked"
		}
		changes := ledger.FileChanges(ledger.Output, old.Outputs, now.Outputs)
		unexcused := slices.DeleteFunc(slices.Clone(changes), func(c ledger.Change) bool { return j.comparison.output(t, c) != unlike })
		if len(unexcused) > 0 && j.First == nil {
			j.First = &Drift{Task: t.ID, Outputs: unexcused, Cause: j.cause(t)}
		}
		return whole, changes
	}
	return whole, nil
}

// doubt returns the unchecked task above t, if any, and passes it on, or t itself.
func (j *judge) doubt(t *Task) (above string) {
	for _, g := range t.needs {
		if above == "" {
			above = j.doubted[g]
		}
	}
	below := above
	if _, standsIn := j.standIns[t]; standsIn && j.named[t.Stage.Index] {
		below = t.Stage.Name
	}
	for _, g := range t.feeds {
		if below != "" {
			j.doubted[g] = below
		}
	}
	return above
}

// cause guesses why a task's outputs are not the lock's.
func (j *judge) cause(t *Task) string {
	now := j.settled[t.index]
	old := j.locked(t, now)
	if own := ownChanges(old, now); len(own) > 0 {
		return "since the lock was written, " + describe(own)
	}
	if j.comparison.readsRecompressed(old, now) {
		return "it reads a figure that is the lock's, but compressed differently"
	}
	if slices.Contains(j.comparison.changed, now) {
		return "the lock has it with other inputs than the stages above it wrote"
	}
	return j.driftCause(old, now)
}
