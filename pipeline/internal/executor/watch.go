package executor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/process"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/internal/readset"
	"github.com/wug/wug/pipeline/internal/stamps"
	"github.com/wug/wug/pipeline/internal/watch"
)

// NewWatcher returns the watcher for commands that run in a workplace, and write to a store.
func (w Workplace) NewWatcher(store *artifacts.Store, cache *stamps.Cache) *watch.Watcher {
	return &watch.Watcher{Disk: readset.Disk{Stamps: cache, Dir: w.Dir}, Store: realpath.Of(store.Dir()), Results: filepath.Join(w.Dir, "results")}
}

// watch launches a task's command, and finds out what it read.
func (l *Local) watch(ctx context.Context, run *commandRun, what launch) (err error) {
	c := run.Stage.Command
	recorder := l.Watcher.Begin(ctx, watch.Task{
		Place: run.Entry.Place(l.Dir), Work: what.dir, Shell: c.ShellWords[0], IsDeclared: run.isDeclared, IsOrigin: run.isOrigin(),
	})
	var unable error
	if !c.Unwatched {
		unable = process.CanWatch()
	}
	if unable != nil {
		l.warned.Do(func() {
			run.Tell(Note(fmt.Sprintf("wug cannot watch commands here (%v), so it does not see the libraries and files that they reach by themselves", unable)))
		})
	}
	if c.Unwatched || unable != nil {
		recorder.Guess(c.Shell+" "+c.Run, what.env.lookup)
	} else {
		what.see = recorder.See
	}
	if err := l.launch(ctx, what); err != nil {
		return recorder.Explain(err)
	}
	if err := recorder.Fault(); err != nil {
		return err
	}
	run.reads, err = recorder.Sets()
	for _, note := range recorder.Notes {
		run.Tell(Note(note))
	}
	return err
}

// isDeclared reports whether a name in the scratch folder is an input or an output.
func (r *commandRun) isDeclared(name string) bool {
	return r.isInput(name) || slices.ContainsFunc(r.outputPatterns(), func(pattern string) bool {
		return pattern != "." && (glob.Covers(pattern, name) || strings.HasPrefix(pattern, name+"/"))
	})
}

// isOrigin returns the test for whether a path is where an input came from. The key covers those.
func (r *commandRun) isOrigin() func(onDisk string) bool {
	origins := sync.OnceValue(func() map[string]bool {
		origins := make(map[string]bool, len(r.inputs))
		for _, in := range r.inputs {
			origins[in.Origin] = true
		}
		return origins
	})
	return func(onDisk string) bool { return origins()[onDisk] }
}

// lookup returns a variable that is let in, or "".
func (e environment) lookup(name string) string {
	if !slices.Contains(e.letIn, name) {
		return ""
	}
	return os.Getenv(name)
}
