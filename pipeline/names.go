package pipeline

import (
	"context"

	"github.com/wug/wug/pipeline/internal/drift"
	"github.com/wug/wug/pipeline/internal/executor/slurm"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/plan"
	"github.com/wug/wug/pipeline/internal/publish"
	"github.com/wug/wug/pipeline/internal/results"
	"github.com/wug/wug/pipeline/stage"
)

// The types of the packages below that this one hands out.
type (
	// Task is one run of a stage, for one value of each of its axes.
	Task = plan.Task
	// Stage is one stage of an experiment.
	Stage = plan.Stage
	// Entry is all that went into a task, and what came out.
	Entry = ledger.Entry
	// Ledger is a lock or a manifest: an Entry for each task, by its ID.
	Ledger = ledger.Ledger
	// Change is one difference between two entries.
	Change = ledger.Change
	// Drift is a task that did what the lock says, and wrote something else.
	Drift = drift.Drift
	// Rescue is an edited result that was moved out of the way.
	Rescue = results.Rescue
	// Copies is how a folder under publish stands.
	Copies = publish.Report
	// Slurm is a cluster that tasks can be sent to.
	Slurm = slurm.Site
)

// The names of what an experiment's folder holds.
const (
	FileName          = layout.FileName
	LockName          = layout.LockName
	ResultsName       = layout.ResultsName
	RescuedName       = layout.RescuedName
	RescuedCopiesName = publish.RescuedDir
)

// DefaultSlurmJobs is how many jobs are in Slurm's queue at most, unless a run says otherwise.
const DefaultSlurmJobs = slurm.DefaultJobs

// WorkOnSlurm does one job of the array in dir. Slurm.Worker is the command that calls it.
func WorkOnSlurm(ctx context.Context, dir string, stages []*stage.Stage) error {
	return slurm.Work(ctx, dir, stages)
}
