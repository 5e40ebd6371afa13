package report

import (
	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/privacy"
)

// mostDigests is for the inputs, and for the results of one stage. The lock has all.
const mostDigests = 40

// digests are the SHA-256 of the files that went in and came out.
type digests struct {
	Inputs digestList
	Stages []*digestList
}

type digestList struct {
	Name  string
	Files []digest
	All   int
}

// digest is that of one file. A withheld file has no name.
type digest struct {
	Name, Sum string
	// Path is set for a result, and is relative to the experiment's folder.
	Path string
}

func (l *digestList) add(d digest, sum artifacts.Digest) {
	if l.All++; l.All <= mostDigests {
		d.Sum = sum.String()
		l.Files = append(l.Files, d)
	}
}

func newDigests(view *pipeline.View, rule *privacy.Rule) digests {
	d := digests{Inputs: inputDigests(view, rule)}
	lists := map[*pipeline.Stage]*digestList{}
	for _, t := range view.Tasks {
		if lists[t.Stage] == nil {
			lists[t.Stage] = &digestList{Name: t.Stage.Name}
			d.Stages = append(d.Stages, lists[t.Stage])
		}
		for _, output := range t.Entry.Outputs {
			var named digest
			if !rule.Result(t.Stage.Name, output.Content).Withheld() {
				named = digest{Name: t.ID + "/" + output.Path, Path: layout.ResultPath(t.ID, output.Path)}
			}
			lists[t.Stage].add(named, output.Digest)
		}
	}
	return d
}

func inputDigests(view *pipeline.View, rule *privacy.Rule) digestList {
	list := digestList{Name: "Input files"}
	seen := map[artifacts.File]bool{}
	for in := range view.Sources {
		f := in.File
		if rule.Input(in.Stage.Name, in.File).Withheld() {
			f.Path = ""
		}
		if !seen[f] {
			seen[f] = true
			list.add(digest{Name: f.Path}, f.Digest)
		}
	}
	return list
}
