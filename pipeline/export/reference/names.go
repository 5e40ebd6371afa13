package reference

import (
	"strings"

	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/spec"
	"github.com/wug/wug/pipeline/stage"
)

// Lookup describes the stage that "uses: name" means.
func Lookup(known []*stage.Stage, name string) (Stage, error) {
	s, err := spec.Lookup(known, name)
	if err != nil {
		return Stage{}, err
	}
	return Describe(s), nil
}

// Names returns the stages of the experiment in dir and all that --set takes there, or none
// if it cannot be read. It checks no values, so that a wrong one can be completed and set right.
func Names(dir string, known []*stage.Stage) (stages, settings []string) {
	text, _ := layout.Folder{Dir: dir}.Read()
	root, err := yamlfile.Parse(spec.FileName, text)
	var file spec.File
	if err != nil || yamlfile.Decode(root, &file) != nil {
		return nil, nil
	}
	for _, axis := range spec.EntriesOf(file.Axes) {
		settings = append(settings, axis.Key.Text)
	}
	for _, s := range spec.EntriesOf(file.Stages) {
		stages, settings = append(stages, s.Key.Text), append(settings, settable(s, known)...)
	}
	return stages, settings
}

// settable lists the names that --set takes for a stage: those written, and those declared.
func settable(declared yamlfile.Entry, known []*stage.Stage) []string {
	var keys spec.StageKeys
	if yamlfile.Decode(declared.Value, &keys) != nil {
		return nil
	}
	names := expandName(declared.Key.Text, []string{AnyName}, keys.Params)
	if builtin, err := spec.Lookup(known, keys.Uses.Value); err == nil {
		for _, p := range Describe(builtin).Params {
			names = append(names, expandName(declared.Key.Text, strings.Split(p.Name, "."), keys.Params)...)
		}
	}
	return names
}

// expandName appends a path to a dotted name, once for each written key that NAME can stand for.
func expandName(name string, path []string, written *yamlfile.Node) []string {
	if len(path) == 0 {
		return []string{name}
	}
	if path[0] != AnyName {
		return expandName(name+"."+path[0], path[1:], written.Get(path[0]))
	}
	var names []string
	for _, e := range spec.EntriesOf(written) {
		names = append(names, expandName(name+"."+e.Key.Text, path[1:], e.Value)...)
	}
	return names
}
