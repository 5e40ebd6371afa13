package privacy

import (
	"cmp"
	"slices"

	"github.com/wug/wug/pipeline/internal/ledger"
)

// Rows is where an axis gets its values, if that is a table or a stage's outputs. Such values and
// their cells become the names and parameters of tasks, which no digest can stand in for.
type Rows struct {
	Axis string
	// From is the table or the glob as the user wrote it.
	From string
	// OnDisk is set for a table of the user's.
	OnDisk string
	// Writer is set for a stage's outputs, and Table is the output that has the rows, if one does.
	Writer, Table string
}

// addRows withholds the axes whose rows are withheld, and all that is handed those rows. A stage
// that becomes private may give values to another axis, so it goes on until nothing is added.
func (r *Rule) addRows(experiments []Facts, tasks []*ledger.Entry) {
	for again := true; again; {
		again = false
		for i, f := range experiments {
			for _, rows := range f.Rows {
				if _, known := r.rows[rows.Axis]; !known && r.withholdsRows(&f, r.declared[i], rows, tasks) {
					r.rows[rows.Axis], r.axes[rows.Axis], again = rows, true, true
					r.addHanded(rows, tasks)
					r.addNamed(&f, rows)
				}
			}
		}
	}
}

func (r *Rule) withholdsRows(f *Facts, isDeclared func(string) bool, rows Rows, tasks []*ledger.Entry) bool {
	switch {
	case rows.OnDisk != "" && isDeclared(rows.OnDisk):
		return true
	case !r.Any():
		return false
	case rows.OnDisk != "":
		content, err := f.Examine(rows.OnDisk)
		return err != nil || r.Bytes(content).Withheld()
	}
	return r.stages[rows.Writer] || slices.ContainsFunc(tasks, func(t *ledger.Entry) bool {
		if t.Stage != rows.Writer {
			return false
		}
		table, ok := ledger.Lookup(t.Outputs, rows.Table)
		return ok && r.Bytes(table.Content).Withheld()
	})
}

// addHanded makes private the stages that have an axis, and the built-in ones that gather it, since
// those get its values and cells as columns. It goes by tasks, so that it covers earlier rows too.
func (r *Rule) addHanded(rows Rows, tasks []*ledger.Entry) {
	hasAxis := func(name string) bool {
		return slices.ContainsFunc(ledger.Axes(name), func(axis ledger.Pair) bool { return axis.Name == rows.Axis })
	}
	gathers := func(set *ledger.Set) bool { return set.From != "" && len(set.Files) > 0 && hasAxis(set.Files[0].Path) }
	var having []*ledger.Entry
	for _, t := range tasks {
		if hasAxis(t.ID) {
			having = append(having, t)
		} else if t.Uses == "" || !slices.ContainsFunc(t.Inputs, gathers) {
			continue
		}
		r.stages[t.Stage], r.handed[t.Stage] = true, cmp.Or(r.handed[t.Stage], rows)
		r.addOutputs(t)
	}
	// The names of a row's files are cells, and a record does not tell them from the stage's other files.
	for at, contents := range ownInputs(having) {
		r.inputs[at] = Private
		for _, content := range contents {
			r.addSecret(at.path, content)
		}
	}
}

// addNamed withholds the files that the rows name, also where a row has no task.
func (r *Rule) addNamed(f *Facts, rows Rows) {
	for _, in := range f.Inputs {
		if in.Axis == rows.Axis {
			r.inputs[mount{in.Stage, in.Path}] = Private
		}
	}
}

// Handed returns the withheld rows that made a stage private, if any did.
func (r *Rule) Handed(stage string) (Rows, bool) {
	rows, ok := r.handed[stage]
	return rows, ok
}
