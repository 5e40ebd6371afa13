package pipeline

import (
	"context"
	"maps"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/publish"
	"github.com/wug/wug/pipeline/spec"
)

// planCopies compares a folder under publish with the settled tasks.
func (s *survey) planCopies(ctx context.Context, outlet *spec.Outlet) *publish.Plan {
	return publish.Foresee(ctx, publish.Source{Folder: s.Folder, Stamps: s.stamps, Covers: s.isNeeded, Settled: s.settledStage, Rule: s.privacyRule(ctx)}, outlet)
}

// privacyRule knows each task as it has settled, or else as it last ran.
func (s *survey) privacyRule(ctx context.Context) *privacy.Rule {
	tasks := ledger.Ledger{}
	maps.Copy(tasks, s.recorded.Manifest)
	for _, entry := range s.settled {
		if entry != nil {
			tasks[entry.ID] = entry
		}
	}
	return privacy.New(s.PrivacyFacts(ctx, tasks))
}

func (s *survey) settledStage(stage *spec.Stage) ([]*ledger.Entry, bool) {
	var entries []*ledger.Entry
	for _, t := range s.byStage[stage.Index] {
		if s.settled[t.index] == nil {
			return nil, false
		}
		entries = append(entries, s.settled[t.index])
	}
	return entries, true
}

// unrecorded is the report on a folder while the results are not the lock's.
func unrecorded(outlet *spec.Outlet) publish.Report {
	return publish.Report{Folder: outlet.Shown, Problem: "the results do not match the lock"}
}

// foreseeCopies says what a run would do to each folder under publish.
func (s *survey) foreseeCopies(ctx context.Context, lock LockState) (reports []publish.Report) {
	for _, outlet := range s.Spec.Publish {
		if lock == LockDrifted {
			reports = append(reports, unrecorded(outlet))
		} else {
			reports = append(reports, s.planCopies(ctx, outlet).Report)
		}
	}
	return reports
}

// publish brings each folder under publish up to date, with results that the lock records.
func (s *survey) publish(ctx context.Context, session *artifacts.Session, lock LockState) (reports []publish.Report) {
	for _, outlet := range s.Spec.Publish {
		if lock != LockMatches && lock != LockWritten {
			reports = append(reports, unrecorded(outlet))
			continue
		}
		plan := s.planCopies(ctx, outlet)
		plan.Apply(ctx, session)
		reports = append(reports, plan.Report)
	}
	return reports
}
