package privacy

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/readset"
)

// addHiddenReads withholds the hidden files of the experiment that its commands were seen to
// read, unless an input names them.
func (r *Rule) addHiddenReads(f *Facts) {
	var sets readset.Sets
	for _, l := range f.Tasks {
		sets = append(sets, ledger.Reads(slices.Collect(maps.Values(l)))...)
	}
	dir := realpath.Of(f.Dir)
	for item := range sets.Distinct().Items {
		if !item.IsOwn() || item.OnDisk() == "" {
			continue
		}
		// A link may give a hidden file a plain name.
		for _, onDisk := range []string{item.OnDisk(), realpath.Of(item.OnDisk())} {
			isNamed := func(in Input) bool { return in.OnDisk == item.OnDisk() && !in.isHidden() }
			if name := cmp.Or(below(f.Dir, onDisk), below(dir, onDisk)); IsHidden(name) && !slices.ContainsFunc(f.Inputs, isNamed) {
				r.addSecret(name, item.Content())
			}
		}
	}
}

// below is realpath.Below with no name for what is not below dir.
func below(dir, onDisk string) string {
	if name, ok := realpath.Below(dir, onDisk); ok {
		return name
	}
	return ""
}

// IsHidden reports whether a path below an experiment's folder has a hidden name in it.
func IsHidden(name string) bool { return name != "." && strings.Contains("/"+name, "/.") }

// Read reports whether something that a command was seen to read is withheld.
func (r *Rule) Read(item readset.Item) bool {
	if item.Package.Name != "" || item.Is == readset.Base {
		return false
	}
	if onDisk := item.OnDisk(); onDisk != "" {
		r.mu.Lock()
		defer r.mu.Unlock()
		if slices.ContainsFunc(r.declared, func(isDeclared func(string) bool) bool { return isDeclared(onDisk) }) {
			return true
		}
	}
	return item.Is == readset.File && item.How == readset.Contents && r.Bytes(item.Content()).Withheld()
}

// Export returns read sets as a page or a bundle may have them: without what is withheld,
// and alike wherever the experiment lies.
func (r *Rule) Export(sets readset.Sets) (exported readset.Sets) {
	for _, s := range sets {
		done, ok := r.exported.Load(s)
		if !ok {
			exporter := readset.Exporter{Withheld: r.Read}
			done = exporter.Export(readset.Sets{r.withoutPlace(s)})[0]
			r.exported.Store(s, done)
		}
		exported = append(exported, done.(*readset.Set))
	}
	return exported
}

// withoutPlace drops what a set has only because of where its experiment is or was: the
// folders above it, and in a fork the original's copy of each of its files.
func (r *Rule) withoutPlace(s *readset.Set) *readset.Set {
	items := slices.Collect(readset.Sets{s}.Items)
	own := map[readset.Read]bool{}
	for _, item := range items {
		if item.From == readset.Experiment {
			own[item.Read] = true
		}
	}
	isOriginal := func(read readset.Read) bool {
		for read.Path != "." {
			_, rest, _ := strings.Cut(read.Path, "/")
			if read.Path = path.Clean(rest); own[read] {
				return true
			}
		}
		return false
	}
	return readset.New(s.About, slices.DeleteFunc(items, func(item readset.Item) bool {
		if item.From == readset.Experiment || item.OnDisk() == "" {
			return false
		}
		isAbove := func(dir string) bool { _, ok := realpath.Below(item.OnDisk(), dir); return ok }
		return item.From == readset.Elsewhere && isOriginal(item.Read) ||
			item.Is == readset.Folder && item.How == readset.Presence && slices.ContainsFunc(r.dirs, isAbove)
	}))
}
