package process

import (
	"cmp"
	"context"
	"os/exec"

	"github.com/wug/wug/internal/trace"
)

// CanWatch returns nil, or a phrase for the user that says why Watch cannot work
// here. It is cheap after the first call.
func CanWatch() error { return trace.Available() }

// Watch is like Run, but calls see before each file access of cmd and its
// descendants, and holds the caller until see returns. Calls of see never overlap, and
// none comes after Watch returns. If the watching breaks down, Watch fails.
func (g *Guard) Watch(ctx context.Context, cmd *exec.Cmd, see func(trace.Access)) error {
	var watcher *trace.Watcher
	err := g.run(ctx, cmd, func() (err error) {
		watcher, err = trace.Start(cmd, see)
		return err
	}, func() error { return watcher.Wait() })
	if watcher == nil {
		return err
	}
	return cmp.Or(watcher.Close(), err)
}
