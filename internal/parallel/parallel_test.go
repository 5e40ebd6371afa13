package parallel_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/wug/wug/internal/parallel"
)

func TestEachStepIsTakenOnceAndSoManyAtATime(t *testing.T) {
	for n, want := range map[int]time.Duration{0: 0, 1: time.Second, 3: time.Second, 4: 2 * time.Second, 10: 4 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			taken, began := make([]int, n), time.Now()
			err := parallel.Wide(t.Context(), 3, n, func(i int) error {
				taken[i]++
				time.Sleep(time.Second)
				return nil
			})
			if took := time.Since(began); err != nil || took != want || !slices.Equal(taken, slices.Repeat([]int{1}, n)) {
				t.Errorf("%d steps: took %v in %s: %v", n, taken, took, err)
			}
		})
	}
}

func TestAnErrorStopsTheOtherGoroutines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var steps atomic.Int32
		broken := errors.New("broken")
		err := parallel.Wide(t.Context(), 2, 100, func(i int) error {
			if steps.Add(1); i == 1 {
				return broken
			}
			time.Sleep(time.Second)
			return nil
		})
		if !errors.Is(err, broken) || steps.Load() != 2 {
			t.Errorf("got %v after %d steps", err, steps.Load())
		}
	})
}

func TestNoStepIsTakenOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, n := range []int{1, 5} {
		if err := parallel.For(ctx, n, func(int) error { return errors.New("a step was taken") }); !errors.Is(err, context.Canceled) {
			t.Errorf("%d steps: %v", n, err)
		}
	}
}
