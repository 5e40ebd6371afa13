// Package parallel spreads a loop of small steps over the processors.
package parallel

import (
	"context"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// For calls step with each number below n, and stops at the first error or
// when ctx is done.
func For(ctx context.Context, n int, step func(i int) error) error {
	return Wide(ctx, runtime.GOMAXPROCS(0), n, step)
}

// Wide is For on the given number of goroutines, for steps that mostly wait.
func Wide(ctx context.Context, width, n int, step func(i int) error) error {
	if n == 1 && ctx.Err() == nil {
		return step(0)
	}
	var next atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	for range min(width, n) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if err := ctx.Err(); err != nil {
					return err
				}
				if err := step(i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
