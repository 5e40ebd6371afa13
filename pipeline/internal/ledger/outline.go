package ledger

import (
	"encoding/json"
	"strings"

	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/internal/yamlfile"
)

// ParamsJSON returns all of the task's parameters, ready to encode as one object.
func (e *Entry) ParamsJSON() map[string]json.RawMessage {
	params := map[string]json.RawMessage{}
	for _, p := range e.AllParams() {
		params[p.Name] = json.RawMessage(p.Value)
	}
	return params
}

// Outline writes a parameter as lines of "name: value" for a person to read. Of
// a map that has the key focus, it gives that part alone, less what is unset.
func Outline(param Pair, focus string) []string {
	const longestValue = 80
	node := parseValue(param.Value)
	part := node.Get(focus)
	if part == nil || part.Kind != yamlfile.Map {
		return []string{param.Name + ": " + fold.Clip(Plain(node), longestValue)}
	}
	lines := []string{param.Name + "." + focus + ":"}
	for _, e := range part.Entries {
		if value := Plain(e.Value); e.Value.Kind != yamlfile.Null && strings.Trim(value, `"{}[]`) != "" {
			lines = append(lines, "  "+e.Key.Text+": "+fold.Clip(value, longestValue))
		}
	}
	return lines
}
