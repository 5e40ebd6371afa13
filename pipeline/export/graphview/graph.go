// Package graphview shows an experiment's stages and what each reads: as text, JSON,
// Graphviz's DOT, Mermaid or SVG. It shows stages and not tasks, so a hundred seeds look
// like three.
package graphview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/internal/plan"
)

// Graph is the shape of an experiment. Its JSON is that of wug graph --json.
type Graph struct {
	Axes []Axis `json:"axes"`
	// Stages each come after those they read.
	Stages []Stage `json:"stages"`
}

// Axis is a name with the values that tasks are run for.
type Axis struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Stage is one stage, with all that it reads.
type Stage struct {
	Name string `json:"name"`
	Uses string `json:"uses"`
	// Axes are those that the stage has one task for each combination of.
	Axes  []string `json:"axes"`
	Tasks int      `json:"tasks"`
	// Inputs has one entry for each stage that this one reads.
	Inputs []Input `json:"inputs"`
	// Files are the user's own, at the paths where the tasks see them.
	Files []string `json:"files"`
}

// Input is another stage that a stage reads.
type Input struct {
	Stage string `json:"stage"`
	// Gathers are the axes of that stage which the reader does not have.
	Gathers []string `json:"gathers"`
}

// New returns the graph of an experiment.
func New(e *pipeline.Experiment, known *plan.Expansion) *Graph {
	g := &Graph{Axes: []Axis{}}
	for _, a := range e.Axes {
		axis := Axis{Name: a.Name}
		for _, v := range cmp.Or(known.Known(a), a).Values {
			axis.Values = append(axis.Values, v.Text)
		}
		g.Axes = append(g.Axes, axis)
	}
	for _, s := range e.Stages {
		g.Stages = append(g.Stages, Stage{
			Name: s.Name, Uses: s.Does(), Axes: names(s.Axes), Tasks: len(known.Tasks[s]), Inputs: inputs(s), Files: files(s),
		})
	}
	return g
}

func names(axes []*plan.Axis) []string {
	names := make([]string, len(axes))
	for i, a := range axes {
		names[i] = a.Name
	}
	return names
}

func inputs(s *plan.Stage) []Input {
	list, seen := []Input{}, map[*plan.Stage]bool{}
	for _, u := range s.Upstream {
		if !seen[u.Stage] {
			seen[u.Stage] = true
			list = append(list, Input{Stage: u.Stage.Name, Gathers: names(u.Gathers)})
		}
	}
	return list
}

func files(s *plan.Stage) []string {
	paths := []string{}
	for source := range s.AllSources {
		paths = append(paths, source.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// size says how many tasks the stage has, and why.
func (s *Stage) size() string {
	tasks := english.Plural(s.Tasks, "task", "")
	if len(s.Axes) == 0 {
		return tasks
	}
	return tasks + " by " + strings.Join(s.Axes, " × ")
}

// gathering says what gathering some axes is called on a label.
func gathering(axes []string) string {
	if len(axes) == 0 {
		return ""
	}
	return "gathers " + english.WordSeries(axes, "and")
}
