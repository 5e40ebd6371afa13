package spec

import (
	"cmp"
	"path"
	"strings"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
)

const publishExample = "publish: {../paper/generated: [numbers, figures/*.pdf]}"

// Destination is a folder under publish, with the results that a run copies there.
type Destination struct {
	yamlfile.Entry
	Results []Input
}

func (e *Experiment) readPublish(node *yamlfile.Node) error {
	declared, err := entries(node, "publish", publishExample)
	for _, entry := range declared {
		d := Destination{Entry: entry}
		for _, item := range items(entry.Value) {
			if item.Text == "" || item.Kind == yamlfile.Null {
				return item.Errorf("what is published must be STAGE or STAGE/FILE").Hintf("write, for instance, %s", publishExample)
			}
			first, rest, _ := strings.Cut(item.Text, "/")
			s, err := e.Stage(first)
			if err = cmp.Or(err, filename.Check(path.Join(first, rest))); err != nil {
				return problem.At(item.Place, err)
			}
			d.Results = append(d.Results, Input{Place: item.Place, From: s, Pattern: path.Clean(rest)})
		}
		e.Publish = append(e.Publish, d)
	}
	return err
}
