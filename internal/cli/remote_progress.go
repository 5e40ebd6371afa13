package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/wug/wug/artifacts/remote"
	"github.com/wug/wug/pipeline/store"
)

// showTransfer follows a push or a pull until stop is called: with a bar on a
// terminal, and a line now and then elsewhere. Messages meanwhile go to out.
func showTransfer(to *os.File, progress *store.Progress, r *remote.Remote) (out io.Writer, stop func()) {
	state := func() string {
		moved := r.Traffic()
		return fmt.Sprintf("%d/%d tasks, %s, %s", progress.Done.Load(), progress.Total.Load(), count(moved.Files, "file"), byteSize(moved.Bytes))
	}
	if newProgress(to, nil).terminal == nil {
		return to, every(5*time.Second, func() { fmt.Fprintln(to, state()) })
	}
	screen := mpb.New(mpb.WithOutput(to), mpb.WithWidth(barWidth))
	bar := screen.AddBar(0, label(r.Address), mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return state() })))
	stopTicks := every(100*time.Millisecond, func() {
		bar.SetTotal(progress.Total.Load(), false)
		bar.SetCurrent(progress.Done.Load())
	})
	return screen, func() {
		stopTicks()
		bar.Abort(true)
		screen.Wait()
	}
}

// every calls tick at an interval, until stop is called.
func every(interval time.Duration, tick func()) (stop func()) {
	done := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(interval):
				tick()
			}
		}
	})
	return func() {
		close(done)
		ticking.Wait()
	}
}
