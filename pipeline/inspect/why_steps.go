package inspect

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/pipeline/internal/ledger"
)

// Step is the tasks of a chain that have one recipe, described as one.
type Step struct {
	// Tasks names the stage, and the values of its axes.
	Tasks, Uses, Run string
	// Params has a line for each parameter. Where one declares many figures or
	// tables by name, only the part for this result is given.
	Params []string
	Inputs []string
}

// Steps returns the chain, nearest first.
func (p *Provenance) Steps() (steps []Step) {
	result := strings.TrimSuffix(path.Base(p.File.Path), path.Ext(p.File.Path))
	for _, tasks := range fold.Group(p.Chain, func(e *ledger.Entry) *ledger.Recipe { return e.Recipe }) {
		steps = append(steps, newStep(tasks, result))
	}
	return steps
}

func newStep(tasks []*ledger.Entry, result string) Step {
	var ids, inputs []string
	seen := map[*ledger.Set]bool{}
	for _, task := range tasks {
		ids = append(ids, task.ID)
		for _, set := range task.Inputs {
			if !seen[set] {
				seen[set], inputs = true, append(inputs, describeSet(set)...)
			}
		}
	}
	slices.SortFunc(ids, filename.Compare)
	slices.Sort(inputs)
	recipe := tasks[0].Recipe
	step := Step{Tasks: strings.TrimSpace(recipe.Stage + " " + fold.Tasks(ids)), Uses: recipe.Uses, Run: recipe.Run, Inputs: slices.Compact(inputs)}
	for _, param := range recipe.Params {
		step.Params = append(step.Params, ledger.Outline(param, result)...)
	}
	return step
}

// describeSet names the user's files with their digests, and a stage's without their axes.
func describeSet(set *ledger.Set) []string {
	names := make([]string, len(set.Files))
	for i, f := range set.Files {
		if set.From == "" {
			names[i] = fmt.Sprintf("%s (%s)", f.Path, f.Digest.Short())
			continue
		}
		names[i] = strings.Join(slices.DeleteFunc(strings.Split(f.Path, "/"), func(folder string) bool { return ledger.Axes(folder) != nil }), "/")
	}
	return names
}
