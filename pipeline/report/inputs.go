package report

import (
	"iter"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/ledger"
)

// input is a file of the user's, at the path where a stage sees it.
type input struct {
	artifacts.File
	stage    string
	withheld bool
}

// inputs yields the user's own files that the tasks read.
func inputs(status *pipeline.Status, rule *privacy.Rule) iter.Seq[input] {
	return func(yield func(input) bool) {
		seen := map[*ledger.Set]bool{} // the tasks of a stage share a set
		for _, t := range status.Tasks {
			for _, set := range t.Entry.Inputs {
				if set.From != "" || seen[set] {
					continue
				}
				seen[set] = true
				for _, f := range set.Files {
					if !yield(input{f, t.Stage.Name, rule.Input(t.Stage.Name, f).Withheld()}) {
						return
					}
				}
			}
		}
	}
}
