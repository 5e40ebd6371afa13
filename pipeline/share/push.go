package share

import (
	"context"
	"errors"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/artifacts/remote"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/ledger"
)

// PushOptions widen a push.
type PushOptions struct {
	// Private sends what is private too.
	Private bool
	// Check reads back each object that the remote has, to repair any damage.
	Check bool
}

// parcel is a task's result on its way.
type parcel struct {
	task   *pipeline.Task
	record *artifacts.Record

	lost, replaced bool
}

// Push gives the remote what it lacks of the experiment's up-to-date results.
func Push(ctx context.Context, e *pipeline.Experiment, to *remote.Remote, options PushOptions, progress *Progress) (report *Report, err error) {
	status, err := e.Status(ctx, pipeline.StatusOptions{})
	if err != nil {
		return nil, err
	}
	if err := to.Connect(ctx, true); err != nil {
		return nil, err
	}
	session, err := e.Store().Begin(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	report = &Report{Remote: to.Address, Tasks: len(e.Tasks)}
	lock, err := e.ReadLock()
	if err != nil {
		return nil, err
	}
	folder := e.ReadResults()
	parcels := pack(e.Store(), status, folder.Manifest, drifted(status, lock), report)
	rule := privacy.New(e.PrivacyFacts(ctx, status.Entries(), lock, folder.Manifest))
	if !options.Private {
		parcels = withholdResults(rule, parcels, report)
	}
	withholdLogs(ctx, rule, e.Store(), parcels, options, report)
	progress.Total.Store(int64(len(parcels)))
	err = parallel.Wide(ctx, remote.Width, len(parcels), func(i int) (err error) {
		defer progress.Done.Add(1)
		p := parcels[i]
		result := remote.Result{Record: p.record, Origin: func(output string) string { return folder.Path(p.task.ID, output) }}
		p.replaced, err = to.Push(ctx, session, result, options.Check)
		if p.lost = errors.Is(err, artifacts.ErrMiss); p.lost {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	report.add(parcels)
	report.Moved = to.Traffic()
	return report, nil
}

func (r *Report) add(parcels []*parcel) {
	for _, p := range parcels {
		if p.lost {
			r.Lacking = append(r.Lacking, p.task.ID)
			continue
		}
		if r.Shared++; p.replaced {
			r.Replaced = append(r.Replaced, p.task.ID)
		}
	}
}

// drifted returns the tasks whose results would give other holders of the lock drift.
func drifted(status *pipeline.Status, lock ledger.Ledger) map[string]bool {
	tasks := map[string]bool{}
	for _, drift := range status.Lock.Drift {
		tasks[drift.Task] = true
	}
	if status.Lock.State == pipeline.LockWouldChange { // then a status may not have looked for drift
		for _, t := range status.Tasks {
			if old := lock[t.ID]; old != nil && old.SameWork(t.Entry) && !slices.Equal(old.Outputs, t.Entry.Outputs) {
				tasks[t.ID] = true
			}
		}
	}
	return tasks
}

// pack returns the results that are fit to share, and reports the others.
func pack(store *artifacts.Store, status *pipeline.Status, manifest ledger.Ledger, drifted map[string]bool, report *Report) (parcels []*parcel) {
	for _, t := range status.Tasks {
		// A bundle's task that lacks a private input is current, but was not computed under this key.
		inPlace := t.State == pipeline.Current && manifest[t.ID] != nil && manifest[t.ID].Key == t.Entry.Key
		switch {
		case !inPlace && t.State != pipeline.Restorable:
			report.Lacking = append(report.Lacking, t.ID)
		case drifted[t.ID]:
			report.Drifted = append(report.Drifted, t.ID)
		default:
			record, err := store.RecordWith(t.Entry.Key, t.Entry.Outputs)
			if err != nil {
				record = &artifacts.Record{Key: t.Entry.Key, Outputs: t.Entry.Outputs, Took: t.Entry.Took}
			}
			parcels = append(parcels, &parcel{task: t.Task, record: record})
		}
	}
	return parcels
}
