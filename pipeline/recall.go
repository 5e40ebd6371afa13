package pipeline

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/artifacts/remote"
	"github.com/wug/wug/pipeline/internal/readset"
)

// result is what a key has given, and what its task read to give it.
type result struct {
	*artifacts.Record
	reads readset.Sets
	kept  bool
}

// sight is how well a result was watched. No result of 0.1.0 was watched at all.
type sight int

const (
	unwatched sight = iota
	partlyWatched
	whollyWatched
)

func (found result) sight() sight {
	switch {
	case found.reads == nil:
		return unwatched
	case found.reads.Partial():
		return partlyWatched
	}
	return whollyWatched
}

func (found result) giveTo(entry *Entry) {
	entry.Outputs, entry.Took, entry.Reads, entry.Kept = found.Outputs, found.Took, found.reads, found.kept
}

// recall gives a keyed task the outputs that are known for it: the lock's if it is skipped, and
// else the first whose reads still hold of those in place, the lock's if the key has given them
// and the store has them, the manifest's, and the store's. The state is Restorable for any that
// are not in place, whether or not the store still has their bytes.
func (r *resolver) recall(ctx context.Context, n *node, store *artifacts.Store, read func(artifacts.Key) (*artifacts.Record, error)) State {
	if r.takeFromLock(ctx, n) {
		return Current
	}
	entry, last := n.entry(), r.written.Manifest[n.ID]
	var results []result
	if last != nil && last.Key == entry.Key {
		results = []result{{&artifacts.Record{Outputs: last.Outputs, Took: last.Took}, last.Reads, last.Kept}}
		// Nearly every task ends here, without a look at the store.
		if isUnwatched := last.Run != "" && last.Reads == nil; n.intact && !isUnwatched && r.isAsLeft(ctx, last) {
			results[0].giveTo(entry)
			return Current
		}
	}
	inPlace := n.intact && results != nil
	records, _ := artifacts.AllRecords(entry.Key, read) // none, if they cannot be read
	results = append(results, r.load(ctx, store, records, false)...)
	if r.hasKept() {
		kept, _ := artifacts.AllRecords(r.keptKey(entry.Key), read)
		results = append(results, r.load(ctx, store, kept, true)...)
	}
	if locked := r.lock[n.ID]; locked != nil && store.HasAll(locked.Outputs) {
		rank := func(found result) int {
			if slices.Equal(found.Outputs, locked.Outputs) {
				return 0
			}
			return 1
		}
		rest := results
		if inPlace {
			rest = results[1:]
		}
		slices.SortStableFunc(rest, func(a, b result) int { return rank(a) - rank(b) })
	}
	found, ok := r.choose(ctx, n, results)
	if !ok {
		return Stale
	}
	if found.giveTo(entry); inPlace && slices.Equal(found.Outputs, last.Outputs) {
		return Current
	}
	return Restorable
}

// isAsLeft reports whether all that a task read is unchanged, and in the same place. What a
// bundle's authors read is taken on trust until it is run here.
func (r *resolver) isAsLeft(ctx context.Context, last *Entry) bool {
	if last.Reads == nil || r.trustsBundle {
		return true
	}
	i, here := r.checker.Choose(ctx, last.Place(r.Dir), last.Reads)
	return i == 0 && slices.EqualFunc(here, last.Reads, func(a, b *readset.Set) bool { return a.Digest() == b.Digest() })
}

// load passes over a record whose reads are lost.
func (r *resolver) load(ctx context.Context, store *artifacts.Store, records []*artifacts.Record, kept bool) (results []result) {
	for _, record := range records {
		if reads, err := r.checker.Load(ctx, store, record.Reads); err == nil {
			results = append(results, result{record, reads, kept})
		}
	}
	return results
}

// choose returns the first result whose reads hold, with those as they are here. Only the
// key's best watched results count: the others would hold through a change that these show.
func (r *resolver) choose(ctx context.Context, n *node, results []result) (result, bool) {
	best := unwatched
	// Within another wug's task, that wug must see a command run, or see its reads checked.
	if n.entry().Run != "" && strings.Contains(filepath.ToSlash(r.Dir), "/"+artifacts.FolderName+"/") {
		best = whollyWatched
	}
	for _, found := range results {
		best = max(best, found.sight())
	}
	results = slices.DeleteFunc(results, func(found result) bool { return found.sight() < best })
	candidates := make([]readset.Sets, len(results))
	for i, found := range results {
		candidates[i] = found.reads
	}
	i, here := r.checker.Choose(ctx, n.entry().Place(r.Dir), candidates...)
	if i < 0 {
		n.rejected = results
		return result{}, false
	}
	if len(here) > 0 {
		results[i].reads = here
	}
	return results[i], true
}

// chooser picks among a remote's records for a task, and gives the task what it picks.
func (r *resolver) chooser(ctx context.Context, n *node, store *artifacts.Store) remote.Choose {
	return func(records []*artifacts.Record) *artifacts.Record {
		// The results that failed here are weighed too, since they may show an edited package.
		found, ok := r.choose(ctx, n, append(r.load(ctx, store, records, false), n.rejected...))
		if !ok {
			return nil
		}
		found.giveTo(n.entry())
		return found.Record
	}
}

// lookUp is recall for what changes nothing, and so must see for itself that the store has the bytes.
func (r *resolver) lookUp(ctx context.Context, n *node) State {
	state := r.recall(ctx, n, r.Store, r.Store.Record)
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
		if last := r.results.Manifest[n.ID]; last != nil {
			n.entry().Reads, n.entry().Kept = last.Reads, last.Kept
		}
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
