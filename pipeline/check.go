package pipeline

import (
	"errors"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/executor"
	"github.com/wug/wug/pipeline/internal/ledger"
)

// check lets stages look for faults in the user's files before anything runs. A
// task that has run on the very same files and parameters needs no check.
func (r *resolver) check() error {
	for _, n := range r.nodes {
		if n.Stage.Uses == nil || n.Stage.Uses.Check == nil || n.job.Withheld() != "" {
			continue
		}
		if old := r.written.Manifest[n.ID]; old != nil && len(ledger.OwnChanges(old, n.entry())) == 0 && old.Code == n.entry().Code {
			continue
		}
		if err := executor.Check(n.Stage.Uses, n.job.Params, n.job.Inputs); err != nil {
			// The stage knows a file by the path at which it sees it, and the user by its own.
			fault, _ := errors.AsType[*problem.Error](problem.At(n.Stage.Place, err))
			if _, origin, ok := n.job.Source(fault.File); ok {
				fault.File = r.ShowOrigin(origin)
			}
			return fault
		}
	}
	return nil
}
