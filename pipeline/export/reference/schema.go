package reference

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/spec"
	"github.com/wug/wug/pipeline/stage"
)

// schema is the part of JSON Schema, draft 7, that the declarations need. That
// draft is the one that editors know best.
type schema struct {
	Dialect     string             `json:"$schema,omitempty"`
	Title       string             `json:"title,omitempty"`
	Description string             `json:"description,omitempty"`
	Type        []string           `json:"type,omitempty"`
	Default     json.RawMessage    `json:"default,omitempty"`
	Enum        []any              `json:"enum,omitempty"`
	Minimum     json.Number        `json:"minimum,omitempty"`
	Above       json.Number        `json:"exclusiveMinimum,omitempty"`
	Maximum     json.Number        `json:"maximum,omitempty"`
	Items       *schema            `json:"items,omitempty"`
	Required    []string           `json:"required,omitempty"`
	Properties  map[string]*schema `json:"properties,omitempty"`
	Others      any                `json:"additionalProperties,omitempty"` // a *schema, or false
	AnyOf       []*schema          `json:"anyOf,omitempty"`
	AllOf       []*schema          `json:"allOf,omitempty"`
	If          *schema            `json:"if,omitempty"`
	Then        *schema            `json:"then,omitempty"`
}

// Schema returns a JSON Schema of an experiment file that can use the given stages.
func Schema(stages []*stage.Stage) ([]byte, error) {
	file := object(reflect.TypeFor[spec.File]())
	file.Dialect, file.Title = "http://json-schema.org/draft-07/schema#", "A wug experiment"
	keys, cells := object(reflect.TypeFor[spec.AxisKeys]()), &schema{Type: []string{"object", "null"}}
	keys.refine("rows", mapOf(cells))
	axis := &schema{AnyOf: []*schema{oneOrList(text()), keys}}
	file.refine("axes", mapOf(axis))
	file.refine("stages", mapOf(stageSchema(stages)))
	file.refine("publish", mapOf(oneOrList(text())))
	file.Properties["defaults"].refine("compare", compareSchema())
	data, err := json.MarshalIndent(file, "", "  ")
	return append(data, '\n'), err
}

func stageSchema(stages []*stage.Stage) *schema {
	s := object(reflect.TypeFor[spec.StageKeys]())
	s.refine("inputs", oneOrList(&schema{AnyOf: []*schema{text(), mapOf(text())}}))
	s.refine("params", &schema{Type: []string{"object"}})
	s.refine("only", oneOrList(mapOf(oneOrList(text()))))
	s.refine("except", oneOrList(mapOf(oneOrList(text()))))
	s.refine("compare", compareSchema())
	uses := &schema{}
	for _, builtin := range stages {
		name := []any{builtin.Name}
		uses.Enum = append(uses.Enum, name...)
		s.AllOf = append(s.AllOf, &schema{
			If:   &schema{Required: []string{"uses"}, Properties: map[string]*schema{"uses": {Enum: name}}},
			Then: paramsSchema(builtin),
		})
	}
	s.refine("uses", uses)
	return s
}

func compareSchema() *schema {
	return mapOf(&schema{AnyOf: []*schema{{Enum: []any{"exists"}}, object(reflect.TypeFor[spec.Tolerance]())}})
}

// paramsSchema returns what holds for a stage that uses a built-in.
func paramsSchema(builtin *stage.Stage) *schema {
	params := object(builtin.Params)
	// An axis can give any parameter that takes a single value.
	params.Required = slices.DeleteFunc(params.Required, func(name string) bool {
		return !slices.Contains(params.Properties[name].Type, "object")
	})
	s := &schema{Properties: map[string]*schema{"params": params}}
	if len(params.Required) > 0 {
		s.Required = []string{"params"}
	} else {
		params.allowNull()
	}
	return s
}

// refine gives the form of a key that package spec reads by hand.
func (s *schema) refine(key string, form *schema) {
	form.Description = s.Properties[key].Description
	if !slices.Contains(s.Required, key) {
		form.allowNull()
	}
	s.Properties[key] = form
}

func object(t reflect.Type) *schema {
	s := &schema{Type: []string{"object"}, Properties: map[string]*schema{}, Others: false}
	for _, f := range yamlfile.Fields(t) {
		property := valueSchema(f.Type, f)
		property.Description, property.Default = f.Help, defaultOf(f)
		if f.Required {
			s.Required = append(s.Required, f.Name)
		} else {
			property.allowNull()
		}
		if key, value, ok := strings.Cut(f.RequiredUnless, "="); ok {
			excuse := &schema{Required: []string{key}, Properties: map[string]*schema{key: {Enum: []any{value}}}}
			s.AllOf = append(s.AllOf, &schema{AnyOf: []*schema{{Required: []string{f.Name}}, excuse}})
		}
		s.Properties[f.Name] = property
	}
	return s
}

// valueSchema describes a value of type t, which is that of f or of its items.
func valueSchema(t reflect.Type, f yamlfile.Field) *schema {
	k, t := kindOf(t)
	bounded := &schema{Type: []string{"number"}, Minimum: json.Number(f.Min), Above: json.Number(f.Above), Maximum: json.Number(f.Max)}
	switch k {
	case freeKind:
		return &schema{}
	case structKind:
		if short, ok := shorthandOf(t); ok {
			return &schema{AnyOf: []*schema{valueSchema(short, f), object(t)}}
		}
		return object(t)
	case mapKind:
		return mapOf(valueSchema(t.Elem(), f))
	case listKind:
		return oneOrList(valueSchema(t.Elem(), f))
	case boolKind:
		return &schema{Enum: []any{true, false, "yes", "no", "on", "off"}}
	case integerKind:
		bounded.Type = []string{"integer"}
		return bounded
	case numberKind:
		return bounded
	}
	s := text()
	for _, value := range f.Enum {
		s.Enum = append(s.Enum, value)
	}
	return s
}

// text is any scalar, since each can be read as text.
func text() *schema { return &schema{Type: []string{"string", "number", "boolean"}} }

func mapOf(value *schema) *schema { return &schema{Type: []string{"object"}, Others: value} }

func oneOrList(item *schema) *schema {
	return &schema{AnyOf: []*schema{item, {Type: []string{"array"}, Items: item}}}
}

// allowNull admits a key with no value, which means its default.
func (s *schema) allowNull() {
	if s.Type != nil {
		s.Type = append(s.Type, "null")
	}
	if s.Enum != nil {
		s.Enum = append(s.Enum, nil)
	}
	if s.AnyOf != nil {
		s.AnyOf = append(s.AnyOf, &schema{Type: []string{"null"}})
	}
}
