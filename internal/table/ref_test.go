package table

import "testing"

func TestCellRef(t *testing.T) {
	loader := NewLoader(inputs("t.csv", "group;mean;note\na;1,5;fine\nb;NaN;\n"))
	ref := func(group, column string) CellRef {
		return CellRef{Source{Where: map[string]Condition{"group": Is(group)}}, column}
	}
	cell := must(loader.Cell(ref("a", "Mean")))
	check(t, []any{cell.Number, cell.IsNumber, cell.Line}, []any{1.5, true, 2})
	check(t, must(loader.Cell(ref("a", "note"))).Text, "fine")
	check(t, must(loader.Cell(ref("b", "mean"))).IsMissing, true)

	_, err := loader.Cell(ref("c", "mean"))
	checkProblem(t, err, `no row has "c"`)
	_, err = loader.Cell(CellRef{Column: "mean"})
	checkProblem(t, err, "2 rows match", "group: a")
	_, err = loader.Cell(ref("a", ""))
	checkProblem(t, err, "group, mean, note")
}
