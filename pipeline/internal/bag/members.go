package bag

import (
	"context"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/layout"
)

// longestPath keeps a member within the reach of every system's path names.
const longestPath = 800

// admit refuses a member that could not be a plain file beside the others on every disk.
func (b *Bag) admit(tree filename.Tree, name string, mode fs.FileMode) error {
	tooLong := func(part string) bool { return len(part) > filename.Longest }
	switch {
	case len(name) > longestPath || slices.ContainsFunc(strings.Split(name, "/"), tooLong):
		return b.malformed("the name %.60q… is too long", name)
	case !mode.IsRegular():
		return b.malformed("%q is a link or another special file", name)
	case runtime.GOOS == "windows" && filename.Check(name) == nil && !filename.SuitsWindows(name):
		return problem.In(b.Name).Errorf("Windows allows no file to be called %q", name).Hintf("open this bundle on Linux or macOS, or in WSL")
	}
	again, err := tree.Add(name)
	if err != nil {
		return b.malformed("%s", problem.Cause(err))
	}
	if again {
		return b.malformed("%q is there twice", name)
	}
	return nil
}

// list returns the files of an unpacked bundle.
func (b *Bag) list(ctx context.Context) (members []string, err error) {
	tree := filename.Tree{}
	err = fs.WalkDir(os.DirFS(b.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return problem.In(b.Name).Errorf("%v", err)
		case entry.IsDir(), !entry.Type().IsRegular() && b.isLitter(name):
			return ctx.Err()
		}
		members = append(members, name)
		return b.admit(tree, name, entry.Type())
	})
	return members, err
}

// isLitter reports whether a file that no manifest lists is one that comes of
// looking at a bundle, or of running an unpacked one.
func (b *Bag) isLitter(name string) bool {
	if path.Base(name) == ".DS_Store" {
		return true
	}
	return !b.unpacked && (strings.HasPrefix(name, layout.PayloadName+"/"+layout.ResultsName+"/.") ||
		slices.ContainsFunc(strings.Split(name, "/"), glob.IsCache))
}
