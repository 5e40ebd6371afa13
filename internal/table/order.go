package table

import (
	"cmp"
	"slices"

	"github.com/wug/wug/internal/problem"
)

// GroupInOrder is like GroupBy, with the values that order lists first.
func (t *Table) GroupInOrder(order []string, columns ...string) ([]Group, error) {
	levels, err := t.levelsOf(columns)
	if err != nil {
		return nil, err
	}
	groups := t.groups(levels)
	ranks := make([]map[string]int, len(columns))
	for i, column := range levels {
		ranks[i] = make(map[string]int, len(column.labels))
		for natural, label := range column.labels {
			ranks[i][label] = len(order) + natural
		}
		for rank, value := range slices.Backward(order) {
			if level := FindLabel(column.labels, value); level >= 0 {
				ranks[i][column.labels[level]] = rank
			}
		}
	}
	slices.SortStableFunc(groups, func(g, h Group) int {
		for i, rank := range ranks {
			if c := cmp.Compare(rank[g.Labels[i]], rank[h.Labels[i]]); c != 0 {
				return c
			}
		}
		return 0
	})
	return groups, nil
}

// NoteUnusedOrder reports the values of order that no row has in any of the columns.
// They are no error, since a small sample may lack a group by chance.
func (t *Table) NoteUnusedOrder(order, columns []string, notef Notef) error {
	if len(order) == 0 {
		return nil
	}
	var known []string
	for _, name := range columns {
		levels, err := t.Levels(name)
		if err != nil {
			return err
		}
		known = append(known, levels...)
	}
	for _, value := range order {
		if FindLabel(known, value) < 0 {
			notef("%v", problem.Errorf("order: no group or level is called %q", value).Suggest(value, known))
		}
	}
	return nil
}
