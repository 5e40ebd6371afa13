package table

import (
	"fmt"
	"testing"
)

func TestPartsDoNotShow(t *testing.T) {
	const rows = 2*partSize + 10
	data := []byte("g,y,bad\n")
	for row := range rows {
		// Each part meets the groups in another order, and the last has one of its own.
		group, bad := row%3, "0"
		if row == rows-1 {
			group = 3
		}
		if row >= 2*partSize-1 {
			bad = "x"
		}
		data = fmt.Appendf(data, "g%d,%d,%s\n", group, group, bad)
	}
	table := must(Parse("x.csv", data))
	check(t, must(table.Levels("g")), []string{"g0", "g1", "g2", "g3"})
	ys := must(table.Numbers("y"))
	for row, group := range must(table.IndexBy("g")) {
		if float64(group) != ys[row] {
			t.Fatalf("row %d is in group %d, not %g", row, group, ys[row])
		}
	}
	_, err := table.Numbers("bad")
	checkProblem(t, err, fmt.Sprintf("x.csv:%d:", 2*partSize+1))
}
