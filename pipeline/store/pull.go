// Package store looks after the store that an experiment uses: it checks it, frees what
// nothing needs, and pushes results to a remote or pulls them from one.
package store

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/artifacts/remote"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/internal/pins"
)

// Report is what a push or a pull did. Its lists are of tasks.
type Report struct {
	Remote string `json:"remote"`
	Tasks  int    `json:"tasks"`
	// Shared counts the tasks whose results the receiving side has now.
	Shared int            `json:"shared"`
	Moved  remote.Traffic `json:"moved"`
	// Lacking have no up-to-date result on the sending side. A stage stands for tasks that are not known.
	Lacking []string `json:"lacking,omitempty"`
	// Private and Drifted were kept back from a push.
	Private []string `json:"private,omitempty"`
	Drifted []string `json:"drifted,omitempty"`
	// Kept were not computed as they stand, and so are not pushed.
	Kept []string `json:"kept,omitempty"`
	// WithoutLog were pushed without a log that may hold what is private, or the value of a variable under pass.
	WithoutLog []string `json:"without_log,omitempty"`
	// Replaced had other outputs on the remote, under the same key.
	Replaced []string `json:"replaced,omitempty"`
	// UncheckedTools are as in a status. A pull cannot key their stages.
	UncheckedTools []string `json:"unchecked_tools,omitempty"`
}

// Progress counts the tasks that a push or a pull has dealt with, and may be read meanwhile.
type Progress struct{ Done, Total atomic.Int64 }

// Pull brings into the store the results that the experiment needs and the remote
// has. It leaves the experiment's folder alone: a run puts them in place.
func Pull(ctx context.Context, e *pipeline.Experiment, from *remote.Remote, progress *Progress) (report *Report, err error) {
	if err := from.Connect(ctx, false); err != nil {
		return nil, err
	}
	session, err := e.Store.Begin(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, pins.Register(session, e.Dir), session.Close()) }()
	found, err := e.Seek(ctx, func(keys []pipeline.Wanted) error {
		progress.Total.Add(int64(len(keys)))
		return parallel.Wide(ctx, remote.Width, len(keys), func(i int) error {
			defer progress.Done.Add(1)
			if _, err := from.Fetch(ctx, session, keys[i].Key, keys[i].Choose); !errors.Is(err, artifacts.ErrMiss) {
				return err
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return &Report{Remote: from.Address, Tasks: found.Tasks, Shared: found.Here, Lacking: found.Lacking, Moved: from.Traffic(), UncheckedTools: found.UncheckedTools}, nil
}
