package spec

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/internal/yamlfile"
)

// Sources lists every file of the user's that the experiment names, perhaps more than once.
func (e *Experiment) Sources() []Source {
	var all []Source
	for _, sources := range e.listing {
		all = append(all, sources...)
	}
	return all
}

// Relocate returns the experiment's text as it must read in the absolute folder
// dir, for its relative paths that leave the folder to lead to the same files.
// What it publishes there stays in dir.
func (e *Experiment) Relocate(text []byte, dir string) ([]byte, error) {
	if e.Bundled != nil {
		return text, nil // its outside inputs are in the folder
	}
	file := e.folder.Show(FileName)
	root, err := yamlfile.Parse(file, text)
	if err != nil {
		return nil, err
	}
	for _, keys := range [][2]string{{"axes", "files"}, {"stages", "inputs"}} {
		sectionKey, members := section(root, keys[0])
		for _, member := range entriesOf(members) {
			key, node := section(member.Value, keys[1])
			if moved := e.moved(node, dir); moved.JSON() != node.JSON() {
				if text, _, err = yamlfile.Set(file, text, []string{sectionKey, member.Key.Text, key}, moved.JSON()); err != nil {
					return nil, err
				}
			}
		}
	}
	if key, node := section(root, "private"); node != nil {
		if moved := e.movedPrivate(node, dir); moved.JSON() != node.JSON() {
			if text, _, err = yamlfile.Set(file, text, []string{key}, moved.JSON()); err != nil {
				return nil, err
			}
		}
	}
	return e.keepPublishInside(text, root)
}

// movedPrivate is moved for the entries of private. One that reaches the folder's
// own files from outside would go on naming the originals, so the fork's copies
// get an entry of their own.
func (e *Experiment) movedPrivate(node *yamlfile.Node, dir string) *yamlfile.Node {
	moved := e.moved(node, dir)
	for _, entry := range e.Private.Entries {
		root, leaves := e.Outside[entry]
		if !leaves {
			continue
		}
		pattern := strings.Split(filepath.ToSlash(filepath.Join(realpath.Of(root.Dir), root.Pattern)), "/")
		own := strings.Split(filepath.ToSlash(e.folder.Dir), "/")
		if len(pattern) <= len(own) || !glob.Covers(strings.Join(pattern[1:len(own)], "/"), strings.Join(own[1:], "/")) {
			continue
		}
		inside := "./" + path.Join(pattern[len(own):]...)
		if _, err := e.find(inside, ""); err != nil {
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
func (e *Experiment) moved(node *yamlfile.Node, dir string) *yamlfile.Node {
	if node == nil {
		return nil
	}
	moved := *node
	moved.Items, moved.Entries = slices.Clone(node.Items), slices.Clone(node.Entries)
	for i, item := range node.Items {
		moved.Items[i] = e.moved(item, dir)
	}
	for i, entry := range node.Entries {
		moved.Entries[i].Value = e.moved(entry.Value, dir)
	}
	if p := path.Clean(node.Text); !filepath.IsLocal(p) && !filepath.IsAbs(p) && e.folder.Path(p) != filepath.Join(dir, p) {
		target := e.folder.Path(p)
		if relative, err := filepath.Rel(dir, target); err == nil { // there is none between drives
			target = relative
		}
		moved.Text = filepath.ToSlash(target)
	}
	return &moved
}
