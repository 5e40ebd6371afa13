package ledger

import (
	"slices"

	"github.com/wug/wug/pipeline/internal/readset"
)

// Reads returns the read sets of some tasks, each once.
func Reads(tasks []*Entry) (sets readset.Sets) {
	for _, t := range tasks {
		sets = append(sets, t.Reads...)
	}
	return sets.Distinct()
}

// KeptStages returns, sorted, the stages of those tasks whose results were kept.
func KeptStages(tasks []*Entry) (stages []string) {
	for _, t := range tasks {
		if t.Kept {
			stages = append(stages, t.Stage)
		}
	}
	slices.Sort(stages)
	return slices.Compact(stages)
}
