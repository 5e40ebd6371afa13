package plan

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/spec"
)

// Destination is a folder that a run copies results to, each at the path that it has
// below the results folder.
type Destination struct {
	spec.Destination
	// Dir is absolute, and leads through no link. Shown is for messages.
	Dir, Shown string
}

func (p *Plan) findDestinations() error {
	if p.Bundled != nil {
		return nil // where the author's paper is says nothing about a reader's disk
	}
	for _, declared := range p.Spec.Publish {
		folder := filepath.FromSlash(declared.Key.Text)
		d := &Destination{Destination: declared, Dir: folder, Shown: folder}
		if !filepath.IsAbs(folder) {
			d.Dir, d.Shown = p.Path(folder), p.Show(folder)
		}
		d.Dir = realpath.Future(d.Dir)
		for _, result := range d.Results {
			if p.Stages[result.From.Index].Private {
				return result.Errorf("%s is private, and cannot be published", result.From.Name).Hintf("publish a stage that summarises it")
			}
		}
		if err := p.checkDestination(d); err != nil {
			return err
		}
		p.Publish = append(p.Publish, d)
	}
	return nil
}

func (p *Plan) checkDestination(d *Destination) error {
	key := d.Key
	if strings.HasPrefix(key.Text, "~") || strings.Contains(key.Text, "$") {
		return key.Errorf("cannot publish to %s", key.Text).Hintf("write the path out: ~ and $ are not expanded")
	}
	if overlaps(d.Dir, realpath.Future(p.Path(layout.ResultsName))) || overlaps(d.Dir, realpath.Future(p.Path(layout.RescuedName))) ||
		contains(realpath.Future(p.Store.Dir()), d.Dir) || contains(d.Dir, p.Dir) || slices.Contains(strings.Split(filepath.ToSlash(d.Dir), "/"), ".git") {
		return key.Errorf("cannot publish to %q: it holds the experiment, or is kept by wug or git", key.Text).
			Hintf("give the copies a folder of their own, such as ../paper/generated")
	}
	for _, other := range p.Publish {
		if overlaps(d.Dir, other.Dir) {
			return key.Errorf("%s and %s overlap, so two results could get one name", other.Key.Text, key.Text).
				Hintf("list all the results under one folder, or under two that are apart")
		}
	}
	if input := p.inputWithin(d.Dir, d.Results); input != "" {
		return key.Errorf("the input %s would take in the copies in %s", input, key.Text).
			Hintf("narrow that input, and name the stages whose results it needs")
	}
	return nil
}

// inputWithin returns an input that reads copies in dir, or would once they are
// there. They would be read before the run has brought them up to date.
func (p *Plan) inputWithin(dir string, results []spec.Input) string {
	for _, l := range p.Listings() {
		for _, result := range results {
			copies := filepath.Join(dir, result.From.Name)
			if l.covers(copies) || slices.ContainsFunc(l.Sources, func(s Source) bool { return strings.HasPrefix(s.Origin, copies+string(filepath.Separator)) }) {
				return l.Input
			}
		}
	}
	return ""
}

// contains is true of a folder and itself, and blind to letter case, as some disks are.
func contains(outer, inner string) bool {
	_, ok := realpath.Below(filename.Fold(outer), filename.Fold(inner))
	return ok
}

func overlaps(a, b string) bool { return contains(a, b) || contains(b, a) }

// keepPublishInside returns the text for a fork, whose results must not replace
// the copies of this experiment's: it publishes to folders of its own.
func (p *Plan) keepPublishInside(text []byte, root *yamlfile.Node) ([]byte, error) {
	isInside := func(d *Destination) bool {
		return filepath.IsLocal(d.Key.Text) && d.Dir == p.Path(d.Key.Text)
	}
	var taken, left []string
	for _, d := range p.Publish {
		if isInside(d) {
			taken = append(taken, d.Dir)
		}
	}
	if len(taken) == len(p.Publish) {
		return text, nil
	}
	kept := &yamlfile.Node{Kind: yamlfile.Map}
	for _, d := range p.Publish {
		entry := d.Entry
		if !isInside(d) {
			left = append(left, fmt.Sprintf("%q", entry.Key.Text))
			name := p.freeFolder(taken)
			if p.inputWithin(p.Path(name), d.Results) != "" {
				continue
			}
			taken, entry.Key = append(taken, p.Path(name)), &yamlfile.Node{Kind: yamlfile.String, Text: name}
		}
		kept.Entries = append(kept.Entries, entry)
	}
	key, _ := spec.Section(root, "publish")
	text, _, err := yamlfile.Set(p.Show(layout.FileName), text, []string{key}, kept.JSON())
	note := "\n# This is a fork, so it does not publish to " + strings.Join(left, " or ") + " as its source does.\n"
	if strings.Contains(string(text), "\r\n") {
		note = strings.ReplaceAll(note, "\n", "\r\n")
	}
	return append(text, note...), err
}

// freeFolder names a folder that the experiment's does not have.
func (p *Plan) freeFolder(taken []string) string {
	for name, n := "generated", 2; ; name, n = fmt.Sprint("generated-", n), n+1 {
		dir := p.Path(name)
		if _, err := os.Lstat(dir); err != nil && !slices.ContainsFunc(taken, func(other string) bool { return overlaps(dir, other) }) {
			return name
		}
	}
}
