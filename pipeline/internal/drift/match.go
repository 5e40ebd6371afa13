package drift

import (
	"context"
	"io"
	"os"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/figurefile"
	"github.com/wug/wug/internal/nearly"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/results"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// Match is how an output stands to the lock's, when their bytes differ.
type Match int

// The matches.
const (
	Different Match = iota
	// WithinCompare is as near as the stage's compare asks.
	WithinCompare
	// Recompressed is the same figure once it is decoded, which needs no compare.
	Recompressed
	// Unknown has a tolerance, but the lock's bytes are nowhere to be had.
	Unknown
)

// Files are the places where the bytes of results may be.
type Files struct {
	Store  *artifacts.Store
	Stamps *stamps.Cache
	// Own is the experiment's results folder, and Written the one that the tasks wrote
	// to. They differ only in a verification.
	Own, Written *results.Folder
	// Bundled is nil unless the experiment came from a bundle.
	Bundled *layout.Bundled
}

// Match compares the two versions of one of a task's outputs.
func (f Files) Match(ctx context.Context, t Task, change ledger.Change) Match {
	compare := t.Stage.Compare(change.Name)
	switch {
	case change.Old == "" || change.New == "":
		return Different
	case compare != nil && compare.Exists:
		return WithinCompare
	}
	// Without the old bytes a figure is different, or else a changed one would pass.
	if change.Old != change.New && figurefile.Decodable(change.Name) {
		if same, _ := f.sameBy(ctx, t, change.Name, func(before, after io.Reader) (bool, error) {
			return figurefile.Same(change.Name, before, after), nil
		}); same {
			return Recompressed
		}
	}
	if compare == nil {
		return Different
	}
	switch same, err := f.sameBy(ctx, t, change.Name, func(before, after io.Reader) (bool, error) {
		return nearly.Equal(before, after, compare.Relative, compare.Absolute)
	}); {
	case err != nil:
		return Unknown
	case same:
		return WithinCompare
	}
	return Different
}

func (f Files) sameBy(ctx context.Context, t Task, output string, equal func(before, after io.Reader) (bool, error)) (bool, error) {
	before, err := f.Open(ctx, t.Locked, output)
	if err != nil {
		return false, err
	}
	defer before.Close()
	after, err := f.Open(ctx, t.Now, output)
	if err != nil {
		return false, err
	}
	defer after.Close()
	return equal(before, after)
}

// Open opens an entry's output wherever its very bytes are: in a results folder, or in the store.
func (f Files) Open(ctx context.Context, entry *ledger.Entry, output string) (io.ReadCloser, error) {
	want, ok := ledger.Lookup(entry.Outputs, output)
	if !ok {
		return nil, artifacts.ErrMiss
	}
	for _, path := range []string{f.Written.Path(entry.ID, output), f.Own.Path(entry.ID, output)} {
		if found, err := f.Stamps.Examine(ctx, path); err == nil && found.Digest == want.Digest {
			return os.Open(path)
		}
	}
	// Checked first, since a reader that stops early would never learn of damage.
	if err := f.Store.Get(ctx, want.Digest, io.Discard); err != nil {
		return nil, err
	}
	return f.Store.Open(ctx, want.Digest), nil
}
