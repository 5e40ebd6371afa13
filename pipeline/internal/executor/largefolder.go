package executor

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/internal/mounts"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// largeFolder is a folder on the disk that holds many of a task's inputs, under
// the names by which the task knows them. All else in it is hidden.
type largeFolder struct {
	mounts.Mount
	// files are sorted by path.
	files []original
	// listed is the folder itself, and those below it that hold the files.
	listed []subfolder
}

type subfolder struct {
	path, origin string
	stamp        stamps.Stamp
}

// costOf is the cost of copying inputs, in bytes. Large files are free: each can be mounted by itself.
func costOf(inputs []*Input) (cost int64) {
	for _, in := range inputs {
		if in.Size < largeSize {
			cost += in.Size + fileCost
		}
	}
	return cost
}

// below returns what begins the path of everything in a folder.
func below(dir string) string { return strings.TrimPrefix(dir+"/", "./") }

// findFolders chooses the folders to mount for the sorted inputs below dir, and returns the
// inputs that are in none. It goes as deep as it can, since the user has to leave a mounted folder alone.
func (s *scratch) findFolders(ctx context.Context, dir string, inputs []*Input) (folders []*largeFolder, rest []*Input, err error) {
	cost := costOf(inputs)
	if cost < largeSize {
		return nil, inputs, nil
	}
	children, rest := splitByFolder(dir, inputs)
	if !slices.ContainsFunc(children, func(c child) bool { return costOf(c.inputs) >= largeSize && cost-costOf(c.inputs) < largeSize }) {
		if folder, rest, err := s.openFolder(ctx, dir, inputs); err != nil || folder != nil {
			return []*largeFolder{folder}, rest, err
		}
	}
	for _, c := range children {
		found, left, err := s.findFolders(ctx, c.path, c.inputs)
		if err != nil {
			return nil, nil, err
		}
		folders, rest = append(folders, found...), append(rest, left...)
	}
	return folders, rest, nil
}

type child struct {
	path   string
	inputs []*Input
}

// splitByFolder divides sorted inputs among the folders in dir, and dir itself.
func splitByFolder(dir string, inputs []*Input) (children []child, own []*Input) {
	prefix := below(dir)
	for len(inputs) > 0 {
		name, _, deeper := strings.Cut(inputs[0].Path[len(prefix):], "/")
		if !deeper {
			own, inputs = append(own, inputs[0]), inputs[1:]
			continue
		}
		n, start := 1, prefix+name+"/"
		for n < len(inputs) && strings.HasPrefix(inputs[n].Path, start) {
			n++
		}
		children, inputs = append(children, child{prefix + name, inputs[:n]}), inputs[n:]
	}
	return children, own
}

// openFolder returns the mount for dir and the inputs that it lacks, or nil if none is worth having.
func (s *scratch) openFolder(ctx context.Context, dir string, inputs []*Input) (*largeFolder, []*Input, error) {
	typical, prefix := inputs[len(inputs)/2], below(dir)
	origin, ok := strings.CutSuffix(typical.Origin, "/"+typical.Path[len(prefix):])
	// For what a stage made, the top is results/, where other tasks come and go.
	if !ok || dir == "." && typical.made || !s.canMount(origin) {
		return nil, nil, nil
	}
	f := &largeFolder{Mount: mounts.Mount{Path: dir, Origin: origin, Folder: true}}
	var own, rest []*Input
	for _, in := range inputs {
		if name, ok := strings.CutPrefix(in.Origin, origin); ok && strings.HasPrefix(name, "/") && name[1:] == in.Path[len(prefix):] {
			own = append(own, in)
		} else {
			rest = append(rest, in)
		}
	}
	own, linked, err := f.list(ctx, own)
	if rest = append(rest, linked...); err != nil || costOf(rest) > costOf(own) || int64(len(f.Hidden))*fileCost > costOf(own) {
		return nil, nil, ctx.Err() // a copy tells what is wrong with a folder that cannot be listed
	}
	files, unfit, err := s.confirm(ctx, own)
	f.files = files
	return f, append(rest, unfit...), err
}

// canMount refuses a folder that holds the experiment or the scratch folder, in which
// names come and go, or that has another mount in it.
func (s *scratch) canMount(origin string) bool {
	origin = realpath.Of(origin)
	holds := func(path string) bool {
		_, ok := realpath.Below(origin, path)
		return ok
	}
	return !holds(realpath.Of(s.experiment)) && !holds(realpath.Of(s.dir)) &&
		!slices.ContainsFunc(mounts.Points(), func(point string) bool { return point != origin && holds(point) })
}

// list hides all in the folder but the inputs. It hides symbolic links too, which could lead
// the command to an original, and returns apart the inputs that are behind one.
func (f *largeFolder) list(ctx context.Context, inputs []*Input) (shown, linked []*Input, err error) {
	// The stamps come first, so that a name that the listing misses has changed one.
	taken := map[string]stamps.Stamp{}
	var all []stamps.Stamp
	prefix := below(f.Path)
	var stamp func(dir, origin string, inputs []*Input)
	stamp = func(dir, origin string, inputs []*Input) {
		taken[dir], _ = stamps.OfFolder(origin) // the listing fails too
		all = append(all, taken[dir])
		children, _ := splitByFolder(dir, inputs)
		for _, c := range children {
			stamp(c.path, origin+"/"+path.Base(c.path), c.inputs)
		}
	}
	stamp(f.Path, f.Origin, inputs)
	if err := stamps.Settle(ctx, all); err != nil {
		return nil, nil, err
	}

	unseen := make(map[string]bool, len(inputs))
	for _, in := range inputs {
		unseen[in.Path] = true
	}
	f.listed = []subfolder{{f.Path, f.Origin, taken[f.Path]}}
	for next := 0; next < len(f.listed); next++ {
		dir := f.listed[next]
		entries, err := readUnsorted(dir.origin)
		if err != nil {
			return nil, nil, err
		}
		start := below(dir.path)
		for _, entry := range entries {
			name := start + entry.Name()
			if stamp, wanted := taken[name]; wanted && entry.IsDir() {
				f.listed = append(f.listed, subfolder{name, dir.origin + "/" + entry.Name(), stamp})
			} else if unseen[name] && entry.Type().IsRegular() {
				delete(unseen, name)
			} else {
				f.Hidden = append(f.Hidden, name[len(prefix):])
			}
		}
	}
	for _, in := range inputs {
		if unseen[in.Path] {
			linked = append(linked, in)
		} else {
			shown = append(shown, in)
		}
	}
	return shown, linked, nil
}

func readUnsorted(dir string) ([]os.DirEntry, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.ReadDir(-1)
}

// checkNames fails if a name came or went, however briefly: the command could see it.
func (f *largeFolder) checkNames(ctx context.Context) error {
	return parallel.For(ctx, len(f.listed), func(i int) error {
		dir := f.listed[i]
		if now, err := stamps.OfFolder(dir.origin); err != nil || now != dir.stamp {
			return problem.Errorf("the folder %s changed while wug was running", dir.origin).Hintf(leaveAloneHint)
		}
		return nil
	})
}
