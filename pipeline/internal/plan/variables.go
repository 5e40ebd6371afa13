package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/axisfolder"
	"github.com/wug/wug/internal/csvfile"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/spec"
)

// FilePrefix begins the variable that names a task's own file.
const FilePrefix = "WUG_FILE_"

// cell is a column of an axis that sets one of a stage's parameters.
type cell struct {
	name string
	// row is the axis's position among a task's Rows.
	row, column int
}

// withRows returns the axes under each that have rows, in the order of a task's Rows.
func (s *Stage) withRows() []*Axis {
	return slices.DeleteFunc(slices.Clone(s.Each), func(a *Axis) bool { return !a.HasRows() })
}

// cellsOf returns the parameters that a stage takes from the rows of its axes.
func (x *Expansion) cellsOf(s *Stage) (cells []cell, err error) {
	setBy := map[string]string{}
	for i, axis := range s.Axes {
		if s.takes[i] {
			setBy[axis.Name] = "the axis of that name"
		}
	}
	for row, axis := range s.withRows() {
		for column, header := range x.Known(axis).Columns {
			switch name, err := s.TakesCell(header.Value); {
			case err != nil:
				return nil, problem.At(header.Place, err)
			case setBy[name] != "":
				return nil, header.Errorf("the column %q would set %s of %s, and so does %s", header.Value, name, s.Name, setBy[name]).
					Hintf("rename one of the two; if that column names the values, say so with key")
			case name != "":
				cells, setBy[name] = append(cells, cell{name, row, column}), fmt.Sprintf("the column %q of %s", header.Value, axis.Name)
			}
		}
	}
	return cells, nil
}

// checkColumns refuses a column that no stage takes, and that is nearly a built-in's parameter.
// Any other may be there to be analysed.
func (p *Plan) checkColumns() error {
	for _, axis := range p.Axes {
		for _, column := range axis.Columns {
			var params []string
			taken := slices.ContainsFunc(axis.Paths, func(name Column) bool { return sameName(name.Value, column.Value) })
			for _, s := range p.Stages {
				if name, err := s.TakesCell(column.Value); slices.Contains(s.Each, axis) && (name != "" || err != nil) {
					taken = true
				} else if slices.Contains(s.Each, axis) {
					for _, field := range yamlfile.Fields(s.Uses.Params) {
						params = append(params, field.Name)
					}
				}
			}
			if near, ok := problem.Nearest(column.Value, params); ok && !taken {
				return column.Errorf("no stage with axis %s under each has a parameter %s", axis.Name, column.Value).Hintf("did you mean %q? If not, give the column another name", near)
			}
		}
	}
	return nil
}

// settings appends the parameters that the task's axes set, sorted by name.
func (t *Task) settings(cells []cell, settings []spec.Setting) []spec.Setting {
	for i, v := range t.Values {
		if t.Stage.takes[i] {
			settings = append(settings, spec.Setting{Name: t.Stage.Axes[i].Name, Value: v.Node})
		}
	}
	for _, c := range cells {
		value := t.Rows[c.row].Cell(c.column)
		if value != nil && t.Stage.Uses != nil && value.Kind == yamlfile.String && csvfile.IsMissing(value.Text) {
			value = nil // an empty cell leaves a built-in its default
		}
		settings = append(settings, spec.Setting{Name: c.name, Value: value})
	}
	slices.SortFunc(settings, func(a, b spec.Setting) int { return cmp.Compare(a.Name, b.Name) })
	return settings
}

// Variables returns what the task's axes add to a command's environment.
func (t *Task) Variables() []ledger.Pair {
	variables := make([]ledger.Pair, len(t.Params.ByAxis))
	for i, p := range t.Params.ByAxis {
		variables[i] = p
		if p.Value == "null" || p.Value[0] == '"' {
			variables[i].Value = ""
			_ = json.Unmarshal([]byte(p.Value), &variables[i].Value) // it was written as JSON
		}
	}
	for i, axis := range t.Stage.withRows() {
		if file := t.Rows[i].File; file != "" {
			variables = append(variables, ledger.Pair{Name: FilePrefix + axis.Name, Value: file})
		}
	}
	return variables
}

// FileVariables keys which file is which axis's, where a task's inputs alone do not tell.
// They do for a lone axis of the user's files, each named by its stem, unless another input
// could pass for a task's own.
func (s *Stage) FileVariables() []ledger.Pair {
	var variables []ledger.Pair
	ambiguous := false
	for _, axis := range s.Axes {
		if axis.Files.Value != "" && slices.Contains(s.Each, axis) {
			variables = append(variables, ledger.Pair{Name: FilePrefix + axis.Name, Value: artifacts.Sum([]byte(path.Clean(axis.Files.Value))).String()})
			ambiguous = len(variables) > 1 || axis.Writer != nil || s.hasLookalike(axis)
		}
	}
	if !ambiguous {
		return nil
	}
	return variables
}

// hasLookalike reports whether a value is not just a file's stem, or some set of the stage's
// inputs may be one file that is named as a value is, and is not that value's file.
func (s *Stage) hasLookalike(axis *Axis) bool {
	lone := map[string][]string{}
	if len(s.Sources) == 1 {
		lone[stem(s.Sources[0].Path)] = []string{s.Sources[0].Path}
	}
	for _, input := range s.Upstream {
		name := input.Mount("", input.Pattern)
		lone[stem(name)] = append(lone[stem(name)], name)
	}
	return slices.ContainsFunc(axis.Rows, func(row *Row) bool {
		return row.Text != stem(row.Sources[0].Path) || slices.ContainsFunc(lone[row.Text], func(name string) bool { return name != row.File })
	})
}

// GatheredCells returns the cells of the axes that a built-in stage gathers, and a digest of each axis's.
func (x *Expansion) GatheredCells(s *Stage) (cells axisfolder.Cells, digests []ledger.Pair) {
	var gathered []*Axis
	for _, input := range s.Upstream {
		gathered = append(gathered, input.Gathers...)
	}
	for _, axis := range among(x.plan.Axes, gathered) {
		// Where each task of a stage has values of its own, a value's name does not tell its row.
		known := x.Known(axis)
		if len(known.Columns) == 0 || axis.Writer != nil && len(axis.Writer.Axes) > 0 {
			continue
		}
		sheet := axisfolder.Sheet{Columns: known.columnNames(), Rows: make(map[string][]string, len(known.Rows))}
		for _, row := range known.Rows {
			sheet.Rows[row.Text] = make([]string, len(known.Columns))
			for i, cell := range row.Cells {
				if cell != nil {
					sheet.Rows[row.Text][i] = spec.VariableText(cell)
				}
			}
		}
		if cells == nil {
			cells = axisfolder.Cells{}
		}
		text, _ := json.Marshal(sheet) // texts cannot fail
		cells[axis.Name], digests = sheet, append(digests, ledger.Pair{Name: ledger.CellsPrefix + axis.Name, Value: artifacts.Sum(text).String()})
	}
	return cells, digests
}
