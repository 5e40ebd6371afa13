package axisfolder

import "io/fs"

// Cells has, by axis, the rows that its values come with.
type Cells map[string]Sheet

// Sheet is the rows of one axis.
type Sheet struct {
	// Columns are named as in the user's table.
	Columns []string
	// Rows has, by value, a cell for each column, which may be empty.
	Rows map[string][]string
}

// Gathered is a task's inputs that also know the cells of the axes that it gathers.
type Gathered interface {
	fs.FS
	Cells() Cells
}
