package store

import (
	"context"
	"errors"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/artifacts/remote"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/internal/readset"
)

// PushOptions widen a push.
type PushOptions struct {
	// Private sends what is private too.
	Private bool
	// Check reads back each object that the remote has, to repair any damage.
	Check bool
}

// upload is one task's result, and what became of it on the remote.
type upload struct {
	task   *pipeline.Task
	record *artifacts.Record
	reads  readset.Sets

	lost, replaced bool
}

// Push gives the remote what it lacks of the experiment's up-to-date results.
func Push(ctx context.Context, e *pipeline.Experiment, to *remote.Remote, options PushOptions, progress *Progress) (report *Report, err error) {
	view, err := e.View(ctx, pipeline.StatusOptions{})
	if err != nil {
		return nil, err
	}
	if err := to.Connect(ctx, true); err != nil {
		return nil, err
	}
	session, err := e.Store.Begin(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, session.Close()) }()
	report = &Report{Remote: to.Address, Tasks: len(view.Tasks)}
	uploads := chooseUploads(view, report)
	rule := privacy.New(view.Privacy(ctx, view.Locked, view.Results.Manifest))
	if !options.Private {
		uploads = withholdResults(rule, uploads, report)
	}
	withholdLogs(ctx, rule, e.Store, uploads, options, report)
	if err := exportReads(ctx, rule, session, uploads, options); err != nil {
		return nil, err
	}
	progress.Total.Store(int64(len(uploads)))
	err = parallel.Wide(ctx, remote.Width, len(uploads), func(i int) (err error) {
		defer progress.Done.Add(1)
		p := uploads[i]
		result := remote.Result{Record: p.record, Origin: func(output string) string { return view.Results.Path(p.task.ID, output) }}
		p.replaced, err = to.Push(ctx, session, result, options.Check)
		if p.lost = errors.Is(err, artifacts.ErrMiss); p.lost {
			return nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	report.add(uploads)
	report.Moved = to.Traffic()
	return report, nil
}

func (r *Report) add(uploads []*upload) {
	for _, p := range uploads {
		if p.lost {
			r.Lacking = append(r.Lacking, p.task.ID)
			continue
		}
		if r.Shared++; p.replaced {
			r.Replaced = append(r.Replaced, p.task.ID)
		}
	}
}

// drifted returns the tasks whose results differ from the lock. Whoever pulled them would see drift.
func drifted(view *pipeline.View) map[string]bool {
	tasks := map[string]bool{}
	for _, drift := range view.Lock.Drift {
		tasks[drift.Task] = true
	}
	if view.Lock.State == pipeline.LockWouldChange { // then a status may not have looked for drift
		for _, t := range view.Tasks {
			if old := view.Locked[t.ID]; old != nil && old.SameWork(t.Entry) && !slices.Equal(old.Outputs, t.Entry.Outputs) {
				tasks[t.ID] = true
			}
		}
	}
	return tasks
}

// chooseUploads returns the results that are fit to share, and reports the others.
func chooseUploads(view *pipeline.View, report *Report) (uploads []*upload) {
	manifest, drifted := view.Results.Manifest, drifted(view)
	for _, t := range view.Tasks {
		// A bundle's task that lacks a private input is current, but was not computed under this key.
		inPlace := t.State == pipeline.Current && manifest[t.ID] != nil && manifest[t.ID].Key == t.Entry.Key
		switch {
		case !inPlace && t.State != pipeline.Restorable:
			report.Lacking = append(report.Lacking, t.ID)
		case t.Entry.Kept:
			report.Kept = append(report.Kept, t.ID)
		case drifted[t.ID]:
			report.Drifted = append(report.Drifted, t.ID)
		default:
			record, err := view.Experiment.Store.RecordWith(t.Entry.Key, t.Entry.Outputs)
			if err != nil {
				record = t.Entry.Record()
			}
			uploads = append(uploads, &upload{task: t.Task, record: record, reads: t.Entry.Reads})
		}
	}
	for _, pending := range view.Pending {
		report.Lacking = append(report.Lacking, pending.Stage)
	}
	return uploads
}
