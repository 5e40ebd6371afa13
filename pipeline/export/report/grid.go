package report

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/table"
)

// What the page shows of one table.
const (
	mostTableBytes = 16 << 20
	mostColumns    = 20
	// mostRows is for a table that was written for reading, and mostPlainRows for
	// a bare CSV. Of a longer CSV, sampleRows show what it holds.
	mostRows      = 200
	mostPlainRows = 40
	sampleRows    = 8
)

// A table of claims has these columns, and agrees is its verdict of success.
const (
	oursColumn    = "ours"
	verdictColumn = "verdict"
	agrees        = "agrees"
)

// grid is a table as the page shows it, or else a note that says why there is none.
type grid struct {
	Note   string
	Header []cell
	Rows   []row
	// AllRows and AllColumns count what the file has.
	AllRows, AllColumns int
	// Tally counts each verdict of a table of claims.
	Tally []tally
}

type row struct {
	Cells []cell
	// Missed marks a claim whose verdict is not that it agrees.
	Missed bool
}

type cell struct {
	Text, Column string
	IsNumber     bool
}

type tally struct {
	Verdict string
	Count   int
}

// newGrid shows the rows of a result's Markdown, which are rounded for reading,
// or else those of its CSV.
func newGrid(written [][]string, sheet file) *grid {
	if written != nil {
		return layOut(written, mostRows)
	}
	name := path.Base(sheet.Path)
	if sheet.Size > mostTableBytes {
		return &grid{Note: name + " is too large to show."}
	}
	data, err := sheet.read()
	if err != nil {
		return &grid{Note: name + " is missing, or is not as its stage wrote it."}
	}
	rows, err := readSheet(name, data)
	if err != nil {
		return &grid{Note: fmt.Sprintf("This is not a tidy table (%s).", fold.Clip(problem.Cause(err), mostCellRunes))}
	}
	if len(rows)-1 > mostPlainRows && verdictAt(rows[0]) < 0 {
		return layOut(rows, sampleRows)
	}
	return layOut(rows, mostRows)
}

// readSheet returns a CSV's header and rows.
func readSheet(name string, data []byte) ([][]string, error) {
	t, err := table.Parse(name, data)
	if err != nil {
		return nil, err
	}
	rows := make([][]string, 1+t.Len())
	rows[0] = t.Columns()
	width := len(rows[0])
	all := make([]string, t.Len()*width)
	for i := range t.Len() {
		rows[1+i] = all[i*width : (i+1)*width]
	}
	for c, column := range rows[0] {
		texts, err := t.Texts(column)
		if err != nil {
			return nil, err
		}
		for i, text := range texts {
			rows[1+i][c] = text
		}
	}
	return rows, nil
}

func layOut(all [][]string, most int) *grid {
	header, rows := all[0], all[1:]
	g := &grid{AllRows: len(rows), AllColumns: len(header)}
	shown := rows[:min(len(rows), most)]
	for c, name := range header[:min(len(header), mostColumns)] {
		name = fold.Clip(name, mostCellRunes)
		isNumber := !slices.ContainsFunc(shown, func(row []string) bool { return !looksNumeric(row[c]) })
		g.Header = append(g.Header, cell{Text: name, Column: name, IsNumber: isNumber})
	}
	verdict := verdictAt(header)
	for _, texts := range shown {
		r := row{Cells: slices.Clone(g.Header), Missed: verdict >= 0 && texts[verdict] != agrees}
		for c := range r.Cells {
			r.Cells[c].Text = fold.Clip(texts[c], mostCellRunes)
		}
		g.Rows = append(g.Rows, r)
	}
	if verdict >= 0 {
		for _, texts := range rows {
			g.count(fold.Clip(texts[verdict], mostCellRunes))
		}
	}
	return g
}

// verdictAt returns the column of verdicts in a table of claims, and -1 in any other.
func verdictAt(header []string) int {
	if !slices.Contains(header, oursColumn) {
		return -1
	}
	return slices.Index(header, verdictColumn)
}

func (g *grid) count(verdict string) {
	if i := slices.IndexFunc(g.Tally, func(t tally) bool { return t.Verdict == verdict }); i >= 0 {
		g.Tally[i].Count++
	} else {
		g.Tally = append(g.Tally, tally{verdict, 1})
	}
}

// isData reports whether the table is raw material, and not one to be read through.
func (g *grid) isData() bool {
	return g.Note != "" || g.AllRows > len(g.Rows) && len(g.Rows) == sampleRows
}

// looksNumeric reports whether a cell is at home in a column that is aligned on the right.
func looksNumeric(text string) bool {
	_, err := strconv.ParseFloat(strings.TrimLeft(text, "<> "), 64)
	return err == nil || text == "" || text == "NA"
}
