// Package csvfile reads one CSV file as people save it, with any separator,
// encoding and decimal mark. Training stages use it, so an edit here retrains
// their networks: what selects, groups or analyses rows belongs in package table.
package csvfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/wug/wug/internal/problem"
)

const (
	// MaxSize is the largest file that is read, since its cells are kept in memory.
	MaxSize int64 = 4 << 30
	// headLines is how many lines are sure to hold the header and sampleRows.
	headLines = 256
	// sampleRows is how many rows are looked at to tell a file's layout.
	sampleRows = 20
)

// File is one parsed CSV.
type File struct {
	HeaderPlace problem.Place
	Header      []string       // "" for an index column or an empty one
	indexOf     map[string]int // in Header
	blocks      []block
	blockAt     []int32 // of every stride-th row
	Lines       []int32 // of each row
	Notation    Notation
	options     *Options // nil if the user has none to set
	lastLine    int

	Axes, AxisValues []string // from the AXIS=VALUE folders of its path
}

// Place returns the file and line of a row.
func (f *File) Place(row int) problem.Place {
	return problem.Place{File: f.HeaderPlace.File, Line: int(f.Lines[row])}
}

// Names returns the names of the columns: the axes, then the header's.
func (f *File) Names() []string {
	return slices.DeleteFunc(slices.Concat(f.Axes, f.Header), func(name string) bool { return name == "" })
}

// Parse reads the bytes of a file, which errors call by the given name.
func Parse(name string, data []byte) (*File, error) {
	c, err := newCutter(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	return parse(name, c, nil, nil)
}

// Read is Parse with options, for a file that it reads piece by piece.
func (o Options) Read(in fs.FS, name string) (f *File, err error) {
	skipped := slices.Clone(o.SkipLines)
	if slices.ContainsFunc(skipped, func(line int) bool { return line < 0 }) {
		if err := withCutter(in, name, skipped.countFromFirst); err != nil {
			return nil, err
		}
	}
	err = withCutter(in, name, func(c *cutter) (err error) {
		f, err = parse(name, c, &o, skipped)
		return err
	})
	return f, err
}

func withCutter(in fs.FS, name string, use func(*cutter) error) (err error) {
	info, err := fs.Stat(in, name)
	if err != nil {
		return err
	}
	if info.Size() > MaxSize {
		return problem.In(name).Errorf("the file is over the limit of %d GiB for a table", MaxSize>>30).
			Hintf("in an earlier stage, split it, or keep only the columns that you need")
	}
	file, err := in.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	c, err := newCutter(file, info.Size())
	if err != nil {
		return err
	}
	return use(c)
}

func parse(name string, c *cutter, options *Options, skipped []int) (*File, error) {
	head, err := c.next(headLines+len(skipped), nil)
	if err != nil {
		return nil, err
	}
	data, separator, declared := cutSeparatorLine(head.data)
	if !declared {
		separator = inferSeparator(data, skipped)
	}
	open := func(p piece) *reader { return newReader(name, p, separator, skipped) }
	r := open(piece{data: data})
	header, err := r.next()
	if errors.Is(err, io.EOF) {
		return nil, problem.In(name).Errorf("the file is empty").Hintf("a table starts with a line that names its columns")
	} else if err != nil {
		return nil, err
	}
	f := &File{HeaderPlace: r.place(), Header: slices.Clone(header), options: options}
	end := r.csv.InputOffset()
	if err := f.readRows(piece{data[end:], bytes.Count(data[:end], lineEnd)}, c, open); err != nil {
		return nil, err
	}
	if f.lastLine > math.MaxInt32 {
		return nil, problem.In(name).Errorf("the file is over the limit of %d lines for a table", math.MaxInt32)
	}
	if err := f.checkSkipped(); err != nil {
		return nil, err
	}
	f.nameRowNames()
	if err := f.indexHeader(); err != nil {
		return nil, err
	}
	f.Notation = inferNotation(f, separator)
	f.markMissing()
	return f, nil
}

func (f *File) indexHeader() error {
	f.indexOf = make(map[string]int, len(f.Header))
	for i, name := range f.Header {
		if name == "" {
			continue
		}
		if _, taken := f.indexOf[name]; taken {
			return f.HeaderPlace.Errorf("two columns are called %q", name).
				Hintf("if this line is not the header, %s; or else, %s", f.HowToSkip(f.HeaderPlace.Line), f.inACopy("give each column a name of its own"))
		}
		f.indexOf[name] = i
	}
	return nil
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
