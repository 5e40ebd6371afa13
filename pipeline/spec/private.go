package spec

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/yamlfile"
)

// Private is what the key private names, besides stages.
type Private struct {
	// Entries are as the user wrote them, stages included.
	Entries []string
	// Roots are where the entries lead, and Files what is there on the disk.
	Roots []Root
	Files []string
}

// Lists reports whether an entry is the name of a stage.
func (p Private) Lists(stage string) bool {
	return slices.Contains(p.Entries, stage) || slices.Contains(p.Entries, stage+"/")
}

// readPrivate finds what private names. An entry that names nothing is an error,
// since a misspelling would be a leak.
func (e *Experiment) readPrivate(declared []yamlfile.At[string]) error {
	for _, entry := range declared {
		first, rest, _ := strings.Cut(entry.Value, "/")
		s := e.byName[first]
		if s != nil && rest != "" {
			return entry.Errorf("only a whole stage can be private, not %s", entry.Value).
				Hintf("write %s, or ./%s for files of your own", first, entry.Value)
		}
		// A name of both a stage and a folder could mean either, so it hides both.
		err := e.addPrivate(entry.Value)
		switch {
		case s != nil:
			s.Private = true
		case err != nil && (e.Bundled == nil || !slices.Contains(e.Bundled.Private, entry.Value)):
			return at(entry.Place, err)
		}
	}
	return nil
}

func (e *Experiment) addPrivate(entry string) error {
	p, pattern := &e.Private, path.Clean(filepath.ToSlash(entry))
	p.Entries = append(p.Entries, entry)
	if root, err := e.root(entry, pattern); err == nil { // if not, find says why
		p.Roots = append(p.Roots, root)
	}
	sources, err := e.find(entry, "")
	if dir, last := path.Split(pattern); strings.HasPrefix(last, "*") {
		hidden, _ := e.find(dir+"."+last, "") // there are mostly none
		sources = append(sources, hidden...)
	}
	for _, source := range sources {
		p.Files = append(p.Files, source.Origin)
	}
	return err
}

// SalvagePrivate finds what it can of private in an experiment file that Parse
// refuses, as it does where the data are absent. It fails if even that key cannot be read.
func SalvagePrivate(folder Folder, text []byte) (*Experiment, error) {
	root, err := yamlfile.Parse(folder.Show(FileName), text)
	if err != nil {
		return nil, err
	}
	e := &Experiment{Outside: map[string]Root{}, folder: folder}
	if e.Bundled, err = folder.ReadBundled(); err != nil {
		return nil, err
	}
	var entries []string
	if _, node := section(root, "private"); node != nil {
		if err := yamlfile.Decode(node, &entries); err != nil {
			return nil, err
		}
	}
	for _, entry := range entries {
		_ = e.addPrivate(entry) // its root is kept, even if nothing is there
	}
	return e, nil
}

// Listings returns, by its place on the disk, the inputs and axes that bring in each file.
func (e *Experiment) Listings() map[string][]Root {
	by := map[string][]Root{}
	for memo, sources := range e.listing {
		input := inputOf(memo)
		root, leaves := e.Outside[input]
		if !leaves {
			root = Root{e.folder.Dir, path.Clean(filepath.ToSlash(input))}
		}
		for _, source := range sources {
			by[source.Origin] = append(by[source.Origin], root)
		}
	}
	return by
}
