package plan

import (
	"path"
	"strings"

	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/spec"
)

func (p *Plan) findFiles(a *Axis) error {
	l, err := p.list(a.Files.Value, "")
	if err != nil {
		return err
	}
	paths := make([]string, len(l.Sources))
	for i, source := range l.Sources {
		paths[i] = source.Path
	}
	for _, m := range a.matches(l.Pattern, paths) {
		row := &Row{name: m.name, File: m.path}
		for _, i := range m.files {
			row.Sources = append(row.Sources, l.Sources[i])
		}
		a.Rows = append(a.Rows, row)
	}
	if len(a.Rows) == 0 {
		return problem.Errorf("no folder matches %s", a.Files.Value).Hintf("leave out the last / for a value for each file")
	}
	return nil
}

// match is a file or a folder that an axis's glob matches.
type match struct {
	name *yamlfile.Node
	path string
	// files are the positions of those that it is or holds.
	files []int
}

// matches groups the files that a pattern covers into the values of a files axis, and names them.
func (a *Axis) matches(pattern string, files []string) (matches []*match) {
	// A plain data/ could only be one value, so it means the files in that folder.
	ofFolders := strings.HasSuffix(a.Files.Value, "/") && glob.Base(pattern) != pattern
	byPath := map[string]*match{}
	for i, file := range files {
		if ofFolders {
			if file = outermost(pattern, path.Dir(file)); file == "" {
				continue
			}
		}
		if byPath[file] == nil {
			byPath[file] = &match{path: file}
			matches = append(matches, byPath[file])
		}
		byPath[file].files = append(byPath[file].files, i)
	}
	// Each way of naming them is tried in turn, until no two are alike.
	short := func(file string) string {
		switch last := path.Base(pattern); {
		case glob.Base(last) == last && glob.Base(pattern) != pattern && path.Base(file) == last:
			return wildParts(pattern, file)
		case ofFolders:
			return path.Base(file)
		}
		return stem(file)
	}
	long := func(file string) string { return spec.Below(glob.Base(pattern), file) }
	middling := func(file string) string {
		if ofFolders {
			return long(file)
		}
		return strings.TrimSuffix(long(file), path.Ext(file))
	}
	for _, name := range []func(string) string{short, middling, long} {
		taken := make(map[string]bool, len(matches))
		for _, m := range matches {
			m.name = &yamlfile.Node{Place: a.Files.Place, Kind: yamlfile.String, Text: name(m.path)}
			taken[m.name.Text] = true
		}
		if len(taken) == len(matches) {
			break
		}
	}
	return matches
}

// outermost returns the highest folder at or above dir that a pattern covers, or "".
func outermost(pattern, dir string) (found string) {
	for ; dir != "." && glob.Covers(pattern, dir); dir = path.Dir(dir) {
		found = dir
	}
	return found
}

// wildParts returns the folders of a path for which its pattern has wildcards.
func wildParts(pattern, file string) string {
	parts := strings.Split(spec.Below(glob.Base(pattern), path.Dir(file)), "/")
	wanted := strings.Split(spec.Below(glob.Base(pattern), path.Dir(pattern)), "/")
	if len(parts) != len(wanted) { // it has a **
		return path.Join(parts...)
	}
	var wild []string
	for i, part := range parts {
		if glob.Base(wanted[i]) != wanted[i] {
			wild = append(wild, part)
		}
	}
	return path.Join(wild...)
}

// stem is a file's name without its extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
