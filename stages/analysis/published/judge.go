package published

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/table"
)

// The verdicts.
const (
	agrees  = "agrees"
	differs = "differs"
	noValue = "no value"
)

// judge compares claims with the cells of a task's inputs.
type judge struct {
	loader *table.Loader
	notef  table.Notef
}

// value returns the cells published, ours, tolerance and verdict.
func (j judge) value(at problem.Place, v value) ([]table.Value, error) {
	ours, err := j.read(at, v.CellRef)
	if err != nil {
		return nil, err
	}
	verdict := differs
	if math.IsNaN(ours) {
		verdict = noValue
	} else if within(ours, v.Published.value, v.Tolerance.value) {
		verdict = agrees
	}
	return []table.Value{
		table.Number(v.Published.value, v.Published.places),
		table.Number(ours, max(v.Published.places, v.Tolerance.places, 2)),
		table.Number(v.Tolerance.value, v.Tolerance.places),
		table.Text(verdict),
	}, nil
}

// conclusion returns the cells condition, ours and verdict.
func (j judge) conclusion(at problem.Place, c conclusion) ([]table.Value, error) {
	cells := map[string]float64{}
	var ours, conditions []string
	for _, name := range c.names() {
		v, err := j.read(at, c.cell(name))
		if err != nil {
			return nil, err
		}
		if cells[name] = v; !math.IsNaN(v) {
			ours = append(ours, name+" = "+strconv.FormatFloat(v, 'g', 4, 64))
		}
	}
	for _, comparison := range c.Holds {
		conditions = append(conditions, comparison.String())
	}
	return table.Texts([]string{strings.Join(conditions, ", "), strings.Join(ours, ", "), c.verdict(cells)}), nil
}

// verdict takes the value of each of the conclusion's names.
func (c conclusion) verdict(cells map[string]float64) string {
	switch {
	case slices.ContainsFunc(slices.Collect(maps.Values(cells)), math.IsNaN):
		return noValue
	case slices.ContainsFunc(c.Holds, func(h comparison) bool { return !h.holds(cells) }):
		return differs
	}
	return agrees
}

// read returns the number in a cell, or NaN if the results have none. An absent
// row is no error, since a small sample may lack a group by chance.
func (j judge) read(at problem.Place, ref table.CellRef) (float64, error) {
	all, err := j.loader.Load(ref.Whole())
	if err != nil {
		return 0, atClaim(at, err)
	}
	for _, column := range append(slices.Sorted(maps.Keys(ref.Where)), ref.Column) {
		if _, err := all.Texts(column); err != nil {
			return 0, atClaim(at, err)
		}
	}
	if _, err := all.Where(ref.Where); err != nil {
		j.notef("%v", atClaim(at, err))
		return math.NaN(), nil
	}
	switch cell, err := j.loader.Cell(ref); {
	case err != nil:
		return 0, atClaim(at, err)
	case cell.IsMissing:
		j.notef("%s: %s has no value in %s", at, cell.Place, ref.Column)
		return math.NaN(), nil
	case !cell.IsNumber:
		return 0, at.Errorf("%s has %q in %s, which is not a number", cell.Place, cell.Text, ref.Column)
	default:
		return cell.Number, nil
	}
}

// atClaim puts the line of a claim before an error about the data that it names.
func atClaim(at problem.Place, err error) error {
	var fault *problem.Error
	if !errors.As(err, &fault) {
		return err
	}
	cause := fault.Cause
	if fault.File != "" {
		cause = fault.Place.String() + ": " + cause
	}
	return &problem.Error{Place: at, Cause: cause, Hint: fault.Hint}
}
