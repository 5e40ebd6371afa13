package pipeline

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/figurefile"
	"github.com/wug/wug/internal/nearly"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
)

// Drift is a task that did what the lock says, and wrote something else.
type Drift struct {
	Task    string          `json:"task"`
	Outputs []ledger.Change `json:"outputs"`
	// Cause is the likeliest.
	Cause string `json:"cause"`
}

// likeness is how an output stands to the lock's, when their bytes differ.
type likeness int

const (
	unlike likeness = iota
	// alike is within what the stage's compare allows.
	alike
	// recompressed is the same figure once it is decoded, which needs no compare.
	recompressed
	// unknown has a tolerance, but the lock's bytes are nowhere to be had.
	unknown
)

// lockComparison is how the settled tasks stand to the lock.
type lockComparison struct {
	// differing are all the entries that the lock does not have to the letter, and
	// changed those among them that ask for other work.
	differing, changed []*ledger.Entry
	drift              []Drift
	// excused has the results, by name, that only their compare keeps from being drift.
	excused map[string]likeness
	// swaps are the pairs of digests, old and new, that differ without being drift.
	swaps map[[2]string]likeness
}

func (s *survey) compareLock(ctx context.Context) *lockComparison {
	c := &lockComparison{excused: map[string]likeness{}, swaps: map[[2]string]likeness{}}
	for _, t := range s.Tasks {
		now := s.settled[t.index]
		if now == nil {
			continue
		}
		old := s.locked(t, now)
		exact := old != nil && old.SameWork(now)
		if exact && slices.Equal(old.Outputs, now.Outputs) {
			continue
		}
		c.differing = append(c.differing, now)
		if !exact && (old == nil || !c.onlySwapsDiffer(old, now)) {
			c.changed = append(c.changed, now)
			continue
		}
		switch outputs := s.unexcused(ctx, c, t, old); {
		case len(outputs) == 0:
		case c.readsRecompressed(old, now): // it was given other bytes, so it may write others
			c.changed = append(c.changed, now)
		default:
			c.drift = append(c.drift, Drift{t.ID, outputs, s.driftCause(old, now)})
		}
	}
	return c
}

// swap returns how the two sides of a changed input or output stand to each other.
func (c *lockComparison) swap(change ledger.Change) likeness {
	return c.swaps[[2]string{change.Old, change.New}]
}

// output returns how a task's changed output stands to the lock's.
func (c *lockComparison) output(t *Task, change ledger.Change) likeness {
	if c.swap(change) == recompressed {
		return recompressed
	}
	return c.excused[t.ID+"/"+change.Name]
}

// readsRecompressed reports whether a task reads a figure that is the lock's but for its compression.
func (c *lockComparison) readsRecompressed(old, now *ledger.Entry) bool {
	return slices.ContainsFunc(ledger.InputChanges(ledger.Upstream, old, now), func(change ledger.Change) bool {
		return c.swap(change) == recompressed
	})
}

// onlySwapsDiffer reports whether a task is the lock's, but for inputs that differ without being drift.
func (c *lockComparison) onlySwapsDiffer(old, now *ledger.Entry) bool {
	return len(c.swaps) > 0 && len(ownChanges(old, now)) == 0 &&
		!slices.ContainsFunc(ledger.InputChanges(ledger.Upstream, old, now), func(change ledger.Change) bool {
			return c.swap(change) == unlike
		})
}

// unexcused returns the outputs that differ by more than the stage allows, and notes the others.
func (s *survey) unexcused(ctx context.Context, c *lockComparison, t *Task, old *ledger.Entry) []ledger.Change {
	changes := ledger.FileChanges(ledger.Output, old.Outputs, s.settled[t.index].Outputs)
	return slices.DeleteFunc(changes, func(change ledger.Change) bool {
		like := s.liken(ctx, t.Stage, old, s.settled[t.index], change)
		if like == unlike {
			return false
		}
		c.swaps[[2]string{change.Old, change.New}] = like
		if like != recompressed {
			c.excused[t.ID+"/"+change.Name] = like
		}
		return true
	})
}

func (s *survey) liken(ctx context.Context, stage *spec.Stage, old, now *ledger.Entry, change ledger.Change) likeness {
	leeway := stage.Leeway(change.Name)
	switch {
	case change.Old == "" || change.New == "":
		return unlike
	case leeway != nil && leeway.Exists:
		return alike
	case change.Old != change.New && s.sameFigure(ctx, old, now, change.Name): // else only its mode changed
		return recompressed
	case leeway == nil:
		return unlike
	}
	switch same, err := s.sameBy(ctx, old, now, change.Name, func(before, after io.Reader) (bool, error) {
		return nearly.Equal(before, after, leeway.Relative, leeway.Absolute)
	}); {
	case err != nil:
		return unknown
	case same:
		return alike
	}
	return unlike
}

// sameFigure reports whether an output differs only in its compression. Without
// the old bytes it says no, or else a changed figure would pass.
func (s *survey) sameFigure(ctx context.Context, old, now *ledger.Entry, output string) bool {
	if !figurefile.Decodable(output) {
		return false
	}
	same, err := s.sameBy(ctx, old, now, output, func(before, after io.Reader) (bool, error) {
		return figurefile.Same(output, before, after), nil
	})
	return same && err == nil
}

// sameBy opens two versions of an output, and compares them with equal.
func (s *survey) sameBy(ctx context.Context, old, now *ledger.Entry, output string, equal func(before, after io.Reader) (bool, error)) (bool, error) {
	before, err := s.openResult(ctx, old, output)
	if err != nil {
		return false, err
	}
	defer before.Close()
	after, err := s.openResult(ctx, now, output)
	if err != nil {
		return false, err
	}
	defer after.Close()
	return equal(before, after)
}

// openResult opens an entry's output wherever its very bytes are: in a results folder, or in the store.
func (s *survey) openResult(ctx context.Context, entry *ledger.Entry, output string) (io.ReadCloser, error) {
	want, ok := ledger.Lookup(entry.Outputs, output)
	if !ok {
		return nil, artifacts.ErrMiss
	}
	for _, path := range []string{s.results.Path(entry.ID, output), s.recorded.Path(entry.ID, output)} {
		if found, err := s.stamps.Examine(ctx, path); err == nil && found.Digest == want.Digest {
			return os.Open(path)
		}
	}
	// Checked first, since a reader that stops early would never learn of damage.
	if err := s.store.Get(ctx, want.Digest, io.Discard); err != nil {
		return nil, err
	}
	return s.store.Open(ctx, want.Digest), nil
}

// driftCause guesses why a task wrote other outputs than the lock's.
func (s *survey) driftCause(locked, now *ledger.Entry) string {
	if !locked.SameInputs(now) {
		return "its inputs differ from the lock's, as their compare allows; give " + now.Stage + " a compare too"
	}
	if before := s.recorded.Manifest[now.ID]; before != nil && slices.Equal(before.Outputs, locked.Outputs) {
		if changes := ledger.MachineChanges(before.Recipe, now.Recipe); len(changes) > 0 {
			return describe(changes) + s.otherVersion(now)
		}
		if before.Key == now.Key && now.Uses != "" {
			return "the recorded result was edited, or " + now.Uses + " is not deterministic: its code and inputs are the same"
		}
		if before.Key == now.Key {
			return "the program is not deterministic, or uses something that is not among its inputs and tools"
		}
	}
	if now.Uses != "" {
		return "the lock was made by another version of wug, in which " + now.Uses + " differs, or it was edited"
	}
	return "the lock was made with other versions of the installed programs, or the program is not deterministic"
}

// otherVersion says which wug made a bundle, where that bears on a task.
func (s *survey) otherVersion(now *ledger.Entry) string {
	if b := s.Spec.Bundled; b != nil && now.Uses != "" {
		return ": the bundle was made by another version, wug " + b.Wug + " with " + b.Go
	}
	return ""
}

func describe(changes []ledger.Change) string {
	const most = 5
	texts := make([]string, min(len(changes), most))
	for i := range texts {
		texts[i] = changes[i].String()
	}
	if len(changes) > most {
		texts = append(texts, "and more")
	}
	return strings.Join(texts, ", ")
}
