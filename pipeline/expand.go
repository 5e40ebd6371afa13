package pipeline

import (
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/pipeline/internal/drift"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/plan"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// Pending is a stage whose tasks are not known yet.
type Pending struct {
	Stage string `json:"stage"`
	// After is the stage whose outputs give values to an axis of it, or of a stage above it.
	After string `json:"known_after"`
}

// Recorded returns each task as it last ran, and the experiment's tasks as far as those tell them.
// It reads none of the user's files.
func (e *Experiment) Recorded(ctx context.Context) (Ledger, *plan.Expansion, error) {
	lock, err := e.ReadLock()
	folder, x := e.ReadResults(), e.declared.Clone()
	all := ledger.Recorded(folder.Manifest, lock, func(string) bool { return true })
	outputs := outputsIn(ctx, drift.Files{Store: e.Store, Stamps: stamps.New(), Own: folder, Written: folder}, func(t *Task) *Entry { return all[t.ID] })
	for tried := map[*plan.Axis]bool{}; ; {
		awaited := slices.DeleteFunc(x.Awaited(), func(a *plan.Axis) bool { return tried[a] })
		if len(awaited) == 0 {
			return ledger.Recorded(folder.Manifest, lock, e.isTaskOf(x, nil)), x, err
		}
		for _, axis := range awaited {
			writers := x.Tasks[axis.Writer]
			if tried[axis] = true; len(writers) == 0 || slices.ContainsFunc(writers, func(t *Task) bool { return all[t.ID] != nil }) {
				_, _ = x.Learn(axis, outputs) // a run says what is wrong with them
			}
		}
	}
}

func outputsIn(ctx context.Context, files drift.Files, of func(*Task) *Entry) plan.Outputs {
	return plan.Outputs{Of: of, Read: func(entry *Entry, output string) ([]byte, error) {
		file, err := files.Open(ctx, entry, output)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return io.ReadAll(file)
	}}
}

// isTaskOf returns the test for whether the experiment has a task of some ID, or may turn out to.
func (e *Experiment) isTaskOf(x *plan.Expansion, dropped func(*Task) bool) func(id string) bool {
	ids := sync.OnceValue(func() map[string]bool {
		ids := map[string]bool{}
		for _, s := range e.Stages {
			tasks, known := x.Tasks[s]
			ids[s.Name+"/*"] = !known
			for _, t := range tasks {
				ids[t.ID] = dropped == nil || !dropped(t)
			}
		}
		return ids
	})
	return func(id string) bool {
		stage, _, _ := strings.Cut(id, "/")
		return ids()[id] || ids()[stage+"/*"]
	}
}

func (r *resolver) isDropped(t *Task) bool {
	return t.Stage.MayDrop && r.byTask[t] != nil && r.byTask[t].dropped
}

func (r *resolver) isTask() func(id string) bool { return r.isTaskOf(r.Expansion, r.isDropped) }

// orphans lists the tasks of a ledger that the experiment does not have.
func (r *resolver) orphans(l Ledger) []string {
	present := 0
	for _, tasks := range r.Tasks {
		for _, t := range tasks {
			if l[t.ID] != nil && !r.isDropped(t) {
				present++
			}
		}
	}
	if present == len(l) {
		return nil
	}
	return slices.DeleteFunc(slices.SortedFunc(maps.Keys(l), filename.Compare), r.isTask())
}

// learn admits the stages that have become known, since all the tasks that give values to an
// axis have settled. A fault in those values leaves the stages unknown.
func (r *resolver) learn(ctx context.Context) {
	outputs := outputsIn(ctx, r.files(), func(t *Task) *Entry {
		if r.byTask[t].dropped {
			return nil
		}
		return r.byTask[t].entry()
	})
	for r.someStageSettled {
		r.someStageSettled = false
		for _, axis := range r.Awaited() {
			if left, isAdmitted := r.unsettled[axis.Writer]; !isAdmitted || left > 0 || !r.isAwaited(axis) || r.tried[axis] {
				continue
			}
			r.tried[axis] = true
			stages, err := r.Learn(axis, outputs)
			// A miss is no fault in the values: a bundle may withhold them.
			if !errors.Is(err, artifacts.ErrMiss) && ctx.Err() == nil {
				r.fault = cmp.Or(r.fault, err)
			}
			for _, s := range stages {
				r.admit(s)
			}
		}
	}
}

// isAwaited reports whether a stage that is needed has an axis under each.
func (r *resolver) isAwaited(axis *plan.Axis) bool {
	return slices.ContainsFunc(r.neededStages(), func(s *Stage) bool { return slices.Contains(s.Each, axis) })
}

func (r *resolver) pending() (pending []Pending) {
	for _, s := range r.neededStages() {
		if after := r.KnownAfter(s); after != nil {
			pending = append(pending, Pending{s.Name, after.Name})
		} else if _, known := r.Tasks[s]; !known { // its axis has values, but they have a fault
			pending = append(pending, Pending{s.Name, s.Name})
		}
	}
	return pending
}

// errDropped says that a task reads only an optional output that was left out.
var errDropped = errors.New("it drops out")

// drops reports whether, of some stage, a task gets none of what it reads. A gather of all
// of that stage's tasks still runs.
func (n *node) drops() bool {
	return slices.ContainsFunc(n.reads, func(l *link) bool {
		gathersAll := len(l.Input.Gathers) > 0 && len(l.Input.Gathers)+len(l.Input.Selects) == len(l.Input.Stage.Axes)
		return len(l.absent) > 0 && !gathersAll && !slices.ContainsFunc(n.reads, func(other *link) bool {
			return other.Input.Stage == l.Input.Stage && len(other.set.Files) > 0
		})
	})
}

// absent names the tasks that a keyed task would gather, and that gave it nothing.
func (n *node) absent() (ids []string) {
	for _, l := range n.reads {
		if len(l.Input.Gathers) > 0 {
			ids = append(ids, l.absent...)
		}
	}
	slices.SortFunc(ids, filename.Compare)
	return slices.Compact(ids)
}
