package plot

import (
	"maps"
	"slices"

	"github.com/wug/wug/figures"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/stages/analysis"
)

// Params are the parameters of the stage.
type Params struct {
	Figures map[string]Figure `json:"figures" required:"true" help:"the figures to draw, by name; each is written as NAME.pdf, NAME.svg and NAME.png"`
}

// Figure is a choice of rows, and how to draw them.
type Figure struct {
	table.Source
	Nth map[string]int `json:"nth" min:"1" help:"keep only the rows with the nth value of a column, such as {seed: 2} for the second lowest seed; {seed} in the title or caption then stands for that value. If there are fewer values, the figure is left out"`
	figures.Description
}

func (p Params) names() []string { return slices.Sorted(maps.Keys(p.Figures)) }

// Validate checks that each figure's name suits a file on any system.
func (p Params) Validate() error {
	return analysis.CheckNames("figures", p.Figures, "{curve: {x: epoch, y: accuracy}}")
}
