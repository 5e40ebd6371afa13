package cells

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/internal/table"
)

// Source reads a table. Only its cells are kept, so few tables are in memory at once.
type Source func() (*table.Table, error)

// sheet is a table's cells.
type sheet struct {
	rows int
	// columns are those of names at first, and those of the comparison once laid out.
	names   []string
	columns []values
}

// readSheets reads the tables of one side. Pools has a *pool for each column's name.
func readSheets(ctx context.Context, sources []Source, pools *sync.Map) ([]sheet, error) {
	sheets := make([]sheet, len(sources))
	return sheets, parallel.For(ctx, len(sources), func(i int) error {
		t, err := sources[i]()
		if err != nil {
			return err
		}
		sheets[i].rows = t.Len()
		for _, name := range t.Columns() {
			p, _ := pools.LoadOrStore(name, &pool{known: map[string]uint32{}})
			column, err := readColumn(t, name, p.(*pool))
			if err != nil {
				return err
			}
			sheets[i].names, sheets[i].columns = append(sheets[i].names, strings.Clone(name)), append(sheets[i].columns, column)
		}
		return nil
	})
}

// layout is the tables of both sides, read by the same columns.
type layout struct {
	columns []Column
	sheets  []sheet
	// news is how many of the sheets, from the first, are the new side's.
	news     int
	byColumn map[int]partition
}

func layOut(ctx context.Context, oldSources, newSources []Source) (*layout, error) {
	var pools sync.Map
	old, err := readSheets(ctx, oldSources, &pools)
	if err != nil {
		return nil, err
	}
	now, err := readSheets(ctx, newSources, &pools)
	if err != nil {
		return nil, err
	}
	l := &layout{bothColumns(sharedColumns(old), sharedColumns(now)), slices.Concat(now, old), len(now), map[int]partition{}}
	for i, s := range l.sheets {
		absent := Added
		if i < l.news {
			absent = Removed
		}
		l.sheets[i] = sheet{rows: s.rows, columns: make([]values, len(l.columns))}
		for c, column := range l.columns {
			if column.State != absent {
				v := s.columns[indexOfName(s.names, column.Name, nil)]
				l.sheets[i].columns[c], l.columns[c].Numeric = v, column.Numeric && v.numeric
			}
		}
	}
	return l, nil
}

// bothColumns returns the new side's columns, and then those that only the old has.
// Each is Numeric until a table shows otherwise.
func bothColumns(oldNames, newNames []string) (columns []Column) {
	for _, name := range newNames {
		column := Column{Name: name, State: Added, Numeric: true}
		if i := indexOfName(oldNames, name, newNames); i >= 0 {
			// Closing the gap from the left is free while the columns keep their order.
			copy(oldNames[1:], oldNames[:i])
			column.State, oldNames = Same, oldNames[1:]
		}
		columns = append(columns, column)
	}
	for _, name := range oldNames {
		columns = append(columns, Column{Name: name, State: Removed, Numeric: true})
	}
	return columns
}

// sharedColumns returns the names that every table has.
func sharedColumns(sheets []sheet) []string {
	names := slices.Clone(sheets[0].names)
	for _, s := range sheets[1:] {
		if has := s.names; !slices.Equal(has, names) {
			names = slices.DeleteFunc(names, func(name string) bool { return !slices.Contains(has, name) })
		}
	}
	return names
}

// indexOfName finds a name, or else a spelling in another letter case that is not taken.
func indexOfName(names []string, name string, taken []string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) && !slices.Contains(taken, other) })
}
