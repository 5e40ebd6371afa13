// Package reference describes the experiment file and the stages' parameters, as text,
// Markdown and JSON Schema, from the declarations that validate them.
package reference

//go:generate go test -run TestGeneratedDocs -update

import (
	"cmp"
	"encoding"
	"encoding/json"
	"reflect"
	"strings"

	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage"
)

// AnyName stands for a key of the user's choice in a parameter's dotted name.
const AnyName = "NAME"

// Stage describes a stage.
type Stage struct {
	Name    string  `json:"name"`
	Summary string  `json:"summary"`
	Details string  `json:"details,omitempty"`
	Params  []Param `json:"params"`
}

// Param describes a parameter.
type Param struct {
	// Name is dotted as for --set, such as figures.NAME.labels.x.
	Name     string          `json:"name"`
	Type     string          `json:"type"`
	Required bool            `json:"required,omitempty"`
	Default  json.RawMessage `json:"default,omitempty"`
	Min      json.Number     `json:"min,omitempty"`
	Above    json.Number     `json:"above,omitempty"`
	Max      json.Number     `json:"max,omitempty"`
	Enum     []string        `json:"enum,omitempty"`
	Help     string          `json:"help"`

	defaultYAML string
}

// Describe returns the description of a stage.
func Describe(s *stage.Stage) Stage {
	summary, details, _ := strings.Cut(s.Help, "\n")
	return Stage{Name: s.Name, Summary: summary, Details: strings.TrimSpace(details), Params: params("", s.Params)}
}

// params lists the keys that a value of type t holds, each followed by its own.
func params(prefix string, t reflect.Type) []Param {
	list := []Param{}
	switch k, t := kindOf(t); k {
	case listKind:
		return params(prefix, t.Elem())
	case mapKind:
		return params(prefix+AnyName+".", t.Elem())
	case structKind:
		for _, f := range yamlfile.Fields(t) {
			list = append(list, Param{
				Name: prefix + f.Name, Type: typeName(f.Type), Required: f.Required, Help: f.Help, Enum: f.Enum,
				Default: defaultOf(f), defaultYAML: f.Default, Min: json.Number(f.Min), Above: json.Number(f.Above), Max: json.Number(f.Max),
			})
			list = append(list, params(prefix+f.Name+".", f.Type)...)
		}
	}
	return list
}

// defaultOf leaves out a default that is not YAML, which the decoder reports.
func defaultOf(f yamlfile.Field) json.RawMessage {
	node, err := yamlfile.Parse("", []byte(f.Default))
	if f.Default == "" || err != nil {
		return nil
	}
	return json.RawMessage(node.JSON())
}

// kind is a form of value that yamlfile decodes, as the user is told of it.
type kind string

const (
	freeKind    kind = "any"
	textKind    kind = "text"
	boolKind    kind = "true or false"
	integerKind kind = "whole number"
	numberKind  kind = "number"
	listKind    kind = "list"
	mapKind     kind = "map"
	structKind  kind = "keys"
)

// kindOf returns the kind of a type, and the type without any pointer or yamlfile.At around it.
func kindOf(t reflect.Type) (kind, reflect.Type) {
	node, zero := reflect.TypeFor[*yamlfile.Node](), reflect.Zero(t)
	switch {
	case t == node:
		return freeKind, t
	case t.Kind() == reflect.Pointer:
		return kindOf(t.Elem())
	case t.PkgPath() == node.Elem().PkgPath() && strings.HasPrefix(t.Name(), "At["):
		return kindOf(t.Field(0).Type)
	case reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return textKind, t
	case zero.CanInt(), zero.CanUint():
		return integerKind, t
	case zero.CanFloat():
		return numberKind, t
	}
	kinds := map[reflect.Kind]kind{reflect.Bool: boolKind, reflect.Slice: listKind, reflect.Map: mapKind, reflect.Struct: structKind}
	return cmp.Or(kinds[t.Kind()], textKind), t
}

// shorthandOf returns the type that a struct may be written as, in place of its keys.
func shorthandOf(t reflect.Type) (reflect.Type, bool) {
	short, ok := reflect.New(t).Interface().(yamlfile.Shorthand)
	if !ok {
		return nil, false
	}
	return reflect.TypeOf(short.Shorthand()).Elem(), true
}

func typeName(t reflect.Type) string {
	k, t := kindOf(t)
	if short, ok := shorthandOf(t); ok {
		return typeName(short) + ", or of " + string(k)
	}
	if k != listKind && k != mapKind {
		return string(k)
	}
	switch item := typeName(t.Elem()); kind(item) {
	case structKind, freeKind:
		return string(k)
	case numberKind, integerKind:
		return string(k) + " of " + item + "s"
	default:
		return string(k) + " of " + strings.Replace(item, "list of", "lists of", 1)
	}
}
