package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/readset"
)

// Kind is a part of a task that can change.
type Kind string

// The parts of a task.
const (
	Command Kind = "command"
	Param   Kind = "parameter"
	Env     Kind = "env"
	Code    Kind = "code"
	Tool    Kind = "tool"
	// Source is a file of the experiment's own, Upstream one that a stage wrote.
	Source   Kind = "file"
	Upstream Kind = "upstream"
	Output   Kind = "output"
	// Watched is a file that a command read besides its inputs, and Package one that such files belong to.
	Watched Kind = "watched"
	Package Kind = "package"
)

// Change is one difference between two entries. Old is empty for what was
// added, and New for what was removed. For files they are digests.
type Change struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
	// LineEndings says that a file is known to differ in nothing else.
	LineEndings bool `json:"only_line_endings,omitempty"`
}

// String describes the change in the user's words.
func (c Change) String() string {
	const longestValue = 60
	subject := c.Name
	switch c.Kind {
	case Param:
		if c.Old != "" && c.New != "" {
			return fmt.Sprintf("%s %s -> %s", c.Name, fold.Clip(c.Old, longestValue), fold.Clip(c.New, longestValue))
		}
		subject += " " + fold.Clip(c.Old+c.New, longestValue)
	case Package:
		if c.Old != "" && c.New != "" && c.Old != c.New {
			return fmt.Sprintf("%s %s -> %s", c.Name, c.Old, c.New)
		}
		if subject += " " + cmp.Or(c.Old, c.New); c.Old == c.New {
			return subject + " changed"
		}
	case Code:
		subject += " code"
	case Env:
		if subject = "$" + subject; strings.HasPrefix(c.Name, CellsPrefix) {
			subject = "the rows of axis " + c.Name[len(CellsPrefix):]
		}
	case Tool:
		subject = "tool `" + subject + "`"
	}
	switch {
	case c.Old == "":
		return subject + " added"
	case c.New == "":
		return subject + " removed"
	case c.LineEndings:
		return subject + " changed, but only its line endings"
	case c.Old == c.New:
		return subject + " changed its executable bit"
	}
	return subject + " changed"
}

// RecipeChanges lists what a lock would record as different between two tasks,
// their inputs and outputs aside.
func RecipeChanges(old, now *Entry) []Change {
	command := func(e *Entry) []Pair {
		return []Pair{{"uses", e.Uses}, {"command", e.Run}, {"shell", e.Shell}, {"outputs", strings.Join(e.Writes, ", ")}}
	}
	changes := pairChanges(Command, command(old), command(now))
	for _, c := range pairChanges(Param, old.AllParams(), now.AllParams()) {
		changes = appendNested(changes, c.Name, parseValue(c.Old), parseValue(c.New))
	}
	return append(changes, pairChanges(Env, old.Env, now.Env)...)
}

// MachineChanges lists the differences in code and tools, which only a manifest records.
func MachineChanges(old, now *Recipe) []Change {
	changes := pairChanges(Tool, old.Tools, now.Tools)
	if old.Uses == now.Uses && old.Code != now.Code {
		changes = append(changes, Change{Kind: Code, Name: now.Uses, Old: old.Code, New: now.Code})
	}
	return changes
}

// InputChanges lists the input files of one kind, Source or Upstream, that differ.
func InputChanges(kind Kind, old, now *Entry) []Change {
	differing := func(e, other *Entry) (files []artifacts.File) {
		for _, set := range e.Inputs {
			if (set.From == "") == (kind == Source) && !slices.ContainsFunc(other.Inputs, set.equal) {
				files = append(files, set.Files...)
			}
		}
		return slices.Compact(SortFiles(files))
	}
	return FileChanges(kind, differing(old, now), differing(now, old))
}

// FileChanges lists the files that differ between two lists sorted by path.
func FileChanges(kind Kind, old, now []artifacts.File) []Change {
	var changes []Change
	for len(old)+len(now) > 0 {
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].Path < now[0].Path:
			changes, old = append(changes, Change{Kind: kind, Name: old[0].Path, Old: old[0].Digest.String()}), old[1:]
		case len(old) == 0 || now[0].Path < old[0].Path:
			changes, now = append(changes, Change{Kind: kind, Name: now[0].Path, New: now[0].Digest.String()}), now[1:]
		default:
			if old[0] != now[0] {
				changes = append(changes, Change{Kind: kind, Name: old[0].Path, Old: old[0].Digest.String(), New: now[0].Digest.String()})
			}
			old, now = old[1:], now[1:]
		}
	}
	return changes
}

func pairChanges(kind Kind, old, now []Pair) []Change {
	if slices.Equal(old, now) {
		return nil
	}
	byName := map[string]Change{}
	for _, p := range old {
		byName[p.Name] = Change{Kind: kind, Name: p.Name, Old: p.Value}
	}
	for _, p := range now {
		byName[p.Name] = Change{Kind: kind, Name: p.Name, Old: byName[p.Name].Old, New: p.Value}
	}
	maps.DeleteFunc(byName, func(_ string, c Change) bool { return c.Old == c.New })
	return slices.SortedFunc(maps.Values(byName), func(a, b Change) int { return cmp.Compare(a.Name, b.Name) })
}

// parseValue reads a parameter's JSON, which is YAML too. It gives nil for an absent one.
func parseValue(text string) *yamlfile.Node {
	if text == "" {
		return nil
	}
	node, err := yamlfile.Parse("", []byte(text))
	if err != nil {
		return &yamlfile.Node{Kind: yamlfile.String, Text: text}
	}
	return node
}

// appendNested descends into two maps, to name the very value that differs.
func appendNested(changes []Change, name string, old, now *yamlfile.Node) []Change {
	if old == nil || now == nil || old.Kind != yamlfile.Map || now.Kind != yamlfile.Map {
		if c := (Change{Kind: Param, Name: name, Old: Plain(old), New: Plain(now)}); c.Old != c.New {
			changes = append(changes, c)
		}
		return changes
	}
	var keys []string
	for _, e := range slices.Concat(old.Entries, now.Entries) {
		keys = append(keys, e.Key.Text)
	}
	slices.Sort(keys)
	for _, key := range slices.Compact(keys) {
		changes = appendNested(changes, name+"."+key, old.Get(key), now.Get(key))
	}
	return changes
}

// Plain writes a value as a user would: JSON, but with no quotes around a text
// that reads back as itself. It gives "" for nil.
func Plain(n *yamlfile.Node) string {
	if n == nil {
		return ""
	}
	if n.Kind == yamlfile.String {
		if again, err := yamlfile.Parse("", []byte(n.Text)); err == nil && again.Kind == yamlfile.String && again.Text == n.Text {
			return n.Text
		}
	}
	return n.JSON()
}

// OwnChanges lists how a task differs from an old entry in what the user wrote:
// command, parameters, variables and files.
func OwnChanges(old, now *Entry) []Change {
	return append(RecipeChanges(old, now), InputChanges(Source, old, now)...)
}

// ReadChanges puts changes in what a task read as those of its other parts are.
func ReadChanges(read []readset.Change) []Change {
	changes := make([]Change, len(read))
	for i, c := range read {
		if changes[i] = (Change{Kind: Watched, Name: c.Name, Old: c.Old, New: c.New}); c.Package {
			changes[i].Kind = Package
		}
	}
	return changes
}

// CellsPrefix begins the name under which a built-in's Env has the cells of an axis that it gathers.
const CellsPrefix = "WUG_CELLS_"
