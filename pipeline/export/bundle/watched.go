package bundle

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/internal/readset"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// gatherWatched returns the files of the experiment that its commands read by some other way
// than as inputs, such as a helper on PATH.
func (b *Bundle) gatherWatched(ctx context.Context) (public []Member) {
	e, read := b.experiment, map[string]readset.Item{}
	for item := range ledger.Reads(b.tasks.Sorted()).Items {
		if !item.IsOwn() {
			continue
		}
		for _, name := range b.namesOf(item) {
			read[name] = item
		}
	}
	for _, name := range slices.Sorted(maps.Keys(read)) {
		if _, isInput := b.sources[name]; isInput || isWugs(name) {
			continue
		}
		// A fork's copy may have been edited, and what a link leads to may not be the experiment's.
		content, err := stamps.New().Examine(ctx, e.Path(name))
		_, isInside := realpath.Below(realpath.Of(e.Dir), realpath.Of(e.Path(name)))
		own := read[name]
		own.Dir, own.Path = e.Dir, name
		switch {
		case err != nil || content.Digest != own.Digest || !isInside:
		case privacy.IsHidden(name):
			b.warnf("%s is hidden, so it stays out, though a command read it; name it under inputs to share it", name)
		case b.rule.Read(own) || b.rule.Read(read[name]):
		default:
			file := artifacts.File{Path: name, Content: content}
			b.watched, public = append(b.watched, file), append(public, Member{File: file, origin: e.Path(name)})
		}
	}
	return public
}

// namesOf returns the paths below the experiment's folder at which a file that was read may be.
func (b *Bundle) namesOf(item readset.Item) (names []string) {
	onDisk := item.OnDisk()
	if onDisk == "" && b.experiment.Bundled != nil {
		for _, f := range b.experiment.Bundled.Watched {
			if f.Digest == item.Digest {
				names = append(names, f.Path)
			}
		}
		return names
	}
	if name, ok := realpath.Below(b.experiment.Dir, onDisk); ok {
		return []string{name}
	}
	// A fork may still read its original's file, of which it has a copy.
	for dir := filepath.Dir(onDisk); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if layout.IsExperiment(dir) {
			name, _ := realpath.Below(dir, onDisk)
			return []string{name}
		}
	}
	return nil
}

// isWugs reports whether a bundle has its own use for a path.
func isWugs(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return slices.Contains([]string{layout.FileName, layout.LockName, layout.ResultsName, layout.BundledDir, layout.CrateName}, first)
}
