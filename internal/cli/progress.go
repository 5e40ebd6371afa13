package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/wug/wug/pipeline"
)

// progress follows a run: with bars on a terminal, and plain lines elsewhere.
type progress struct {
	onBegin func()
	// terminal is nil if the output is not one.
	terminal *os.File

	mu              sync.Mutex
	out             io.Writer
	bars            *bars // made when the first task starts, so that an idle run draws nothing
	total, finished int
	reported        map[*pipeline.Task]time.Time
	// queued are the tasks that wait on a cluster.
	queued map[*pipeline.Task]bool
}

// quietTime is how long a task may go without a plain line on its progress.
const quietTime = 30 * time.Second

func newProgress(out *os.File, onBegin func()) *progress {
	p := &progress{onBegin: onBegin, out: out, reported: map[*pipeline.Task]time.Time{}, queued: map[*pipeline.Task]bool{}}
	if width, _, err := term.GetSize(int(out.Fd())); err == nil && width > 0 && os.Getenv("TERM") != "dumb" {
		p.terminal = out
	}
	return p
}

func (p *progress) Begin(tasks int) {
	p.total = tasks
	p.onBegin()
}

func (p *progress) Added(tasks int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.total += tasks; p.bars != nil {
		p.bars.whole.SetTotal(int64(p.total), false)
	}
}

func (p *progress) Started(t *pipeline.Task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	wasQueued := p.queued[t]
	delete(p.queued, t)
	p.reported[t] = time.Now()
	if p.showCounts() {
		p.bars.start(t)
	} else if wasQueued {
		fmt.Fprintf(p.out, "[%d/%d] running %s; %d queued\n", p.finished, p.total, t.ID, len(p.queued))
	}
}

func (p *progress) Queued(t *pipeline.Task) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.reported, t) // a requeued task was running
	if p.queued[t] = true; p.showCounts() {
		p.bars.onCluster.Store(true)
		p.bars.remove(t)
	} else {
		fmt.Fprintf(p.out, "[%d/%d] queued %s\n", p.finished, p.total, t.ID)
	}
}

// showCounts brings the bar for the whole run up to date, and reports whether there is one.
func (p *progress) showCounts() bool {
	if p.terminal == nil {
		return false
	}
	if p.bars == nil {
		p.bars = newBars(p.terminal, p.finished, p.total)
		p.out = p.bars
	}
	p.bars.queued.Store(int64(len(p.queued)))
	p.bars.running.Store(int64(len(p.reported)))
	return true
}

func (p *progress) Progress(t *pipeline.Task, unit string, done, total int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bars != nil {
		p.bars.advance(t, unit, done, total)
	} else if time.Since(p.reported[t]) > quietTime {
		p.reported[t] = time.Now()
		fmt.Fprintf(p.out, "%s: %s %d/%d\n", t.ID, unit, done, total)
	}
}

func (p *progress) Note(t *pipeline.Task, text string) { p.printf("%s: %s\n", t.ID, text) }

// printf prints above the bars, from any goroutine.
func (p *progress) printf(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(p.out, format, args...)
}

func (p *progress) Finished(r *pipeline.TaskResult) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished++
	delete(p.reported, r.Task)
	delete(p.queued, r.Task)
	switch {
	case r.Outcome == pipeline.Failed:
		fmt.Fprintf(p.out, "wug: %s failed: %v\n", r.ID, r.Err)
	case r.Outcome == pipeline.Ran && p.terminal == nil:
		fmt.Fprintf(p.out, "[%d/%d] ran %s in %s\n", p.finished, p.total, r.ID, brief(r.Took))
	}
	if p.bars != nil && p.showCounts() {
		p.bars.finish(r.Task)
	}
}

func (p *progress) close() {
	if p.bars != nil {
		p.bars.close()
	}
}
