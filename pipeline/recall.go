package pipeline

import (
	"context"

	"github.com/wug/wug/artifacts"
)

// records is a store, or a session on one, which also sets damaged records aside.
type records interface {
	Record(artifacts.Key) (*artifacts.Record, error)
	RecordWith(artifacts.Key, []artifacts.File) (*artifacts.Record, error)
	HasAll([]artifacts.File) bool
}

// recall gives a keyed task the outputs that are known for it: the lock's if it is skipped,
// else those in place, else the lock's if the key has given them and the store has them,
// else the manifest's, else the latest record's. The state is Restorable for any that are
// not in place, whether or not the store still has their bytes.
func (r *resolver) recall(ctx context.Context, n *node, from records) State {
	if r.takeFromLock(ctx, n) {
		return Current
	}
	entry, last := n.entry(), r.written.Manifest[n.ID]
	isLast := last != nil && last.Key == entry.Key
	if isLast && n.intact {
		entry.Outputs, entry.Took = last.Outputs, last.Took
		return Current
	}
	if locked := r.lock[n.ID]; locked != nil {
		if found, err := from.RecordWith(entry.Key, locked.Outputs); err == nil && from.HasAll(found.Outputs) {
			entry.Outputs, entry.Took = found.Outputs, found.Took
			return Restorable
		}
	}
	if isLast {
		entry.Outputs, entry.Took = last.Outputs, last.Took
		return Restorable
	}
	found, err := from.Record(entry.Key)
	if err != nil {
		return Stale
	}
	entry.Outputs, entry.Took = found.Outputs, found.Took
	return Restorable
}

// lookUp is recall for what changes nothing, and so must see for itself that the store has the bytes.
func (r *resolver) lookUp(ctx context.Context, n *node) State {
	state := r.recall(ctx, n, r.Store)
	if state == Restorable && !r.Store.HasAll(n.entry().Outputs) {
		state, n.entry().Outputs = Stale, nil
	}
	return state
}

// takeFromLock reports whether a task is skipped, and if so gives it the lock's outputs.
func (r *resolver) takeFromLock(ctx context.Context, n *node) bool {
	if n.skipped = r.skip(n); n.skipped == "" {
		return false
	}
	if old := r.lock[n.ID]; old != nil {
		if n.entry().Outputs = old.Outputs; len(r.results.Faults(ctx, r.stamps, old)) == 0 {
			n.folder = r.results
		}
	}
	return true
}

// skipWithheld skips a task of a bundle that lacks a private input, as long as the task
// is what the lock says.
func (r *resolver) skipWithheld(n *node) string {
	if name := n.job.Withheld(); name != "" && r.isLocked(n) {
		return "it needs " + name + ", which is private"
	}
	return ""
}

// isLocked reports whether the lock has a keyed task's command, parameters and inputs.
func (r *resolver) isLocked(n *node) bool {
	old := r.locked(n)
	return old != nil && old.SameWork(n.entry())
}
