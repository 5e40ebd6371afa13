package yamlfile

import (
	"cmp"
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/wug/wug/internal/problem"
)

// Decode sets the struct that v points to from n, by the tags that package
// stage documents. A nil or Null n gives the defaults, as does a key with no
// value. A field of type *Node takes the node as it is, even a Null; one of type
// At[T] records its place. A lone value is a list of one, any scalar can be a
// string, declared keys and enum values match in any letter case, embedded
// structs are flattened, and a type that implements encoding.TextUnmarshaler is
// read from a scalar. Bounds and enums apply to each item of a list or map. An
// empty list or map is decoded as nil, so that it equals an absent one.
func Decode(n *Node, v any) error {
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("cannot decode into %T: it is not a pointer to a value", v)
	}
	if n == nil {
		n = &Node{}
	}
	target.Elem().SetZero()
	return slot{at: n.Place, rules: &Field{}}.decode(n, target.Elem())
}

// At is a value with the place where it was written. That of a default is the
// place of the map that lacks the key; an absent value has none.
type At[T any] struct {
	Value T
	problem.Place
}

type placed interface {
	locate(at problem.Place) (value any)
}

func (a *At[T]) locate(at problem.Place) any {
	a.Place = at
	return &a.Value
}

// Shorthand is a struct that may also be written as something other than a map.
type Shorthand interface {
	// Shorthand returns a pointer to the field that such a value sets.
	Shorthand() any
}

// slot is what a value is being decoded for.
type slot struct {
	name  string        // as errors call it; empty for the whole document
	at    problem.Place // of its key, or else of the nearest thing written
	rules *Field
}

func (s slot) subject() string { return cmp.Or(s.name, "this") }

// placeOf returns where n is written; a default is written nowhere.
func (s slot) placeOf(n *Node) problem.Place { return cmp.Or(n.Place, s.at) }

func (s slot) mismatch(n *Node, want string) *problem.Error {
	return s.placeOf(n).Errorf("%s must be %s, not %s", s.subject(), want, describe(n))
}

func (s slot) decode(n *Node, v reflect.Value) error {
	switch target := v.Addr().Interface().(type) {
	case **Node:
		*target = n
		return nil
	case placed:
		return s.decode(n, reflect.ValueOf(target.locate(s.placeOf(n))).Elem())
	case Shorthand:
		if n.Kind != Map {
			return s.decode(n, reflect.ValueOf(target.Shorthand()).Elem())
		}
	case encoding.TextUnmarshaler:
		if !n.isScalar() {
			return s.mismatch(n, "a single value")
		}
		return locate(target.UnmarshalText([]byte(n.Text)), n, s.placeOf(n))
	}
	if err := s.fill(n, v); err != nil {
		return err
	}
	if validator, ok := v.Addr().Interface().(interface{ Validate() error }); ok {
		return locate(validator.Validate(), n, s.at)
	}
	return nil
}

func (s slot) fill(n *Node, v reflect.Value) error {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return s.decode(n, v.Elem())
	case reflect.Struct:
		return s.fillStruct(n, v)
	case reflect.Map:
		return s.fillMap(n, v)
	case reflect.Slice:
		return s.fillSlice(n, v)
	default:
		return s.fillScalar(n, v)
	}
}

func (s slot) fillSlice(n *Node, v reflect.Value) error {
	items := n.asList()
	if n.Kind == Null || len(items) == 0 {
		return nil
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	if n.Kind == List && s.name != "" {
		s.name = "each item of " + strings.TrimPrefix(s.name, "each item of ")
	}
	for i, item := range items {
		s.at = s.placeOf(item)
		if err := s.decode(item, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (s slot) checkMap(n *Node) error {
	if n.Kind == Map || n.Kind == Null {
		return nil
	}
	err := s.mismatch(n, "a map of keys and values")
	if n.Kind == List {
		return err.Hintf(`write "key: value" lines with no dash before them, or {key: value}`)
	}
	return err.Hintf(`write "key: value", with a space after the colon`)
}

func (s slot) fillMap(n *Node, v reflect.Value) error {
	t := v.Type()
	if t.Key().Kind() != reflect.String {
		return fmt.Errorf("cannot decode %s into %s: its keys are not strings", s.subject(), t)
	}
	if err := s.checkMap(n); err != nil || len(n.Entries) == 0 {
		return err
	}
	v.Set(reflect.MakeMapWithSize(t, len(n.Entries)))
	for _, e := range n.Entries {
		value := reflect.New(t.Elem()).Elem()
		child := slot{strings.TrimPrefix(s.name+"."+e.Key.Text, "."), s.placeOf(e.Key), s.rules}
		if err := child.decode(e.Value, value); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(e.Key.Text).Convert(t.Key()), value)
	}
	return nil
}

func (s slot) fillStruct(n *Node, v reflect.Value) error {
	if err := s.checkMap(n); err != nil {
		return err
	}
	fields := fieldsOf(v.Type())
	given, err := s.match(n, fields)
	if err != nil {
		return err
	}
	for i := range fields {
		if err := s.fillField(&fields[i], given[i], v.FieldByIndex(fields[i].index)); err != nil {
			return err
		}
	}
	return nil
}

// match returns the entry of n for each field, and refuses any other entry.
func (s slot) match(n *Node, fields []field) ([]Entry, error) {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	given := make([]Entry, len(fields))
	for _, e := range n.Entries {
		i := indexFold(names, e.Key.Text)
		if i < 0 {
			return nil, s.unknownKey(e, names)
		}
		if first := given[i].Key; first != nil {
			return nil, givenTwice(first.Text, s.placeOf(e.Key), first.Line)
		}
		given[i] = e
	}
	return given, nil
}

func (s slot) unknownKey(e Entry, names []string) error {
	err := s.placeOf(e.Key).Errorf("unknown key %q", e.Key.Text)
	if s.name != "" {
		err.Cause += " in " + strings.TrimPrefix(s.name, "each item of ")
	}
	if i := strings.IndexAny(e.Key.Text, ":="); i > 0 && e.Value.Kind == Null {
		return err.Hintf(`write "%s: %s", with a colon and a space`, strings.TrimSpace(e.Key.Text[:i]), strings.TrimSpace(e.Key.Text[i+1:]))
	}
	if e.Value.Kind == Null && strings.ContainsAny(e.Key.Text, " 0123456789") {
		return err.Hintf("inside { }, a comma ends a value: write decimals with a point, and put text that holds a comma in quotes")
	}
	if len(names) == 0 {
		return err.Hintf("remove it: there is nothing to set here")
	}
	return err.Suggest(e.Key.Text, names)
}

func (s slot) fillField(f *field, given Entry, v reflect.Value) error {
	child := slot{f.Name, s.at, &f.Field}
	if given.Key != nil {
		child.at = s.placeOf(given.Key)
	}
	switch {
	case !given.Value.isNull():
		return child.decode(given.Value, v)
	case f.Required:
		return s.missing(f, child.at)
	case given.Value != nil && f.Type == reflect.TypeFor[*Node]():
		return child.decode(given.Value, v)
	case f.fallback != nil:
		fallback, err := f.fallback()
		if err != nil {
			return err
		}
		return child.decode(fallback, v)
	}
	return child.fillAbsent(v)
}

// fillAbsent gives a struct that is not written the defaults of its own fields.
func (s slot) fillAbsent(v reflect.Value) error {
	switch target := v.Addr().Interface().(type) {
	case placed:
		return s.fillAbsent(reflect.ValueOf(target.locate(problem.Place{})).Elem())
	case encoding.TextUnmarshaler:
		return nil
	}
	if v.Kind() != reflect.Struct {
		return nil
	}
	return s.decode(&Node{}, v)
}

func (s slot) missing(f *field, at problem.Place) error {
	err := at.Errorf("%s is required", f.Name)
	if s.name != "" {
		err.Cause += " in " + s.name
	}
	if f.Help == "" {
		return err.Hintf(`add "%s:" and its value`, f.Name)
	}
	return err.Hintf(`add "%s:" and its value (%s)`, f.Name, f.Help)
}

// locate gives a place to an error about n that lacks one: that of the key
// which it names, or else at.
func locate(err error, n *Node, at problem.Place) error {
	if err == nil {
		return nil
	}
	known, ok := errors.AsType[*problem.Error](err)
	if !ok {
		return at.Errorf("%v", err)
	}
	if known.Place != (problem.Place{}) {
		return err
	}
	located := *known
	located.Place = at
	for name := range strings.SplitSeq(known.Field, ".") {
		i := n.indexFold(name)
		if i < 0 {
			break
		}
		located.Place = cmp.Or(n.Entries[i].Key.Place, located.Place)
		n = n.Entries[i].Value
	}
	return &located
}

func (n *Node) indexFold(key string) int {
	keys := make([]string, len(n.Entries))
	for i, e := range n.Entries {
		keys[i] = e.Key.Text
	}
	return indexFold(keys, key)
}
