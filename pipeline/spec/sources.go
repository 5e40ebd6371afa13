package spec

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/internal/safefile"
)

// Source is a file of the user's that a task reads.
type Source struct {
	// Path is where the task sees it.
	Path string
	// Origin is where it is on the disk.
	Origin string
	// Withheld is set for a private file that a bundle has the digest of, and no more.
	Withheld *artifacts.Content
	// Result is set for a result of another experiment.
	Result ForeignResult
}

// list returns the files that an input names, mounted under name if there is one.
func (e *Experiment) list(input, name string) ([]Source, error) {
	memo := name + "\x00" + input
	if sources, ok := e.listing[memo]; ok {
		return sources, nil
	}
	sources, err := e.find(input, name)
	if err == nil {
		e.listing[memo] = sources
	}
	return sources, err
}

func inputOf(memo string) string {
	_, input, _ := strings.Cut(memo, "\x00")
	return input
}

// WouldRead returns an input that covers a file at an absolute path, or "".
func (e *Experiment) WouldRead(onDisk string) string {
	for _, memo := range slices.Sorted(maps.Keys(e.listing)) {
		input := inputOf(memo)
		root, leaves := e.Outside[input]
		if !leaves {
			root = Root{e.folder.Dir, path.Clean(filepath.ToSlash(input))}
		}
		if name, err := filepath.Rel(realpath.Of(root.Dir), onDisk); err == nil && filepath.IsLocal(name) && glob.Covers(root.Pattern, filepath.ToSlash(name)) {
			return input
		}
	}
	return ""
}

func (e *Experiment) find(input, name string) ([]Source, error) {
	pattern := path.Clean(filepath.ToSlash(input))
	if first, rest, _ := strings.Cut(pattern, "/"); first == ResultsName {
		return nil, problem.Errorf("%s is among the results", input).Hintf("name the stage that writes it, as in inputs: [%s]", rest)
	}
	root, err := e.root(input, pattern)
	if err != nil {
		return nil, err
	}
	found, links, err := glob.ExpandLinks(root.Dir, root.Pattern, e.skips())
	if err != nil {
		return nil, err
	}
	if err := e.avoidResults(input, links); err != nil {
		return nil, err
	}
	withheld := e.withheld(root, found)
	if found = append(found, slices.Sorted(maps.Keys(withheld))...); len(found) == 0 {
		return nil, e.noSuchInput(input, root.Dir, root.Pattern)
	}
	sources, foreign := make([]Source, len(found)), e.newResultFinder(links)
	for i, file := range found {
		sources[i] = Source{Path: file, Origin: filepath.Join(root.Dir, filepath.FromSlash(file)), Withheld: withheld[file]}
		sources[i].Result = foreign.find(sources[i].Origin)
		if name != "" {
			sources[i].Path = path.Join(name, below(root.Pattern, file))
		}
	}
	return sources, nil
}

// avoidResults refuses a result that is reached by way of .. or a link: it would
// be read before its stage has brought it up to date.
func (e *Experiment) avoidResults(input string, links []string) error {
	results := realpath.Of(e.folder.Path(ResultsName))
	for _, link := range links {
		if rest, err := filepath.Rel(results, realpath.Of(link)); err == nil && filepath.IsLocal(rest) {
			return problem.Errorf("%s leads into the results", input).
				Hintf("name the stage that writes it, as in inputs: [%s]", strings.Split(filepath.ToSlash(rest), "/")[0])
		}
	}
	return nil
}

// outside splits a pattern that leaves the experiment's folder so that what it
// names appears under its base name.
func (e *Experiment) outside(pattern string) (root, rest string) {
	fixed := glob.Base(pattern)
	root = filepath.FromSlash(fixed)
	if !filepath.IsAbs(root) {
		root = e.folder.Path(fixed)
	}
	if fixed == pattern {
		return filepath.Dir(root), filepath.Base(root)
	}
	return root, strings.TrimPrefix(strings.TrimPrefix(pattern, fixed), "/")
}

// skips returns the test for what folders and globs pass over.
func (e *Experiment) skips() func(onDisk string) bool {
	results, rescued, lock := e.folder.Path(ResultsName), e.folder.Path(RescuedName), e.folder.Path(LockName)
	bundled, crate := e.folder.Path(BundledDir), e.folder.Path(CrateName)
	return func(onDisk string) bool {
		if e.Bundled != nil && (onDisk == bundled || onDisk == crate) {
			return true
		}
		return e.isLitter(filepath.Base(onDisk)) || onDisk == results || onDisk == rescued || onDisk == lock || onDisk == e.folder.Store ||
			strings.HasSuffix(onDisk, safefile.TempSuffix)
	}
}

// isLitter spares what a bundle's lock has among its inputs, as those of 0.1.0 may.
func (e *Experiment) isLitter(name string) bool {
	if !glob.IsLitter(name) {
		return false
	}
	if e.Bundled == nil || glob.IsCache(name) {
		return true
	}
	lock, _ := os.ReadFile(e.folder.Path(LockName)) // whoever needs the lock says why it cannot be read
	return !bytes.Contains(lock, []byte(name))
}

// IsClutter reports whether a file or folder is no output unless it is named.
func IsClutter(onDisk string) bool { return glob.IsCache(filepath.Base(onDisk)) }

func (e *Experiment) noSuchInput(input, root, pattern string) error {
	info, err := os.Stat(filepath.Join(root, filepath.FromSlash(pattern)))
	switch {
	case err == nil && info.IsDir():
		return problem.Errorf("the folder %s has no files", input).Hintf("put the stage's files there, or remove the input")
	case err == nil:
		return problem.Errorf("%s is not a regular file", input).Hintf("save what it yields as a file")
	case strings.HasPrefix(input, "~"), strings.Contains(input, "$"):
		return problem.Errorf("there is no file %s", input).Hintf("write the path out: ~ and $ are not expanded")
	case glob.Base(pattern) != pattern:
		return problem.Errorf("no file matches %s", input).Hintf("paths are relative to the folder of %s", FileName)
	}
	// Offer the stages, as STAGE/FILE if that is the form, and the file's neighbours.
	var near []string
	first, _, _ := strings.Cut(input, "/")
	for _, name := range e.stageNames() {
		near = append(near, name+input[len(first):])
	}
	neighbours, _ := os.ReadDir(filepath.Join(root, filepath.FromSlash(path.Dir(pattern)))) // none, if the folder is misspelt
	for _, n := range neighbours {
		if !strings.HasPrefix(n.Name(), ".") {
			near = append(near, path.Join(path.Dir(path.Clean(input)), n.Name()))
		}
	}
	return problem.Errorf("%s is neither a stage nor a file", input).Suggest(input, near)
}

// ShowOrigin returns the path of a file on the disk as the user would type it.
func (f Folder) ShowOrigin(origin string) string {
	if relative, err := filepath.Rel(f.Dir, origin); err == nil && filepath.IsLocal(relative) {
		return f.Show(relative)
	}
	return origin
}
