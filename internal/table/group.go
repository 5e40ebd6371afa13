package table

import (
	"maps"
	"slices"
	"strings"

	"github.com/wug/wug/internal/csvfile"
	"github.com/wug/wug/internal/problem"
)

// Group is the rows that share a value in each of some columns.
type Group struct {
	// Labels holds that value for each column, as first written but with a
	// decimal point in a number. It is "" for a missing value.
	Labels []string
	// Rows holds the indices of the group's rows in the table that was grouped.
	Rows []int
	*Table
}

// GroupBy splits the rows by the values of the given columns, of which the first
// varies slowest. A column of numbers is in ascending order, and any other in
// order of first appearance. With no columns, all rows are one group.
func (t *Table) GroupBy(names ...string) ([]Group, error) {
	columns, err := t.levelsOf(names)
	if err != nil {
		return nil, err
	}
	return t.groups(columns), nil
}

func (t *Table) groups(columns []levels) []Group {
	var groups []Group
	for rows := range runs(t.Len(), columns) {
		g := Group{Rows: rows, Table: &Table{files: t.files, rows: make([]rowID, len(rows))}}
		for i, row := range rows {
			g.rows[i] = t.rows[row]
		}
		for _, c := range columns {
			g.Labels = append(g.Labels, c.labels[c.ofRow[rows[0]]])
		}
		groups = append(groups, g)
	}
	return groups
}

// Levels returns the distinct labels of a column, in the order of GroupBy.
func (t *Table) Levels(name string) ([]string, error) {
	c, err := t.column(name)
	if err != nil {
		return nil, err
	}
	return c.levels().labels, nil
}

// Where returns the rows that hold, in each given column, one of its values.
// A number that is no label there matches as a number. A value that no row has
// is an error, as is a selection of no rows, or the loss of a baseline for no
// other reason than that it lacks a column.
func (t *Table) Where(conditions map[string][]string) (*Table, error) {
	if len(conditions) == 0 {
		return t, nil
	}
	names := slices.Sorted(maps.Keys(conditions))
	rejected, lacked := make([]bool, t.Len()), map[int]string{}
	for _, name := range names {
		if err := t.reject(rejected, lacked, name, conditions[name]); err != nil {
			return nil, err
		}
	}
	for _, row := range slices.Sorted(maps.Keys(lacked)) {
		if !rejected[row] {
			return nil, t.lacks(row, lacked[row], "where would leave it out").
				Hintf(`keep it by adding "" to the values of %s, or %s`, lacked[row], t.fileOf(row).howToLeaveOut())
		}
	}
	kept := t.Filter(func(row int) bool { return !rejected[row] })
	if kept.Len() == 0 {
		return nil, t.origin().Errorf("where: no row meets the conditions on %s", strings.Join(names, " and ")).
			Hintf("a row must have one of the listed values in every one of these columns")
	}
	return kept, nil
}

// reject marks the rows that have none of the values in a column. Those that
// lack the column it enters in lacked instead, under the column's name.
func (t *Table) reject(rejected []bool, lacked map[int]string, name string, values []string) error {
	c, err := t.column(name)
	if err != nil {
		return err
	}
	l := c.levels()
	wanted := make([]bool, len(l.labels))
	for _, value := range values {
		found := c.meantBy(value, l.labels)
		if len(found) == 0 {
			return t.origin().Errorf("no row has %q in column %q", value, name).Suggest(value, l.labels)
		}
		for _, level := range found {
			wanted[level] = true
		}
	}
	for row, level := range l.ofRow {
		switch {
		case wanted[level]:
		case c.field(row).isLacked:
			lacked[row] = name
		default:
			rejected[row] = true
		}
	}
	return nil
}

// meantBy returns the indices of the column's labels that a value of where
// selects. 3.10 selects 3.1 only if no label is 3.10.
func (c column) meantBy(value string, labels []string) (found []int) {
	if csvfile.IsMissingNumber(value) && c.isNumeric() {
		value = ""
	}
	if level := FindLabel(labels, value); level >= 0 {
		return []int{level}
	}
	// A decimal comma can be asked for as written.
	number, withPoint := csvfile.KeyOf(value), strings.Replace(value, ",", ".", 1)
	for level, label := range labels {
		if k := csvfile.Plain.Key(label); k == number || !k.IsText && label == withPoint {
			found = append(found, level)
		}
	}
	return found
}

// origin names the table's file or, for several, their path without axes.
func (t *Table) origin() problem.Place {
	name := t.files[0].HeaderPlace.File
	if len(t.files) > 1 {
		name = newInput(name).plainPath
	}
	return problem.In(name)
}
