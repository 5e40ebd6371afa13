package main_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
)

// randomAxes has one of each kind. The first stage gives the values of pick, and the second those of part.
var randomAxes = []string{"seed", "who", "row", "dir", "pick", "part"}

// randomShape is what a stage's place in its study makes of it.
type randomShape struct {
	axes []string
	// late says that its tasks are known only during a run, and may be none.
	late bool
}

type randomStageJSON struct {
	Run      string                     `json:"run"`
	Params   map[string]json.RawMessage `json:"params"`
	Inputs   []json.RawMessage          `json:"inputs,omitempty"`
	Each     []string                   `json:"each,omitempty"`
	Gather   []string                   `json:"gather,omitempty"`
	Only     map[string]int             `json:"only,omitempty"`
	Except   []map[string]string        `json:"except,omitempty"`
	Outputs  []string                   `json:"outputs"`
	Optional []string                   `json:"optional"`
}

// experiment returns the experiment file, with each stage's inputs in a new order.
func (s *randomStudy) experiment(t *testing.T) []byte {
	stages, shapes := map[string]randomStageJSON{}, map[*randomStage]randomShape{}
	for _, stage := range s.stages {
		stages[stage.name], shapes[stage] = s.declare(stage, shapes)
	}
	seeds, err := json.Marshal(s.seeds)
	must(t, err)
	text, err := json.Marshal(stages)
	must(t, err)
	return fmt.Appendf(nil, `axes:
  seed: %s
  who: {files: data/*.txt}
  row: {table: sheet.csv, paths: [file]}
  dir: {files: dirs/*/}
  pick: {table: %s/picks.csv}
  part: {files: %s/parts/*}
stages: %s
`, seeds, s.stages[0].name, s.stages[1].name, text)
}

// declare leaves out whatever the stages above, whose shapes it is given, would make invalid.
func (s *randomStudy) declare(stage *randomStage, above map[*randomStage]randomShape) (out randomStageJSON, shape randomShape) {
	out = randomStageJSON{Run: stage.command(), Params: stage.params, Outputs: []string{"fine", "coarse", "picks.csv", "parts/"}, Optional: []string{"maybe"}}
	for _, source := range stage.sources {
		out.Inputs = append(out.Inputs, fmt.Appendf(nil, "%q", source))
	}
	var own, inherited []string
	for _, read := range stage.reads {
		name, axes := read.from.name, above[read.from].axes
		if shape.late = shape.late || above[read.from].late; read.selects && !above[read.from].late && slices.Contains(axes, "seed") {
			name, axes = fmt.Sprint(name, "/seed=", s.seeds[0]), allBut(axes, "seed")
		}
		input := fmt.Appendf(nil, "%q", name+read.part)
		if read.alias != "" {
			input = fmt.Appendf(nil, "{%q: %s}", read.alias, input)
		}
		out.Inputs, inherited = append(out.Inputs, input), append(inherited, axes...)
	}
	s.Shuffle(len(out.Inputs), func(i, j int) { out.Inputs[i], out.Inputs[j] = out.Inputs[j], out.Inputs[i] })
	for _, axis := range stage.each {
		if i := slices.Index([]string{"pick", "part"}, axis); i >= 0 {
			writer, isAbove := above[s.stages[i]]
			if !isAbove {
				continue
			}
			own, shape.late = append(own, writer.axes...), true
		}
		own, out.Each = append(own, axis), append(out.Each, axis)
	}
	for _, axis := range randomAxes {
		switch {
		case slices.Contains(inherited, axis) && slices.Contains(stage.gather, axis) && !slices.Contains(own, axis):
			out.Gather = append(out.Gather, axis)
		case slices.Contains(inherited, axis) || slices.Contains(own, axis):
			shape.axes = append(shape.axes, axis)
		default:
			continue
		}
		if axis == "seed" && stage.only {
			out.Only = map[string]int{axis: s.seeds[0]}
		}
		if value := s.spareValue(axis); value != "" && slices.Contains(stage.except, axis) {
			out.Except = append(out.Except, map[string]string{axis: value})
		}
	}
	return out, shape
}

// spareValue returns a value that except may name and that leaves the axis another, or "".
func (s *randomStudy) spareValue(axis string) string {
	switch {
	case axis == "pick", axis == "part":
		return "v4"
	case axis == "who" && s.files["data/b.txt"].text != "", axis == "row" && s.sheet["b"] != "", axis == "dir" && s.files["dirs/b/c.txt"].text != "":
		return "b"
	}
	return ""
}

func allBut(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
}
