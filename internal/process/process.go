// Package process runs a command so that nothing that it starts outlives it, or outlives
// wug.
package process

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

// grace is how long a command may take to end once it is asked to, and how long
// what it started in the background may outlast it.
const grace = 3 * time.Second

// ErrLeftRunning is the error of a command that ended well before all its work had.
var ErrLeftRunning = errors.New("the command ended, but left a program running in the background")

// Run starts cmd and waits for it, and then ends whatever it left running. If
// ctx ends first, cmd and all below it are asked to stop, and then made to.
func (g *Guard) Run(ctx context.Context, cmd *exec.Cmd) error {
	return g.run(ctx, cmd, cmd.Start, cmd.Wait)
}

func (g *Guard) run(ctx context.Context, cmd *exec.Cmd, begin, wait func() error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	cmd.WaitDelay = grace
	f, err := g.start(cmd, begin)
	if err != nil {
		return err
	}
	defer g.forget(f)

	stopped := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		defer close(stopped)
		f.stop(grace)
	})
	err = wait()
	patience := grace
	if err != nil {
		patience = 0
	}
	if cutShort := ctx.Err() == nil && f.finish(patience); cutShort && err == nil || errors.Is(err, exec.ErrWaitDelay) {
		err = ErrLeftRunning
	}
	if !cancel() {
		<-stopped
		return ctx.Err() // even after status 0: it may have been cut short
	}
	return err
}
