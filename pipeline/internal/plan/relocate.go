package plan

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/spec"
)

// Relocate returns the experiment's text as it must read in the absolute folder
// dir, for its relative paths that leave the folder to lead to the same files.
// What it publishes there stays in dir.
func (p *Plan) Relocate(text []byte, dir string) ([]byte, error) {
	if p.Bundled != nil {
		return text, nil // its outside inputs are in the folder
	}
	for _, l := range p.Listings() {
		if l.InRow.File != "" && p.moved(&yamlfile.Node{Text: l.Input}, dir).Text != l.Input {
			return nil, l.InRow.Errorf("from the fork's folder, %s would be another file", l.Input).Hintf("put the fork beside this experiment, or write that path in full")
		}
	}
	file := p.Show(layout.FileName)
	root, err := yamlfile.Parse(file, text)
	if err != nil {
		return nil, err
	}
	for _, keys := range [][2]string{{"axes", "files"}, {"axes", "table"}, {"stages", "inputs"}} {
		sectionKey, members := spec.Section(root, keys[0])
		for _, member := range spec.EntriesOf(members) {
			key, node := spec.Section(member.Value, keys[1])
			if moved := p.moved(node, dir); moved.JSON() != node.JSON() {
				if text, _, err = yamlfile.Set(file, text, []string{sectionKey, member.Key.Text, key}, moved.JSON()); err != nil {
					return nil, err
				}
			}
		}
	}
	if key, node := spec.Section(root, "private"); node != nil {
		if moved := p.movedPrivate(node, dir); moved.JSON() != node.JSON() {
			if text, _, err = yamlfile.Set(file, text, []string{key}, moved.JSON()); err != nil {
				return nil, err
			}
		}
	}
	return p.keepPublishInside(text, root)
}

// movedPrivate is moved for the entries of private. One that reaches the folder's
// own files from outside would go on naming the originals, so the fork's copies
// get an entry of their own.
func (p *Plan) movedPrivate(node *yamlfile.Node, dir string) *yamlfile.Node {
	moved := p.moved(node, dir)
	for _, root := range p.Private.Listings {
		if !root.Outside {
			continue
		}
		pattern := strings.Split(filepath.ToSlash(filepath.Join(realpath.Of(root.Dir), root.Pattern)), "/")
		own := strings.Split(filepath.ToSlash(p.Dir), "/")
		if len(pattern) <= len(own) || !glob.Covers(strings.Join(pattern[1:len(own)], "/"), strings.Join(own[1:], "/")) {
			continue
		}
		inside := "./" + path.Join(pattern[len(own):]...)
		if _, err := p.find(inside, ""); err != nil {
			continue
		}
		if moved.Kind != yamlfile.List {
			moved = &yamlfile.Node{Kind: yamlfile.List, Items: []*yamlfile.Node{moved}}
		}
		moved.Items = append(moved.Items, &yamlfile.Node{Kind: yamlfile.String, Text: inside})
	}
	return moved
}

// moved returns a copy of a node of paths, as seen from dir.
func (p *Plan) moved(node *yamlfile.Node, dir string) *yamlfile.Node {
	if node == nil {
		return nil
	}
	moved := *node
	moved.Items, moved.Entries = slices.Clone(node.Items), slices.Clone(node.Entries)
	for i, item := range node.Items {
		moved.Items[i] = p.moved(item, dir)
	}
	for i, entry := range node.Entries {
		moved.Entries[i].Value = p.moved(entry.Value, dir)
	}
	if name := path.Clean(node.Text); !filepath.IsLocal(name) && !filepath.IsAbs(name) && p.Path(name) != filepath.Join(dir, name) {
		target := p.Path(name)
		if relative, err := filepath.Rel(dir, target); err == nil { // there is none between drives
			target = relative
		}
		moved.Text = filepath.ToSlash(target) + node.Text[len(strings.TrimSuffix(node.Text, "/")):] // a last slash asks for folders
	}
	return &moved
}
