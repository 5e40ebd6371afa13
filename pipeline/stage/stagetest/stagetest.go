// Package stagetest runs a stage in memory, for its tests.
package stagetest

import (
	"context"
	"io/fs"

	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/pipeline/stage/inmemory"
)

// Call is one task: its parameters in YAML, and its inputs.
type Call struct {
	Params string
	In     fs.FS
}

// Result is what a task wrote and said.
type Result = inmemory.Result

// Run does one task. Bad parameters are returned as Err.
func Run(ctx context.Context, s *stage.Stage, params string, in fs.FS) *Result {
	return RunBatch(ctx, s, Call{params, in})[0]
}

// RunBatch does up to s.Batch tasks at once.
func RunBatch(ctx context.Context, s *stage.Stage, calls ...Call) []*Result {
	var tasks []stage.Task[any]
	var results, started []*Result
	for _, call := range calls {
		params, err := inmemory.Params(s, "params", []byte(call.Params))
		r, task := inmemory.NewTask(params, call.In)
		results = append(results, r)
		if r.Err = err; err == nil {
			tasks, started = append(tasks, task), append(started, r)
		}
	}
	if len(tasks) > 0 {
		for i, err := range s.Run(ctx, tasks) {
			started[i].Err = err
		}
	}
	return results
}
