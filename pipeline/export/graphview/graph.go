// Package graphview shows an experiment's stages and what each reads: as text, JSON,
// Graphviz's DOT, Mermaid or SVG. It shows stages and not tasks, so a hundred seeds look
// like three.
package graphview

import (
	"cmp"
	"context"
	"fmt"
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
	// KnownAfter is the stage that has yet to give the values, if one has.
	KnownAfter string `json:"known_after,omitempty"`
}

// Stage is one stage, with all that it reads.
type Stage struct {
	Name string `json:"name"`
	Uses string `json:"uses"`
	// Axes are those that the stage has one task for each combination of.
	Axes  []string `json:"axes"`
	Tasks int      `json:"tasks"`
	// Dropped counts those that dropped out, which Tasks leaves out.
	Dropped int `json:"dropped,omitempty"`
	// KnownAfter is the stage that must run before the tasks can be counted, if one must.
	KnownAfter string `json:"known_after,omitempty"`
	// Inputs has one entry for each stage that this one reads, or that gives values to its axes.
	Inputs []Input `json:"inputs"`
	// Files are the user's own, at the paths where the tasks see them.
	Files []string `json:"files"`
	// Folders are the values of its axes that are folders. A drawing has them in place of their files.
	Folders []string `json:"folders,omitempty"`
}

// Input is another stage that a stage reads.
type Input struct {
	Stage string `json:"stage"`
	// Gathers are the axes of that stage which the reader does not have.
	Gathers []string `json:"gathers"`
	// Selects are the AXIS=VALUE that the reader names.
	Selects []string `json:"selects,omitempty"`
	// Gives are the reader's axes whose values come from that stage.
	Gives []string `json:"gives,omitempty"`
}

// Read returns the graph of an experiment, with what its results have decided so far.
func Read(ctx context.Context, e *pipeline.Experiment) (*Graph, error) {
	// A view reads all the user's files, so it is taken only where results can decide something.
	isDecided := func(a *plan.Axis) bool { return a.Writer != nil }
	if !slices.ContainsFunc(e.Axes, isDecided) && !slices.ContainsFunc(e.Stages, func(s *plan.Stage) bool { return s.MayDrop }) {
		known, err := e.Expand()
		if err != nil {
			return nil, err
		}
		return New(e, known, nil), nil
	}
	view, err := e.View(ctx, pipeline.StatusOptions{})
	if err != nil {
		return nil, err
	}
	return New(e, view.Expansion, view.Dropped), nil
}

// New returns the graph of an experiment with some known tasks, of which some have dropped out.
func New(e *pipeline.Experiment, known *plan.Expansion, dropped []string) *Graph {
	g := &Graph{Axes: []Axis{}}
	for _, a := range e.Axes {
		axis := Axis{Name: a.Name, Values: []string{}}
		if known.Known(a) == nil {
			axis.KnownAfter = a.Writer.Name
		}
		for _, v := range cmp.Or(known.Known(a), a).Values {
			axis.Values = append(axis.Values, v.Text)
		}
		g.Axes = append(g.Axes, axis)
	}
	for _, s := range e.Stages {
		drawn := Stage{Name: s.Name, Uses: s.Does(), Axes: names(s.Axes), Inputs: inputs(s), Files: files(s), Folders: folders(s)}
		for _, id := range dropped {
			if strings.HasPrefix(id+"/", s.Name+"/") {
				drawn.Dropped++
			}
		}
		if after := known.KnownAfter(s); after != nil {
			drawn.KnownAfter = after.Name
		}
		drawn.Tasks = len(known.Tasks[s]) - drawn.Dropped
		g.Stages = append(g.Stages, drawn)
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
	list := []Input{}
	from := func(above *plan.Stage) *Input {
		i := slices.IndexFunc(list, func(input Input) bool { return input.Stage == above.Name })
		if i < 0 {
			i, list = len(list), append(list, Input{Stage: above.Name, Gathers: []string{}})
		}
		return &list[i]
	}
	union := func(a []string, b ...string) []string {
		a = append(a, b...)
		slices.Sort(a)
		return slices.Compact(a)
	}
	for _, u := range s.Upstream {
		input := from(u.Stage)
		input.Gathers = union(input.Gathers, names(u.Gathers)...)
		for _, clause := range u.Selects {
			for value := range clause.Values {
				input.Selects = union(input.Selects, clause.Axis.Name+"="+value)
			}
		}
	}
	for _, a := range s.Each {
		if a.Writer != nil {
			input := from(a.Writer)
			input.Gives = union(input.Gives, a.Name)
		}
	}
	return list
}

// label says what is particular about an input, or gives "".
func (in Input) label() string {
	var parts []string
	if len(in.Gives) > 0 {
		parts = append(parts, "gives "+english.WordSeries(in.Gives, "and"))
	}
	if len(in.Selects) > 0 {
		parts = append(parts, quoteControls(strings.Join(in.Selects, ", ")))
	}
	if len(in.Gathers) > 0 {
		parts = append(parts, gathering(in.Gathers))
	}
	return strings.Join(parts, "; ")
}

func folders(s *plan.Stage) (paths []string) {
	for _, a := range s.Each {
		if strings.HasSuffix(a.Files.Value, "/") {
			for _, row := range a.Rows {
				paths = append(paths, row.File)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

func files(s *plan.Stage) []string {
	paths := []string{}
	for source := range s.AllSources {
		paths = append(paths, source.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// size says how many tasks the stage has, and why, in one or two phrases.
func (s *Stage) size() []string {
	tasks := english.Plural(s.Tasks, "task", "")
	if s.KnownAfter != "" {
		tasks = "tasks"
	}
	if len(s.Axes) > 0 {
		tasks += " by " + strings.Join(s.Axes, " × ")
	}
	switch {
	case s.KnownAfter != "":
		return []string{tasks, "known after " + s.KnownAfter}
	case s.Dropped > 0:
		return []string{tasks, fmt.Sprintf("%d more dropped out", s.Dropped)}
	}
	return []string{tasks}
}

// gathering says what gathering some axes is called on a label.
func gathering(axes []string) string {
	if len(axes) == 0 {
		return ""
	}
	return "gathers " + english.WordSeries(axes, "and")
}
