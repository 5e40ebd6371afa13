// Package csvfile reads one CSV file as people save it, with any separator,
// encoding and decimal mark. Training stages use it, so an edit here retrains
// their networks: what selects, groups or analyses rows belongs in package table.
package csvfile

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
	// MaxSize keeps the offsets of cells within 32 bits, even where UTF-16
	// or composed accents make the text grow.
	MaxSize = 1 << 30
	// sampleRows is how many rows are looked at to tell a file's layout.
	sampleRows = 20
)

// File is one parsed CSV. All its cells lie in one string, row after row, so
// that a cell costs four bytes beyond its text.
type File struct {
	HeaderPlace problem.Place
	Header      []string       // "" for an index column or an empty one
	indexOf     map[string]int // in Header
	text        string
	ends        []uint32 // of each cell in text
	Lines       []int32  // of each row
	Notation    Notation
	options     *Options // nil if the user has none to set
	lastLine    int

	Axes, AxisValues []string // from the AXIS=VALUE folders of its path
}

// Cell returns the text of a row at an index of Header.
func (f *File) Cell(row, index int) string { return f.cellAt(row*len(f.Header) + index) }

func (f *File) cellAt(i int) string {
	if i == 0 {
		return f.text[:f.ends[0]]
	}
	return f.text[f.ends[i-1]:f.ends[i]]
}

// Place returns the file and line of a row.
func (f *File) Place(row int) problem.Place {
	return problem.Place{File: f.HeaderPlace.File, Line: int(f.Lines[row])}
}

// Names returns the names of the columns: the axes, then the header's.
func (f *File) Names() []string {
	return slices.DeleteFunc(slices.Concat(f.Axes, f.Header), func(name string) bool { return name == "" })
}

// CheckSize refuses a file that is too large to parse.
func CheckSize(name string, size int64) error {
	if size > MaxSize {
		return problem.In(name).Errorf("the file is over the limit of %d GiB for a table", MaxSize>>30).
			Hintf("split it, or keep only the columns that you need")
	}
	return nil
}

// Parse reads the bytes of a file, which errors call by the given name.
func Parse(name string, data []byte) (*File, error) { return parse(name, data, nil) }

// Parse is the function Parse, with the options.
func (o Options) Parse(name string, data []byte) (*File, error) { return parse(name, data, &o) }

func parse(name string, data []byte, options *Options) (*File, error) {
	if err := CheckSize(name, int64(len(data))); err != nil {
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
	last := lastLine(data)
	skipped, err := options.skipped(name, last)
	if err != nil {
		return nil, err
	}
	data, separator, declared := cutSeparatorLine(data)
	if !declared {
		separator = inferSeparator(data, skipped)
	}
	r := newReader(name, data, separator, skipped)
	header, err := r.next()
	if errors.Is(err, io.EOF) {
		return nil, problem.In(name).Errorf("the file is empty").Hintf("a table starts with a line that names its columns")
	} else if err != nil {
		return nil, err
	}
	f := &File{HeaderPlace: r.place(), Header: slices.Clone(header), options: options, lastLine: last}
	if err := f.readRows(r, len(data), last); err != nil {
		return nil, err
	}
	f.nameRowNames()
	f.indexOf = make(map[string]int, len(f.Header))
	for i, name := range f.Header {
		if name == "" {
			continue
		}
		if _, taken := f.indexOf[name]; taken {
			return nil, f.HeaderPlace.Errorf("two columns are called %q", name).
				Hintf("if this line is not the header, %s; or else, %s", f.HowToSkip(f.HeaderPlace.Line), f.inACopy("give each column a name of its own"))
		}
		f.indexOf[name] = i
	}
	f.Notation = inferNotation(f, separator)
	f.markMissing()
	return f, nil
}

func (f *File) readRows(r *reader, size, lines int) error {
	var text strings.Builder
	text.Grow(size)
	f.ends = make([]uint32, 0, min(lines*len(f.Header), size))
	f.Lines = make([]int32, 0, lines)
	// R and pandas leave the columns of their index unnamed, before all others.
	firstNamed := slices.IndexFunc(f.Header, isFilled)
	for {
		record, err := r.next()
		if errors.Is(err, io.EOF) {
			f.text = text.String()
			return nil
		} else if err != nil {
			return err
		}
		if !f.fits(record, firstNamed) {
			return f.misfit(r, record)
		}
		for _, cell := range record[:len(f.Header)] {
			text.WriteString(cell)
			f.ends = append(f.ends, uint32(text.Len()))
		}
		f.Lines = append(f.Lines, int32(r.place().Line))
	}
}

// nameRowNames gives the name row to an unnamed first column that does more than
// number the rows, such as the terms of a model that R saved.
func (f *File) nameRowNames() {
	for index := range slices.IndexFunc(f.Header, isFilled) {
		for row := range f.Lines {
			if text := f.Cell(row, index); text != "" && !IsPlainInteger(text) {
				name := "row"
				for slices.Contains(f.Header, name) {
					name += "_"
				}
				f.Header[index] = name
				break
			}
		}
	}
}

func (f *File) fits(record []string, firstNamed int) bool {
	if len(record) != len(f.Header) {
		return false
	}
	for i := firstNamed; i < len(record); i++ {
		if f.Header[i] == "" && record[i] != "" {
			return false
		}
	}
	return true
}

// Tidy removes the differences between two texts that nobody can see: the space
// around them, and whether their accents are composed.
func Tidy(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }

func isFilled(cell string) bool { return cell != "" }

func isText(record []string) bool {
	return slices.ContainsFunc(record, func(cell string) bool { return isFilled(cell) && KeyOf(cell).IsText })
}
