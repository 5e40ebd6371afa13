package spec

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
)

// Input is an entry under inputs: the outputs of a stage, or else the user's files.
type Input struct {
	problem.Place
	// From is nil for the user's files.
	From *Stage
	// Pattern is a file, folder or glob. Among a stage's outputs, "." is all of them.
	Pattern string
	// Name is the user's name for the input, if it has one.
	Name string
}

// MayBeAbsent reports whether a task of From may leave out all that the input names.
func (in Input) MayBeAbsent() bool {
	return in.From.Command != nil && slices.ContainsFunc(in.From.Command.Optional, func(optional string) bool {
		return glob.Covers(optional, in.Pattern) || glob.Covers(in.Pattern, optional)
	})
}

// Mount returns the path at which a task sees a stage's output that the pattern covers.
// gathered is the AXIS=VALUE folders of the task that wrote it, if any are gathered.
func (in Input) Mount(gathered, output string) string {
	if in.Name == "" || gathered != "" {
		return path.Join(cmp.Or(in.Name, in.From.Name), gathered, output)
	}
	return path.Join(in.Name, Below(in.Pattern, output))
}

// Below returns the part of a file's path that a pattern which covers it leaves open.
func Below(pattern, file string) string {
	for _, fixed := range []string{pattern, glob.Base(pattern)} {
		if rest, ok := strings.CutPrefix(file+"/", fixed+"/"); ok {
			return path.Clean(rest)
		}
	}
	return file
}

func (e *Experiment) readInputs(s *Stage) error {
	node := s.Keys.Inputs
	if node == nil || node.Kind == yamlfile.Null {
		return nil
	}
	for _, item := range items(node) {
		if item.Kind != yamlfile.Map {
			if err := e.readInput(s, "", item); err != nil {
				return err
			}
		}
		for _, renamed := range item.Entries {
			name := path.Clean(renamed.Key.Text)
			if err := filename.Check(name); err != nil {
				return problem.At(renamed.Key.Place, err)
			}
			if err := e.readInput(s, name, renamed.Value); err != nil {
				return err
			}
		}
	}
	return nil
}

func (e *Experiment) readInput(s *Stage, name string, node *yamlfile.Node) error {
	if node.Text == "" || node.Kind == yamlfile.Null {
		return node.Errorf("an input must be a stage, a file, a folder or a glob").Hintf("write, for instance, inputs: [train, data/, fit.py]")
	}
	input := Input{Place: node.Place, Pattern: node.Text, Name: name}
	if first, rest, _ := strings.Cut(node.Text, "/"); e.byName[first] != nil {
		input.From, input.Pattern = e.byName[first], path.Clean(rest)
		if err := filename.Check(input.Pattern); err != nil && input.Pattern != "." {
			return problem.At(node.Place, err)
		}
	}
	s.Inputs = append(s.Inputs, input)
	return nil
}

// items returns a list's items, or else the node as the only one.
func items(node *yamlfile.Node) []*yamlfile.Node {
	if node.Kind == yamlfile.List {
		return node.Items
	}
	return []*yamlfile.Node{node}
}
