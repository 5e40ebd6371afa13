package pipeline_test

import (
	"context"
	"testing"
	"time"

	"github.com/wug/wug/pipeline"
)

type notes struct {
	pipeline.Observer
	texts []string
}

func (*notes) Begin(int)                            {}
func (*notes) Started(*pipeline.Task)               {}
func (*notes) Finished(*pipeline.TaskResult)        {}
func (n *notes) Note(_ *pipeline.Task, text string) { n.texts = append(n.texts, text) }

func TestKeepIsMentionedWhenStaleWorkIsLong(t *testing.T) {
	for took, want := range map[time.Duration]int{time.Minute: 0, 4 * time.Minute: 1} {
		onFakeClock(t, func(t *testing.T) {
			l := newLab(t, sweep, definition{Name: "probe", Run: func(ctx context.Context, task *echoTask) error {
				time.Sleep(took)
				return echo(ctx, task)
			}})
			l.run(pipeline.RunOptions{})
			l.stages[0].Code = func() (string, error) { return "with a comment", nil }
			status, err := l.open().Status(t.Context(), pipeline.StatusOptions{})
			l.check(err)
			heard := &notes{}
			l.run(pipeline.RunOptions{Observer: heard})
			if got := status.WorthKeeping(); len(got) != want || len(heard.texts) != want {
				t.Errorf("with three tasks of %s, status names %v and the run says %q", took, got, heard.texts)
			}
		})
	}
}
