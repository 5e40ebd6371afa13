package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/wug/wug/internal/problem"
)

const (
	// maxFileSize keeps the offsets of cells within 32 bits, even where UTF-16
	// or composed accents make the text grow.
	maxFileSize = 1 << 30
	// sampleRows is how many rows are looked at to tell a file's layout.
	sampleRows = 20
)

// file is one parsed CSV. All its cells lie in one string, row after row, so
// that a cell costs four bytes beyond its text.
type file struct {
	headerPlace problem.Place
	header      []string       // "" for an index column or an empty one
	indexOf     map[string]int // in header
	text        string
	ends        []uint32 // of each cell in text
	lines       []int32  // of each row
	notation    notation

	axes, axisValues []string // from the AXIS=VALUE folders of its path
}

func (f *file) cell(row, index int) string { return f.cellAt(row*len(f.header) + index) }

func (f *file) cellAt(i int) string {
	if i == 0 {
		return f.text[:f.ends[0]]
	}
	return f.text[f.ends[i-1]:f.ends[i]]
}

func (f *file) place(row int) problem.Place {
	return problem.Place{File: f.headerPlace.File, Line: int(f.lines[row])}
}

func (f *file) names() []string {
	return slices.DeleteFunc(slices.Concat(f.axes, f.header), func(name string) bool { return name == "" })
}

func checkSize(name string, size int64) error {
	if size > maxFileSize {
		return problem.In(name).Errorf("the file is over the limit of %d GiB for a table", maxFileSize>>30).
			Hintf("split it, or keep only the columns that you need")
	}
	return nil
}

func parseFile(name string, data []byte) (*file, error) {
	if err := checkSize(name, int64(len(data))); err != nil {
		return nil, err
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, problem.In(name).Errorf("the file is not UTF-8 text").Hintf(`save the file as "CSV UTF-8"`)
	}
	// Excel's "CSV (Macintosh)" ends its lines with a carriage return alone.
	lineEnd := []byte("\n")
	if !bytes.Contains(data, lineEnd) {
		data = bytes.ReplaceAll(data, []byte("\r"), lineEnd)
	}
	data, separator, declared := cutSeparatorLine(data)
	if !declared {
		separator = inferSeparator(data)
	}
	r := newReader(name, data, separator)
	header, err := r.next()
	if errors.Is(err, io.EOF) {
		return nil, problem.In(name).Errorf("the file is empty").Hintf("a table starts with a line that names its columns")
	} else if err != nil {
		return nil, err
	}
	f := &file{headerPlace: r.place(), header: slices.Clone(header)}
	if err := f.readRows(r, len(data), bytes.Count(data, lineEnd)); err != nil {
		return nil, err
	}
	f.nameRowNames()
	f.indexOf = make(map[string]int, len(f.header))
	for i, name := range f.header {
		if name == "" {
			continue
		}
		if _, taken := f.indexOf[name]; taken {
			return nil, f.headerPlace.Errorf("two columns are called %q", name).
				Hintf("the first line must give each column a name of its own")
		}
		f.indexOf[name] = i
	}
	f.notation = inferNotation(f, separator)
	return f, nil
}

func (f *file) readRows(r *reader, size, lines int) error {
	var text strings.Builder
	text.Grow(size)
	f.ends = make([]uint32, 0, min(lines*len(f.header), size))
	f.lines = make([]int32, 0, lines)
	// R and pandas leave the columns of their index unnamed, before all others.
	firstNamed := slices.IndexFunc(f.header, isFilled)
	for {
		record, err := r.next()
		if errors.Is(err, io.EOF) {
			f.text = text.String()
			return nil
		} else if err != nil {
			return err
		}
		if !f.fits(record, firstNamed) {
			return f.misfit(r.place(), record)
		}
		for _, cell := range record[:len(f.header)] {
			text.WriteString(cell)
			f.ends = append(f.ends, uint32(text.Len()))
		}
		f.lines = append(f.lines, int32(r.place().Line))
	}
}

// nameRowNames gives the name row to an unnamed first column that does more than
// number the rows, such as the terms of a model that R saved.
func (f *file) nameRowNames() {
	for index := range slices.IndexFunc(f.header, isFilled) {
		for row := range f.lines {
			if text := f.cell(row, index); text != "" && !isPlainInteger(text) {
				name := "row"
				for slices.Contains(f.header, name) {
					name += "_"
				}
				f.header[index] = name
				break
			}
		}
	}
}

func (f *file) fits(record []string, firstNamed int) bool {
	if len(record) != len(f.header) {
		return false
	}
	for i := firstNamed; i < len(record); i++ {
		if f.header[i] == "" && record[i] != "" {
			return false
		}
	}
	return true
}

// misfit explains a row whose cells do not line up with the header's.
func (f *file) misfit(at problem.Place, record []string) error {
	names := f.names()
	switch {
	case len(f.lines) == 0 && len(names) == 1 && isText(record):
		return f.headerPlace.Errorf("%q looks like a title, not like the names of the columns", names[0]).
			Hintf("delete the lines above the header")
	case len(record) == len(f.header):
		return at.Errorf("this row has a value in a column that has no name on line %d", f.headerPlace.Line).
			Hintf("name the column or, if line %d is a title, delete the lines above the header", f.headerPlace.Line)
	}
	err := at.Errorf("the header has %d cells, but this row has %d", len(f.header), len(record))
	switch {
	case len(record) < len(f.header):
		return err.Hintf("give every row a cell for each column, even an empty one, and delete any title or notes")
	case len(f.lines) == 0 && len(record) == len(f.header)+1 && len(f.header) > 1:
		return err.Hintf("delete any title above the header, name every column (in R's write.table, with col.names = NA), " +
			"write decimals with a point, and quote text that holds the separator")
	case len(f.lines) < sampleRows:
		return err.Hintf("delete any title above the header, name every column, write decimals with a point, and quote text that holds the separator")
	}
	return err.Hintf("write decimals with a point, and quote text that holds the separator")
}

// tidy removes the differences between two texts that nobody can see: the space
// around them, and whether their accents are composed.
func tidy(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }

func isFilled(cell string) bool { return cell != "" }

func isText(record []string) bool {
	return slices.ContainsFunc(record, func(cell string) bool { return isFilled(cell) && keyOf(cell).isText })
}
