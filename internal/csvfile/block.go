package csvfile

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/wug/wug/internal/parallel"
)

const (
	// batchSize is how many pieces are held, and parsed side by side.
	batchSize = 64
	// stride is how many rows share an entry of File.blockAt.
	stride = 64
)

// block is the rows of one piece. All its cells lie in one string, row after
// row, so that a cell costs two bytes beyond its text.
type block struct {
	firstRow, rows int
	text           string
	ends           []uint16 // of each cell in text
	wideEnds       []int    // in place of ends, if text is too long for them
}

func (b *block) cells() int { return len(b.ends) + len(b.wideEnds) }

func (b *block) end(i int) int {
	switch {
	case i < 0:
		return 0
	case b.wideEnds != nil:
		return b.wideEnds[i]
	}
	return int(b.ends[i])
}

func (b *block) cell(i int) string { return b.text[b.end(i-1):b.end(i)] }

// Cell returns the text of a row at an index of Header.
func (f *File) Cell(row, index int) string {
	i := f.blockAt[row/stride]
	for row >= f.blocks[i].firstRow+f.blocks[i].rows {
		i++
	}
	b := &f.blocks[i]
	return b.cell((row-b.firstRow)*len(f.Header) + index)
}

// draft is a block in the making. Its memory can be used again for the next.
type draft struct {
	text  []byte
	ends  []int
	lines []int32
	err   error
}

func (d *draft) reset() { d.text, d.ends, d.lines = d.text[:0], d.ends[:0], d.lines[:0] }

func (d *draft) add(cell string) {
	d.text = append(d.text, cell...)
	d.ends = append(d.ends, len(d.text))
}

// pack sets the cells of a block.
func (d *draft) pack(b *block) {
	b.text, b.ends, b.wideEnds = string(d.text), nil, nil
	if len(d.text) > math.MaxUint16 {
		b.wideEnds = slices.Clone(d.ends)
		return
	}
	b.ends = make([]uint16, len(d.ends))
	for i, end := range d.ends {
		b.ends[i] = uint16(end)
	}
}

var errMisfit = errors.New("a row does not line up with the header")

// read fills the draft. It stops at a record that does not fit, and returns it.
func (d *draft) read(f *File, r *reader) (misfit []string) {
	d.reset()
	// R and pandas leave the columns of their index unnamed, before all others.
	firstNamed := slices.IndexFunc(f.Header, isFilled)
	for {
		var record []string
		if record, d.err = r.next(); errors.Is(d.err, io.EOF) {
			d.err = nil
			return nil
		} else if d.err != nil {
			return nil
		}
		if !f.fits(record, firstNamed) {
			d.err = errMisfit
			return record
		}
		for _, cell := range record {
			d.add(cell)
		}
		d.lines = append(d.lines, int32(r.place().Line))
	}
}

// readRows parses first, and the pieces that follow it, on all processors.
func (f *File) readRows(first piece, c *cutter, open func(piece) *reader) error {
	var lines [][]int32
	var drafts []draft
	for batch := []piece{first}; len(batch) > 0; {
		drafts = append(drafts, make([]draft, max(0, len(batch)-len(drafts)))...)
		blocks := make([]block, len(batch))
		_ = parallel.For(context.Background(), len(batch), func(i int) error { // each draft keeps its own error
			drafts[i].read(f, open(batch[i]))
			drafts[i].pack(&blocks[i])
			return nil
		})
		for i, b := range blocks {
			if drafts[i].err != nil {
				f.Lines = slices.Concat(lines...)
				return f.readRest(batch[i:], c, open)
			}
			f.addBlock(b, len(drafts[i].lines))
			lines = append(lines, slices.Clone(drafts[i].lines))
		}
		var err error
		if batch, err = c.nextBatch(batch); err != nil {
			return err
		}
	}
	f.Lines, f.lastLine = slices.Concat(lines...), c.lastLine
	return nil
}

// nextBatch returns the next pieces, in the memory of the last ones.
func (c *cutter) nextBatch(last []piece) (batch []piece, err error) {
	for i := 0; i < batchSize && !c.isDone(); i++ {
		var p piece
		if i < len(last) {
			p = last[i]
		}
		if p, err = c.next(1, p.data); err != nil {
			return nil, err
		}
		batch = append(batch, p)
	}
	return batch, nil
}

// readRest takes a piece that did not parse as one with all that follows it,
// since the fault may lie only in where it was cut.
func (f *File) readRest(pieces []piece, c *cutter, open func(piece) *reader) error {
	last, err := c.next(math.MaxInt, nil)
	if err != nil {
		return err
	}
	f.lastLine = c.lastLine
	var parts [][]byte
	for _, p := range pieces {
		parts = append(parts, p.data)
	}
	var d draft
	r := open(piece{bytes.Join(append(parts, last.data), nil), pieces[0].linesBefore})
	misfit := d.read(f, r)
	if f.Lines = append(f.Lines, d.lines...); misfit != nil {
		return f.misfit(r, misfit)
	}
	var b block
	d.pack(&b)
	f.addBlock(b, len(d.lines))
	return d.err
}

func (f *File) addBlock(b block, rows int) {
	if n := len(f.blocks); n > 0 {
		b.firstRow = f.blocks[n-1].firstRow + f.blocks[n-1].rows
	}
	for b.rows = rows; len(f.blockAt)*stride < b.firstRow+rows; {
		f.blockAt = append(f.blockAt, int32(len(f.blocks)))
	}
	f.blocks = append(f.blocks, b)
}

// showsMark reports whether some cell is surely a number with that decimal mark.
func (f *File) showsMark(mark string) bool {
	return slices.ContainsFunc(f.blocks, func(b block) bool {
		if !strings.Contains(b.text, mark) {
			return false
		}
		for i := range b.cells() {
			if text := b.cell(i); strings.Contains(text, mark) {
				if _, ok := (Notation{marks: mark}).Number(text); ok {
					return true
				}
			}
		}
		return false
	})
}
