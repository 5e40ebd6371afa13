package pipeline

import (
	"slices"
	"time"
)

// Outcome is what became of a task.
type Outcome string

// The outcomes. A task is skipped when the run stops, or a task that it needs fails.
const (
	Ran     Outcome = "ran"
	Cached  Outcome = "cached"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

// TaskResult is one task's part in a run.
type TaskResult struct {
	*Task
	Outcome Outcome
	// Restored says that a cached task's files were taken from the store, and Fetched that they came from the remote.
	Restored, Fetched bool
	// Took is how long the task ran, now or when it was cached.
	Took time.Duration
	Err  error
}

// Summary is what a run did.
type Summary struct {
	Tasks []*TaskResult
	// LeftOut are the stages that RunOptions.Stages kept out of the run.
	LeftOut []string
	Rescued []Rescue
	// Removed counts the tasks that the experiment no longer has, whose results were removed.
	Removed int
	Lock    LockReport
	// Copies has a report for each folder under publish.
	Copies []Copies
}

// Count returns how many tasks had an outcome.
func (s *Summary) Count(outcome Outcome) int {
	n := 0
	for _, t := range s.Tasks {
		if t.Outcome == outcome {
			n++
		}
	}
	return n
}

// OK reports whether every task has its results, the lock agrees with them, and they are published.
func (s *Summary) OK() bool {
	return s.Count(Failed)+s.Count(Skipped) == 0 && s.Lock.State != LockDrifted && s.Lock.State != LockWouldChange &&
		!slices.ContainsFunc(s.Copies, func(r Copies) bool { return r.Problem != "" })
}

// blankSummary has each task of the run as skipped.
func (r *resolver) blankSummary() *Summary {
	summary := &Summary{Tasks: make([]*TaskResult, len(r.nodes))}
	for i, n := range r.nodes {
		summary.Tasks[i] = &TaskResult{Task: n.Task, Outcome: Skipped}
	}
	for _, s := range r.Stages {
		if !r.Needed[s] {
			summary.LeftOut = append(summary.LeftOut, s.Name)
		}
	}
	return summary
}
