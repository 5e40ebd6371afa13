package yamlfile

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/wug/wug/internal/problem"
)

// Field describes one key of a struct that Decode fills.
type Field struct {
	Name, Help, Default string
	Min, Max, Above     string
	Enum                []string
	Required            bool
	// RequiredUnless is the KEY=VALUE that alone lets it be absent. It is for the schema: the type checks it.
	RequiredUnless string
	Type           reflect.Type
}

// Fields lists the keys of a struct type, in the order declared.
func Fields(t reflect.Type) []Field {
	var fields []Field
	for _, f := range fieldsOf(t) {
		fields = append(fields, f.Field)
	}
	return fields
}

// field is a Field with what the decoder needs to fill it.
type field struct {
	Field
	index    []int
	fallback func() (*Node, error) // the default; nil if there is none
}

// fieldCache holds a []field for each type, since a sweep decodes one type for
// every task.
var fieldCache sync.Map

func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	fields := collectFields(t, nil)
	fieldCache.Store(t, fields)
	return fields
}

func collectFields(t reflect.Type, parent []int) []field {
	var fields []field
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		index := slices.Concat(parent, f.Index)
		switch {
		case name == "-":
		case f.Anonymous && name == "" && f.Type.Kind() == reflect.Struct:
			fields = append(fields, collectFields(f.Type, index)...)
		case f.IsExported():
			fields = append(fields, newField(cmp.Or(name, f.Name), f, index))
		}
	}
	return fields
}

func newField(name string, f reflect.StructField, index []int) field {
	out := field{index: index, Field: Field{
		Name: name, Help: f.Tag.Get("help"), Default: f.Tag.Get("default"),
		Min: f.Tag.Get("min"), Max: f.Tag.Get("max"), Above: f.Tag.Get("above"),
		Required: f.Tag.Get("required") == "true", RequiredUnless: f.Tag.Get("requiredUnless"), Type: f.Type,
	}}
	if enum := f.Tag.Get("enum"); enum != "" {
		out.Enum = strings.Split(enum, ",")
	}
	if text := out.Default; text != "" {
		out.fallback = sync.OnceValues(func() (*Node, error) {
			n, err := Parse("", []byte(text))
			if err != nil {
				return nil, fmt.Errorf("the default of %s: %w", name, err)
			}
			n.forgetPlace()
			return n, nil
		})
	}
	return out
}

func (n *Node) forgetPlace() {
	n.Place = problem.Place{}
	for _, item := range n.Items {
		item.forgetPlace()
	}
	for _, e := range n.Entries {
		e.Key.forgetPlace()
		e.Value.forgetPlace()
	}
}

// indexFold finds name among names, by its exact spelling or else in any letter
// case. It returns -1 if it is absent.
func indexFold(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(s string) bool { return strings.EqualFold(s, name) })
}
