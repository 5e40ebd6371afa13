package bundle

import (
	"bytes"
	"slices"
	"strings"

	"github.com/wug/wug/internal/yamlfile"
)

// withoutAuthors cuts the lines of that key from an experiment file, and no others.
func withoutAuthors(file string, text []byte) ([]byte, error) {
	root, err := yamlfile.Parse(file, text)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(root.Entries, func(e yamlfile.Entry) bool { return strings.EqualFold(e.Key.Text, "authors") })
	if i < 0 {
		return text, nil
	}
	key, lines := root.Entries[i].Key, slices.Collect(bytes.Lines(text))
	first, end := min(key.Line-1, len(lines)), len(lines)
	for _, other := range root.Entries {
		if other.Key.Line > key.Line {
			end = min(end, other.Key.Line-1)
		}
	}
	// The comments above the next key are that key's.
	for end > first+1 && (lines[end-1][0] == '#' || len(bytes.TrimSpace(lines[end-1])) == 0) {
		end--
	}
	cut := bytes.Join(slices.Delete(lines, first, end), nil)
	want := yamlfile.Node{Kind: yamlfile.Map, Entries: slices.Concat(root.Entries[:i], root.Entries[i+1:])}
	if got, err := yamlfile.Parse(file, cut); err != nil || got.JSON() != want.JSON() {
		return nil, key.Errorf("cannot remove %s without changing other values", key.Text).
			Hintf("give it lines of its own, with no &anchor, in a file saved as UTF-8")
	}
	return cut, nil
}
