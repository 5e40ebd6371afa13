package inspect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/pipeline/internal/ledger"
)

// AxisSource is where an axis that a stage has under each gets its values.
type AxisSource struct {
	Axis string `json:"axis"`
	// From is a table or a glob, as the experiment file has it.
	From string `json:"from"`
	// DecidedBy is the stage that writes it, if one does.
	DecidedBy string `json:"decided_by,omitempty"`
}

func (s AxisSource) String() string {
	if s.DecidedBy != "" {
		return fmt.Sprintf("%s, decided by %s in %s", s.Axis, s.DecidedBy, s.From)
	}
	return s.Axis + ", from " + s.From
}

// AxisSources lists the tables and the stages that give values to a stage's own axes.
func (p *Provenance) AxisSources(stage string) (sources []AxisSource) {
	s, err := p.Experiment.Stage(stage)
	if err != nil {
		return nil
	}
	for _, axis := range s.Each {
		switch {
		case axis.Writer != nil:
			sources = append(sources, AxisSource{axis.Name, axis.Source().Value, axis.Writer.Name})
		case axis.Sheet != nil:
			sources = append(sources, AxisSource{Axis: axis.Name, From: axis.Table.Value})
		}
	}
	return sources
}

// describeRows gives a line for each row that some tasks of one stage were made from, with the cells that they got.
func (p *Provenance) describeRows(tasks []*ledger.Entry) []string {
	const most = 8
	withRows := map[string]bool{}
	for _, axis := range p.Experiment.Axes {
		withRows[axis.Name] = axis.Table.Value != "" || axis.Axis.Rows != nil
	}
	var lines []string
	for _, task := range tasks {
		var names, cells []string
		for _, axis := range ledger.Axes(task.ID) {
			if withRows[axis.Name] {
				names = append(names, axis.Name+"="+axis.Value)
			}
		}
		for _, cell := range task.Cells() {
			cells = append(cells, cell.Name+" "+fold.Clip(cell.Value, 60))
		}
		if cells != nil {
			lines = append(lines, strings.TrimPrefix(strings.Join(names, " ")+": ", ": ")+strings.Join(cells, ", "))
		}
	}
	slices.Sort(lines)
	if lines = slices.Compact(lines); len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more, which --json lists", len(lines)-most))
	}
	return lines
}
