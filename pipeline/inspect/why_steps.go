package inspect

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/readset"
)

// Step is the tasks of a chain that have one recipe, described as one.
type Step struct {
	// Tasks names the stage, and the values of its axes.
	Tasks, Uses, Run string
	// Params has a line for each parameter. Where one declares many figures or
	// tables by name, only the part for this result is given.
	Params []string
	Inputs []string
	// Axes says where the values of its axes came from, and Rows has a line for each row with its cells.
	Axes, Rows []string
	// Absent are the tasks that it would gather, had they written anything for it.
	Absent []string
	// Used lists the programs, packages and watched files, and Partial says that there may be more.
	Used    []readset.List
	Partial bool
	// Kept counts the tasks whose results stand by the user's word, of All.
	Kept, All int
}

// Steps returns the chain, nearest first.
func (p *Provenance) Steps() (steps []Step) {
	result := strings.TrimSuffix(path.Base(p.File.Path), path.Ext(p.File.Path))
	for _, tasks := range fold.Group(p.Chain, func(e *ledger.Entry) *ledger.Recipe { return e.Recipe }) {
		step, used := newStep(tasks, result), p.environment(tasks)
		step.Used, step.Partial = used.Lists(), used.Partial
		for _, source := range p.AxisSources(tasks[0].Stage) {
			step.Axes = append(step.Axes, source.String())
		}
		for _, task := range tasks {
			step.Absent = append(step.Absent, p.Absent[task.ID]...)
		}
		slices.SortFunc(step.Absent, filename.Compare)
		step.Rows, step.Absent = p.describeRows(tasks), slices.Compact(step.Absent)
		steps = append(steps, step)
	}
	return steps
}

// Environments returns, by stage, what the commands of the chain were seen to use.
func (p *Provenance) Environments() map[string]Environment {
	used := map[string]Environment{}
	for _, tasks := range fold.Group(p.Chain, func(e *ledger.Entry) string { return e.Stage }) {
		if ledger.Reads(tasks) != nil {
			used[tasks[0].Stage] = p.environment(tasks)
		}
	}
	return used
}

// Environment is the programs, packages and watched files of a stage.
type Environment = readset.Environment

// environment names files for the user at this machine, and so by their whole paths.
func (p *Provenance) environment(tasks []*ledger.Entry) Environment {
	return ledger.Reads(tasks).Environment(func(item readset.Item) string {
		if item.OnDisk() == "" || item.From == readset.Experiment || item.From == readset.Home {
			return item.Name()
		}
		if name, ok := realpath.Below(p.Experiment.Dir, item.OnDisk()); ok {
			return name
		}
		return item.OnDisk()
	})
}

func newStep(tasks []*ledger.Entry, result string) Step {
	var ids, inputs []string
	kept := 0
	seen := map[*ledger.Set]bool{}
	for _, task := range tasks {
		if ids = append(ids, task.ID); task.Kept {
			kept++
		}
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
	step.Kept, step.All = kept, len(tasks)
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
