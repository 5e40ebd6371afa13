package spec

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/stage"
)

// Params are the parameters of one task, with defaults filled in.
type Params struct {
	// Typed is the struct that the stage's code takes.
	Typed any
	// Common are the same for all tasks of the stage, and the axes set ByAxis.
	// Both are canonical JSON, sorted by name.
	Common, ByAxis []ledger.Pair
}

// Takes reports whether an axis sets one of the stage's parameters, as every axis
// does for a command. If the stage names it under each, it must set one or give a file.
func (s *Stage) Takes(axis *Axis) (bool, error) {
	var names []string
	if s.Uses != nil {
		for _, field := range yamlfile.Fields(s.Uses.Params) {
			names = append(names, field.Name)
		}
	}
	if s.Uses != nil && !slices.Contains(names, axis.Name) {
		for _, each := range s.Keys.Each {
			if each.Value == axis.Name && !axis.HasRows() {
				return false, each.Errorf("axis %s would set nothing: %s has no such parameter", axis.Name, s.Uses.Name).Suggest(axis.Name, names)
			}
		}
		return false, nil
	}
	for _, param := range s.params {
		if param.Key.Text == axis.Name || s.Uses != nil && strings.EqualFold(param.Key.Text, axis.Name) {
			return false, param.Key.Errorf("%s is set both here and by the axis of that name", param.Key.Text).
				Hintf("remove it from the params of %s, and give its values under axes", s.Name)
		}
	}
	if s.Command != nil {
		return true, problem.At(axis.Place, s.Command.checkVariable(axis.Name))
	}
	return true, nil
}

// TakesCell returns the parameter that a column of an axis's rows sets, or "" if a built-in has none.
func (s *Stage) TakesCell(column string) (name string, err error) {
	name = strings.Trim(notInName.ReplaceAllString(column, "_"), "_")
	if stage.IsName(column) {
		name = column
	}
	if s.Command != nil && (!stage.IsName(name) || strings.ContainsFunc(column, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })) {
		return "", problem.Errorf("the column %q cannot name a variable of %s", column, s.Name).Hintf("begin its name with a letter, and use only those from a to z")
	}
	if s.Command != nil {
		return name, s.Command.checkVariable(name)
	}
	for _, field := range yamlfile.Fields(s.Uses.Params) {
		if strings.EqualFold(field.Name, name) {
			return field.Name, nil
		}
	}
	return "", nil
}

var notInName = regexp.MustCompile(`[^A-Za-z0-9_]+`)

// Setting is a parameter that an axis sets. If its Value is nil, the axis sets it only for
// other tasks, and this one has the stage's own.
type Setting struct {
	Name  string
	Value *yamlfile.Node
}

// Params returns the parameters of the task whose axes set these, which are sorted by name.
func (s *Stage) Params(byAxis []Setting) (Params, error) {
	if s.Command != nil {
		return s.Command.paramsWith(byAxis), nil
	}
	node := &yamlfile.Node{Place: s.Place, Kind: yamlfile.Map, Entries: slices.Clone(s.params)}
	for _, set := range byAxis {
		if set.Value != nil {
			node.Entries = slices.DeleteFunc(node.Entries, func(e yamlfile.Entry) bool { return strings.EqualFold(e.Key.Text, set.Name) })
			key := &yamlfile.Node{Place: set.Value.Place, Kind: yamlfile.String, Text: set.Name}
			node.Entries = append(node.Entries, yamlfile.Entry{Key: key, Value: set.Value})
		}
	}
	typed, all, err := decodeParams(s.Uses, node)
	if err != nil {
		return Params{}, problem.At(s.Place, err)
	}
	p := Params{Typed: typed}
	for _, param := range all {
		if slices.ContainsFunc(byAxis, func(set Setting) bool { return set.Name == param.Name }) {
			p.ByAxis = append(p.ByAxis, param)
		} else {
			p.Common = append(p.Common, param)
		}
	}
	return p, nil
}

// Refill reads parameters that were recorded earlier as the stage's code would
// today, so that one which it has since gained, at its default, is no change.
func (s *Stage) Refill(recorded []ledger.Pair) []ledger.Pair {
	if s.Uses == nil {
		return recorded
	}
	if _, refilled, err := DecodeParams(s.Uses, recorded); err == nil {
		return refilled
	}
	return recorded
}

// DecodeParams reads recorded parameters: as the struct that the code takes, and with
// its defaults filled in.
func DecodeParams(code *stage.Stage, recorded []ledger.Pair) (typed any, all []ledger.Pair, err error) {
	node := &yamlfile.Node{Kind: yamlfile.Map}
	for _, p := range recorded {
		value, err := yamlfile.Parse("", []byte(p.Value))
		if err != nil {
			return nil, nil, err
		}
		node.Entries = append(node.Entries, yamlfile.Entry{Key: &yamlfile.Node{Kind: yamlfile.String, Text: p.Name}, Value: value})
	}
	return decodeParams(code, node)
}

func decodeParams(code *stage.Stage, node *yamlfile.Node) (typed any, all []ledger.Pair, err error) {
	pointer := reflect.New(code.Params)
	if err := yamlfile.Decode(node, pointer.Interface()); err != nil {
		return nil, nil, err
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(pointer.Interface()); err != nil {
		return nil, nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text.Bytes(), &fields); err != nil {
		return nil, nil, err
	}
	for name, value := range fields {
		all = append(all, ledger.Pair{Name: name, Value: string(value)})
	}
	return pointer.Elem().Interface(), ledger.SortPairs(all), nil
}

func (c *Command) paramsWith(byAxis []Setting) Params {
	p := Params{Common: c.params, ByAxis: make([]ledger.Pair, 0, len(byAxis))}
	for _, set := range byAxis {
		if i := slices.IndexFunc(p.Common, func(own ledger.Pair) bool { return own.Name == set.Name }); i >= 0 {
			if set.Value == nil {
				p.ByAxis = append(p.ByAxis, p.Common[i])
			}
			p.Common = slices.Delete(slices.Clone(p.Common), i, i+1)
		}
		if set.Value != nil {
			p.ByAxis = append(p.ByAxis, ledger.Pair{Name: set.Name, Value: set.Value.JSON()})
		}
	}
	return p
}
