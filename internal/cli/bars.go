package cli

import (
	"fmt"
	"io"
	"math"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/wug/wug/pipeline"
)

// bars draws a bar for each running task, above one for the whole run. What is
// written to it appears above them all.
type bars struct {
	*mpb.Progress
	whole *mpb.Bar
	tasks map[*pipeline.Task]*taskBar

	queued, running atomic.Int64
	onCluster       atomic.Bool
}

type taskBar struct {
	*mpb.Bar
	unit atomic.Pointer[string]
}

const (
	barWidth    = 30
	longestName = 32
	mostBars    = 16
)

func newBars(terminal io.Writer, finished, total int) *bars {
	b := &bars{Progress: mpb.New(mpb.WithOutput(terminal), mpb.WithWidth(barWidth)), tasks: map[*pipeline.Task]*taskBar{}}
	start := time.Now()
	b.whole = b.AddBar(0, mpb.BarPriority(math.MaxInt32), label("all tasks"), mpb.AppendDecorators(decor.Any(func(s decor.Statistics) string {
		counts := fmt.Sprintf("%d/%d", s.Current, s.Total)
		if queued, running := b.queued.Load(), b.running.Load(); b.onCluster.Load() || running > mostBars {
			counts += fmt.Sprintf(" done, %d running, %d queued", running, queued)
		}
		return fmt.Sprintf("%s, %s so far", counts, time.Since(start).Round(time.Second))
	})))
	b.whole.SetTotal(int64(total), false)
	b.whole.SetCurrent(int64(finished))
	return b
}

func label(name string) mpb.BarOption {
	if runes := []rune(name); len(runes) > longestName {
		name = "…" + string(runes[len(runes)-longestName+1:])
	}
	return mpb.PrependDecorators(decor.Name(name, decor.WCSyncWidthR))
}

func (b *bars) start(t *pipeline.Task) {
	if len(b.tasks) == mostBars {
		return
	}
	bar, start := &taskBar{}, time.Now()
	bar.Bar = b.AddBar(0, label(t.ID), mpb.AppendDecorators(decor.Any(func(s decor.Statistics) string {
		spent, unit := time.Since(start), bar.unit.Load()
		if unit == nil || s.Current == 0 {
			return spent.Round(time.Second).String()
		}
		left := time.Duration(float64(spent) * float64(s.Total-s.Current) / float64(s.Current))
		return fmt.Sprintf("%s %d/%d, %s left", *unit, s.Current, s.Total, left.Round(time.Second))
	})))
	b.tasks[t] = bar
}

func (b *bars) advance(t *pipeline.Task, unit string, done, total int) {
	if bar := b.tasks[t]; bar != nil {
		bar.unit.Store(&unit)
		bar.SetTotal(int64(total), false)
		bar.SetCurrent(int64(done))
	}
}

func (b *bars) remove(t *pipeline.Task) {
	if bar := b.tasks[t]; bar != nil {
		bar.Abort(true)
		delete(b.tasks, t)
	}
}

func (b *bars) finish(t *pipeline.Task) {
	b.remove(t)
	b.whole.Increment()
}

func (b *bars) close() {
	b.whole.Abort(true)
	b.Wait()
}
