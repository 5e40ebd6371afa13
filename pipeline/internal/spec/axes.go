package spec

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage"
)

// Axis is an axis as it is declared: by values and ranges, or else by its keys.
type Axis struct {
	Name string
	problem.Place
	// Listed are the values as they are written, or the one Range.
	Listed []*yamlfile.Node
	Range  *Range
	AxisKeys
	// From is the stage among whose outputs the files or the table are, if any.
	From *Stage
}

// AxisKeys declares the forms of an axis whose values come with files or parameters.
type AxisKeys struct {
	Files yamlfile.At[string]   `json:"files" help:"a glob, with a value for each file, or for each folder if it ends in /; it may start with a stage's name"`
	Table yamlfile.At[string]   `json:"table" help:"a CSV or TSV file, or STAGE/FILE, with a value for each row; the row's other cells are parameters"`
	Rows  *yamlfile.Node        `json:"rows" help:"for each value, its parameters"`
	Key   yamlfile.At[string]   `json:"key" help:"the table's column that names the values; if absent, the first"`
	Paths []yamlfile.At[string] `json:"paths" help:"the columns that name files, folders or globs, which are inputs of that row's tasks alone"`
}

// Source returns the glob or the table that the values come from, or "".
func (k AxisKeys) Source() yamlfile.At[string] {
	if k.Table.Value != "" {
		return k.Table
	}
	return k.Files
}

// HasRows reports whether the values come with files or parameters.
func (k AxisKeys) HasRows() bool { return k.Source().Value != "" || k.Rows != nil }

func (a *Axis) readKeys(node *yamlfile.Node) error {
	if err := yamlfile.Decode(node, &a.AxisKeys); err != nil {
		return err
	}
	switch {
	case !a.HasRows(), a.Files.Value != "" && a.Table.Value != "", a.Source().Value != "" && a.Rows != nil:
		return node.Errorf("axis %s needs one of files, table and rows", a.Name).Hintf("write, for instance, %s: {table: samples.csv}", a.Name)
	case a.Key.Value != "" && a.Table.Value == "":
		return a.Key.Errorf("key names a column of a table, and axis %s has none", a.Name).Hintf("remove it")
	case a.Paths != nil && a.Files.Value != "":
		return a.Paths[0].Errorf("paths names columns, and axis %s has none", a.Name).Hintf("remove it")
	}
	const example = "rows: {full: {dropout: 0.1}, bare: {dropout: 0}}"
	rows, err := entries(a.Rows, "rows", example)
	for _, row := range rows {
		if _, err := entries(row.Value, "the parameters of "+row.Key.Text, example); err != nil {
			return err
		}
	}
	return err
}

// findWriter notes the stage that the axis's glob or table starts with, if any.
func (a *Axis) findWriter(stages map[string]*Stage) error {
	first, rest, _ := strings.Cut(a.Source().Value, "/")
	if a.From = stages[first]; a.From == nil {
		return nil
	}
	if a.Paths != nil {
		return a.Paths[0].Errorf("paths is for a table of your own, and %s writes this one", first).
			Hintf("have %s write the files, and name them with files: %s/GLOB", first, first)
	}
	return problem.At(a.Source().Place, filename.Check(path.Clean(rest)))
}

func readAxes(node *yamlfile.Node) ([]*Axis, error) {
	declared, err := entries(node, "axes", "axes: {seed: 1..3}")
	if err != nil {
		return nil, err
	}
	if len(declared) > MostAxes {
		return nil, node.Errorf("%d axes are more than the limit of %d", len(declared), MostAxes)
	}
	if err := checkSizes(declared); err != nil {
		return nil, err
	}
	axes := make([]*Axis, len(declared))
	for i, d := range declared {
		axes[i] = &Axis{Name: d.Key.Text, Place: d.Key.Place}
		if !stage.IsName(d.Key.Text) {
			return nil, badName(d.Key, "an axis")
		}
		if err := axes[i].read(d.Value); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(axes, func(a, b *Axis) int { return cmp.Compare(a.Name, b.Name) })
	return axes, nil
}

func badName(key *yamlfile.Node, what string) error {
	return key.Errorf("%q cannot name %s", key.Text, what).Hintf("use letters, digits and _, and begin with a letter")
}

func (a *Axis) read(node *yamlfile.Node) error {
	if a.Range, _ = readRange(node); a.Range != nil { // checkSizes has seen any error
		return nil
	}
	switch node.Kind {
	case yamlfile.Map:
		return a.readKeys(node)
	case yamlfile.List:
		for _, item := range node.Items {
			if err := a.add(item); err != nil {
				return err
			}
		}
		return nil
	case yamlfile.String:
		if regexp.MustCompile(`,|^\d+\s*(-|:|\.\.\.|to| )\s*\d+$`).MatchString(node.Text) {
			return node.Errorf("axis %s has the single value %q", a.Name, node.Text).
				Hintf("write a range as 1..10 and a list as [1, 2, 5]; if one value is meant, write [%q]", node.Text)
		}
	}
	return a.add(node)
}

// add appends a scalar, or the numbers of a range.
func (a *Axis) add(node *yamlfile.Node) error {
	if node.Kind == yamlfile.Null || node.Kind == yamlfile.List || node.Kind == yamlfile.Map {
		return node.Errorf("a value of axis %s must be a number or a word", a.Name).Hintf("write, for instance, %s: [1, 2, 5]", a.Name)
	}
	numbers, err := readRange(node)
	if err != nil {
		return err
	}
	if numbers == nil {
		a.Listed = append(a.Listed, node)
	} else {
		a.Listed = append(a.Listed, numbers.Values()...)
	}
	return nil
}

// Range is the whole numbers from one to another.
type Range struct {
	problem.Place
	first, last int64
}

// Len counts the numbers without spelling them out, which takes time.
func (r *Range) Len() int { return int(r.last - r.first + 1) }

// Values spells the numbers out.
func (r *Range) Values() []*yamlfile.Node {
	values := make([]*yamlfile.Node, r.Len())
	for i := range values {
		values[i] = &yamlfile.Node{Place: r.Place, Kind: yamlfile.Number, Text: strconv.FormatInt(r.first+int64(i), 10)}
	}
	return values
}

// readRange returns nil for a value that is not a range.
func readRange(node *yamlfile.Node) (*Range, error) {
	from, to, isRange := strings.Cut(node.Text, "..")
	from, to = strings.TrimSpace(from), strings.TrimSpace(to)
	if !isRange || !looksNumeric(from) || !looksNumeric(to) {
		return nil, nil
	}
	first, errFirst := strconv.ParseInt(from, 10, 62)
	last, errLast := strconv.ParseInt(to, 10, 62)
	switch {
	case errFirst != nil || errLast != nil || strconv.FormatInt(first, 10) != from:
		return nil, node.Errorf("the range %s must run between plain whole numbers", node.Text).Hintf("list the values instead: [0.1, 0.2]")
	case last < first:
		return nil, node.Errorf("the range %s is empty", node.Text).Hintf("write %d..%d", last, first)
	}
	return &Range{node.Place, first, last}, nil
}

// checkSizes refuses too many values before any range is spelt out. However the
// stages use the axes, each value after an axis's first adds at least one task.
func checkSizes(declared []yamlfile.Entry) error {
	tasks := int64(1)
	for _, d := range declared {
		var values int64
		for _, item := range append([]*yamlfile.Node{d.Value}, d.Value.Items...) {
			switch numbers, err := readRange(item); {
			case err != nil:
				return err
			case numbers != nil:
				values += numbers.last - numbers.first + 1
			case item.Kind != yamlfile.List:
				values++
			}
			if values > MostTasks {
				return item.Errorf("axis %s has more values than the limit of %d tasks", d.Key.Text, MostTasks).Hintf("use a shorter range")
			}
		}
		if tasks += values - 1; tasks > MostTasks {
			return d.Key.Errorf("with axis %s, the axes have more values than the limit of %d tasks", d.Key.Text, MostTasks).Hintf("use shorter ranges")
		}
	}
	return nil
}

func looksNumeric(s string) bool { return s != "" && strings.Trim(s, "+-.0123456789") == "" }
