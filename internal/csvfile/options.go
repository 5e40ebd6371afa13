package csvfile

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/problem"
)

// Options is the parameters by which a stage reads a file as it was exported.
// Errors about a file that was read with them name the one to set.
type Options struct {
	Missing   []string `json:"missing,omitempty" help:"further spellings of a missing value, such as -99 or None, in any column of the files"`
	SkipLines Lines    `json:"skip_lines,omitempty" help:"lines of each file to pass over, such as a title or a survey's question rows; 1 is the first and -1 the last"`
}

// Lines numbers lines of a file from 1, or backwards from -1.
type Lines []int

// Validate is called by the decoder.
func (l Lines) Validate() error {
	if slices.Contains(l, 0) {
		return problem.Errorf("there is no line 0").Hintf("the first line is 1, and the last is -1")
	}
	return nil
}

// lastLine returns the number of the last line that is not an empty row.
func lastLine(data []byte) int {
	return 1 + bytes.Count(bytes.TrimRight(data, " \t\r\n,;"), []byte("\n"))
}

// skipped returns the lines to pass over, all counted from the first.
func (o *Options) skipped(name string, last int) ([]int, error) {
	if o == nil {
		return nil, nil
	}
	lines := slices.Clone(o.SkipLines)
	for i, line := range lines {
		if line > last || line < -last {
			return nil, problem.In(name).Errorf("skip_lines names line %d, but the file ends on line %d", line, last).
				Hintf("to pass over the last line of files that differ in length, write -1")
		} else if line < 0 {
			lines[i] = last + 1 + line
		}
	}
	return lines, nil
}

// markMissing respells as NA the cells that Options call missing. A number
// matches however it is written, so -99 finds -99.0.
func (f *File) markMissing() {
	if f.options == nil || len(f.options.Missing) == 0 {
		return
	}
	texts, keys := map[string]bool{}, map[Key]bool{}
	for _, spelling := range f.options.Missing {
		texts[Tidy(spelling)], keys[KeyOf(spelling)] = true, true
	}
	var text strings.Builder
	text.Grow(len(f.text))
	start := uint32(0)
	for i, end := range f.ends {
		cell := f.text[start:end]
		if cell != "" && (texts[cell] || keys[f.Notation.Key(cell)]) {
			cell = "NA"
		}
		text.WriteString(cell)
		start, f.ends[i] = end, uint32(text.Len())
	}
	f.text = text.String()
}

// toSkip returns the parameter that passes over some lines too.
func (o *Options) toSkip(lines ...int) string {
	var texts []string
	for _, line := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.SkipLines, lines)))) {
		texts = append(texts, strconv.Itoa(line))
	}
	return fmt.Sprintf("skip_lines: [%s]", strings.Join(texts, ", "))
}

// HowToSkip returns the advice, such as "delete them", that rids the file of
// some lines. It is an edit only if the file was read without Options.
func (f *File) HowToSkip(lines ...int) string {
	them := "them"
	if len(lines) == 1 {
		them = "it"
	}
	if f.options == nil {
		return "delete " + them
	}
	return "pass over " + them + " with " + f.options.toSkip(lines...)
}

// linesAbove returns the lines of the header and of the rows before one.
func (f *File) linesAbove(row int) []int {
	lines := []int{f.HeaderPlace.Line}
	for _, line := range f.Lines[:row] {
		lines = append(lines, int(line))
	}
	return lines
}

// inACopy turns advice to edit a file into advice that leaves raw data alone.
func (f *File) inACopy(edit string) string {
	if f.options == nil {
		return edit
	}
	return "in a copy that an earlier stage writes, " + edit
}

var plainItem = regexp.MustCompile(`^-?[\pL\d][\pL\d_.-]*$`)

// YAMLList returns texts as a list that can be pasted into an experiment.
func YAMLList(texts ...string) string {
	items := slices.Clone(texts)
	for i, text := range items {
		if !plainItem.MatchString(text) {
			quoted, _ := json.Marshal(text) // a text cannot fail
			items[i] = string(quoted)
		}
	}
	return "[" + strings.Join(items, ", ") + "]"
}
