package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/executor"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
)

// Find returns the task with an ID, or all those of a stage.
func (e *Experiment) Find(name string) ([]*Task, error) {
	name = strings.TrimPrefix(path.Clean(name), layout.ResultsName+"/")
	stageName, _, _ := strings.Cut(name, "/")
	stage, err := e.Stage(stageName)
	if err != nil {
		return nil, err
	}
	var found []*Task
	var ids []string
	for _, t := range e.Tasks[stage] {
		if ids = append(ids, t.ID); strings.HasPrefix(t.ID+"/", name+"/") {
			found = append(found, t)
		}
	}
	if len(found) == 0 {
		return nil, problem.Errorf("the experiment has no task %s", name).Suggest(name, ids)
	}
	return found, nil
}

// WriteLogs writes what each task printed: in its present or failed attempt if
// it has one, and else when it made its results. It calls begin before each.
func (e *Experiment) WriteLogs(ctx context.Context, w io.Writer, tasks []*Task, begin func(*Task)) error {
	manifest := e.ReadResults().Manifest
	var missing []error
	for _, t := range tasks {
		begin(t)
		if unfinished, err := os.Open(executor.UnfinishedLog(e.StateDir(), t.ID)); err == nil {
			_, err = io.Copy(w, unfinished)
			if err = errors.Join(err, unfinished.Close()); err != nil {
				return err
			}
		} else if entry := manifest[t.ID]; entry == nil {
			missing = append(missing, fmt.Errorf("%s has not run here", t.ID))
		} else if err := e.writeStoredLog(ctx, w, entry); err != nil {
			missing = append(missing, fmt.Errorf("the log of %s is %w", t.ID, err))
		}
	}
	if len(missing) > 0 {
		return problem.WithHint(missing[0], "wug run --force --stage %s makes a new log", tasks[0].Stage.Name)
	}
	return nil
}

func (e *Experiment) writeStoredLog(ctx context.Context, w io.Writer, entry *ledger.Entry) error {
	key := entry.Key
	if entry.Kept {
		key = e.keptKey(key)
	}
	record, err := e.Store.RecordWith(key, entry.Outputs)
	if err != nil || record.Log == (artifacts.Digest{}) {
		return err
	}
	return e.Store.Get(ctx, record.Log, w)
}
