package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage"
)

// Axis is an axis as it is declared: by a glob, or else by values and ranges.
type Axis struct {
	Name string
	problem.Place
	Files yamlfile.At[string]
	// Listed are the values as they are written, or the one Range.
	Listed []*yamlfile.Node
	Range  *Range
}

// AxisKeys declares the form of an axis whose values are files.
type AxisKeys struct {
	Files yamlfile.At[string] `json:"files" required:"true" help:"a glob; the values are the files' names without their extensions"`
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
		var keys AxisKeys
		err := yamlfile.Decode(node, &keys)
		a.Files = keys.Files
		return err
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
