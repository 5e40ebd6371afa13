package plan

import (
	"path"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/spec"
)

// FilePrefix begins the variable that names a task's own file.
const FilePrefix = "WUG_FILE_"

// Variables returns what the task's axes add to a command's environment.
func (t *Task) Variables() []ledger.Pair {
	var variables []ledger.Pair
	for i, axis := range t.Stage.Axes {
		value := t.Values[i]
		variables = append(variables, ledger.Pair{Name: axis.Name, Value: spec.VariableText(value.Node)})
		if value.Source != nil && slices.Contains(t.Stage.Each, axis) {
			variables = append(variables, ledger.Pair{Name: FilePrefix + axis.Name, Value: value.Source.Path})
		}
	}
	return variables
}

// FileVariables returns what a key needs to say which file belongs to which axis. It is nil
// unless the inputs leave that open: with two files axes, or an input named like an axis's file.
func (s *Stage) FileVariables() []ledger.Pair {
	var variables []ledger.Pair
	ambiguous := false
	for _, axis := range s.Axes {
		if axis.Files.Value != "" && slices.Contains(s.Each, axis) {
			variables = append(variables, ledger.Pair{Name: FilePrefix + axis.Name, Value: artifacts.Sum([]byte(path.Clean(axis.Files.Value))).String()})
			ambiguous = len(variables) > 1 || s.hasLookalike(axis)
		}
	}
	if !ambiguous {
		return nil
	}
	return variables
}

// hasLookalike reports whether some set of a stage's inputs may be one file that is
// named as a value of the axis is, and is not that value's file.
func (s *Stage) hasLookalike(axis *Axis) bool {
	var lone []string
	if len(s.Sources) == 1 {
		lone = append(lone, s.Sources[0].Path)
	}
	for _, input := range s.Upstream {
		lone = append(lone, input.Mount("", input.Pattern))
	}
	return slices.ContainsFunc(lone, func(name string) bool {
		return slices.ContainsFunc(axis.Values, func(v *Value) bool { return v.Text == stem(name) && v.Source.Path != name })
	})
}
