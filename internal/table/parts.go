package table

import (
	"context"

	"github.com/wug/wug/internal/parallel"
)

// partSize is how many rows one processor takes at a time.
const partSize = 1 << 16

func countParts(rows int) int { return (rows + partSize - 1) / partSize }

// inParts calls work on all processors, for each part of n rows. Whatever the
// order of the calls, it returns the error of the earliest part.
func inParts(n int, work func(part, start, end int) error) error {
	errs := make([]error, countParts(n))
	_ = parallel.For(context.Background(), len(errs), func(part int) error { // the errors are in errs
		errs[part] = work(part, part*partSize, min(n, (part+1)*partSize))
		return nil
	})
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// classify numbers the distinct values of n rows as they first appear. It may
// call valueAt from several goroutines.
func classify[T comparable](n int, valueAt func(row int) T) (ofRow, firstRows []int32) {
	ofRow = make([]int32, n)
	classes := make([][]int32, countParts(n)) // the first row of each class in a part, and then its number in the whole
	_ = inParts(n, func(part, start, end int) error {
		var own numbering[T]
		for row := start; row < end; row++ {
			ofRow[row] = own.classOf(valueAt(row), int32(row))
		}
		classes[part] = own.firstRows
		return nil
	})
	if len(classes) == 1 {
		return ofRow, classes[0]
	}
	var all numbering[T]
	for _, ofPart := range classes {
		for class, row := range ofPart {
			ofPart[class] = all.classOf(valueAt(int(row)), row)
		}
	}
	for row, class := range ofRow {
		ofRow[row] = classes[row/partSize][class]
	}
	return ofRow, all.firstRows
}

// numbering gives values the numbers 0, 1 and so on as it first meets them.
type numbering[T comparable] struct {
	classes   map[T]int32
	firstRows []int32
}

func (n *numbering[T]) classOf(value T, row int32) int32 {
	class, ok := n.classes[value]
	if !ok {
		if n.classes == nil {
			n.classes = map[T]int32{}
		}
		class = int32(len(n.firstRows))
		n.classes[value], n.firstRows = class, append(n.firstRows, row)
	}
	return class
}
