package readset

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/packages"
	"github.com/wug/wug/internal/parallel"
)

// Checker tells whether sets still hold. It is safe for concurrent use, and asks the disk
// about each set once.
type Checker struct {
	Disk
	owners    packages.Finder
	loaded    sync.Map // from a digest to its *Set
	fromNodes sync.Map // from a *Set to what AcceptFromNode made of it
	mu        sync.Mutex
	verdicts  map[checked]*verdict
}

// checked is a set, with the paths that a task's key names if the set depends on those.
type checked struct {
	digest artifacts.Digest
	named  string
}

type verdict struct {
	changes []Change
	// byVersion says that some files differ, but belong to the same versions of packages
	// that came from an index, on another machine or in another place.
	byVersion bool
	// edited says that a package's file differs in its own place, with no new version.
	edited bool
	// here is the set as this machine and folder have it.
	here *Set
	// installed says that it has only installed software, which tasks do not write.
	installed bool
}

// Load returns the sets that a record names.
func (c *Checker) Load(ctx context.Context, store *artifacts.Store, digests []artifacts.Digest) (sets Sets, err error) {
	for _, d := range digests {
		s, ok := c.loaded.Load(d)
		if !ok {
			var text bytes.Buffer
			if err := store.Get(ctx, d, &text); err != nil {
				return nil, err
			}
			if s, err = Parse(text.Bytes()); err != nil {
				return nil, err
			}
			c.loaded.Store(d, s)
		}
		sets = append(sets, s.(*Set))
	}
	return sets, nil
}

// Choose returns the index of the first candidate that holds, or -1, and its sets as they
// are here. Equal contents come before equal versions, which count for nothing once a
// package is known to have been edited here.
func (c *Checker) Choose(ctx context.Context, place Place, candidates ...Sets) (chosen int, here Sets) {
	chosen, edited := -1, false
	for i, sets := range candidates {
		holds, byVersion, local := true, false, make(Sets, len(sets))
		for j, s := range sets {
			v := c.check(ctx, place, s)
			holds, byVersion, edited, local[j] = holds && len(v.changes) == 0, byVersion || v.byVersion, edited || v.edited, v.here
		}
		if holds && !byVersion {
			return i, local
		}
		if holds && chosen < 0 {
			chosen, here = i, local
		}
	}
	if edited {
		return -1, nil
	}
	return chosen, here
}

// Changes lists what is no longer as a task read it.
func (c *Checker) Changes(ctx context.Context, place Place, sets Sets) (changes []Change) {
	for _, s := range sets {
		changes = append(changes, c.check(ctx, place, s).changes...)
	}
	return tidy(changes)
}

// Forget has the checker look again at all but packages, since a command may have written anywhere.
func (c *Checker) Forget() {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.verdicts, func(_ checked, v *verdict) bool { return !v.installed })
}

func (c *Checker) check(ctx context.Context, place Place, s *Set) *verdict {
	key := checked{digest: s.digest}
	if s.IsNamed() {
		key.named = strings.Join(place.NamedPaths(), "\x00")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.verdicts[key] == nil {
		if c.verdicts == nil {
			c.verdicts = map[checked]*verdict{}
		}
		c.verdicts[key] = c.judge(s, c.reread(ctx, place, s))
	}
	return c.verdicts[key]
}

// reading is an item as it was, and as it is now.
type reading struct{ was, now Item }

// reread asks each of a set's questions again, at the places where its anchors are now.
func (c *Checker) reread(ctx context.Context, place Place, s *Set) (readings []reading) {
	dirs := map[Anchor]string{}
	for was := range (Sets{s}).Items {
		if _, known := dirs[was.Anchor]; !known {
			dirs[was.Anchor] = place.Find(was.Anchor)
		}
		now := was
		if now.Dir = dirs[was.Anchor]; was.From == OnPath && LookPath(was.Path) != "" {
			now.Dir = filepath.Dir(LookPath(was.Path))
		}
		readings = append(readings, reading{was, now})
		// A fork may go on reading the original's file, as through an editable install.
		if was.From == Experiment && was.Dir != now.Dir && was.Is != Missing && s.Machine == ThisMachine() {
			if _, err := os.Stat(was.OnDisk()); err == nil {
				original := was
				original.Anchor, original.Path = Absolute(was.OnDisk())
				readings = append(readings, reading{original, original})
			}
		}
	}
	_ = parallel.For(context.WithoutCancel(ctx), len(readings), func(i int) error {
		now := &readings[i].now
		onDisk := now.OnDisk()
		if now.From == OnPath && onDisk != "" {
			onDisk = LookPath(onDisk) // on Windows it has an extension
		}
		now.Answer = c.Ask(ctx, now.Question, onDisk, s.Modules)
		return nil
	})
	return readings
}

func (c *Checker) judge(s *Set, readings []reading) *verdict {
	v := &verdict{here: s, installed: !slices.ContainsFunc(readings, func(r reading) bool { return !IsInstalled(r.now.OnDisk()) })}
	foreign := s.Machine != ThisMachine()
	moved := foreign || slices.ContainsFunc(readings, func(r reading) bool { return r.was.Dir != r.now.Dir })
	if !moved && !slices.ContainsFunc(readings, reading.differs) {
		return v
	}
	successors := c.successors(readings)
	for _, r := range readings {
		was, now := r.was.Package, successors[r.was.Package]
		switch {
		case !r.differs():
		case was.Name == "":
			v.changes = append(v.changes, fileChange(r.was, r.now, c.Dir))
		case was.Indexed && now == was && (foreign || r.was.Dir != r.now.Dir):
			v.byVersion = true
		default:
			v.changes = append(v.changes, packageChange(was, now))
			v.edited = v.edited || now.Version == was.Version && now.Build == was.Build && !foreign && r.was.Dir == r.now.Dir
		}
	}
	if v.changes = tidy(v.changes); len(v.changes) == 0 {
		v.here = rewrite(s, readings, successors)
	}
	return v
}

func (r reading) differs() bool { return r.was.Answer != r.now.Answer || r.was.Is == Unknown }

// successors returns, for each package with a file that differs, what now owns its files under that name.
func (c *Checker) successors(readings []reading) map[packages.Package]packages.Package {
	successors := map[packages.Package]packages.Package{}
	for _, r := range readings {
		if r.differs() && r.was.Package.Name != "" {
			successors[r.was.Package] = packages.Package{}
		}
	}
	var paths []string
	var before []packages.Package
	for _, r := range readings {
		if _, differs := successors[r.was.Package]; differs && r.now.Is != Missing {
			paths, before = append(paths, r.now.OnDisk()), append(before, r.was.Package)
		}
	}
	for i, owner := range c.owners.Owners(paths) {
		if owner.Name == before[i].Name {
			successors[before[i]] = owner
		}
	}
	return successors
}

// rewrite returns the set of what the readings are now.
func rewrite(s *Set, readings []reading, successors map[packages.Package]packages.Package) *Set {
	items := make([]Item, len(readings))
	for i, r := range readings {
		if items[i] = r.now; successors[r.was.Package].Name != "" {
			items[i].Package = successors[r.was.Package]
		}
	}
	return New(About{ThisMachine(), s.Partial, s.Modules}, items)
}

// Accept returns the sets with today's answers to the questions that match: as if the
// task had read what is here now.
func (c *Checker) Accept(ctx context.Context, place Place, sets Sets, match func(Item) bool) (accepted Sets) {
	for _, s := range sets {
		readings := c.reread(ctx, place, s)
		for i, r := range readings {
			if !match(r.was) {
				readings[i].now = r.was
			}
		}
		readings = slices.DeleteFunc(readings, func(r reading) bool { return r.now.Dir == "" && r.now.From == Elsewhere })
		accepted = append(accepted, rewrite(s, readings, c.successors(readings)))
	}
	return accepted
}

// AcceptFromNode returns the sets of a task that has just run on another machine, which shares
// all with this one but its system's folders. For those, this machine's own files stand in.
func (c *Checker) AcceptFromNode(ctx context.Context, place Place, sets Sets) (accepted Sets) {
	for _, s := range sets {
		here, known := c.fromNodes.Load(s)
		if !known {
			if here = s; s.Machine != ThisMachine() {
				here = c.Accept(ctx, place, Sets{s}, func(i Item) bool { return IsSystem(i.OnDisk()) })[0]
			}
			c.fromNodes.Store(s, here)
		}
		accepted = append(accepted, here.(*Set))
	}
	return accepted
}
