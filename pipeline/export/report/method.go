package report

import (
	"html/template"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/export/graphview"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/internal/readset"
)

// mostTasks is how many tasks a list names.
const mostTasks = 40

// setting is a parameter.
type setting struct{ Name, Value string }

// stageView is how a stage was run. That of a private stage has only its name.
type stageView struct {
	Name, Uses, Run string
	Private, Kept   bool
	Params          []setting
	// Tasks says which tasks it has, if only or except chose them.
	Tasks string
	// Absent says which tasks it would have gathered, had they not dropped out or left out an output.
	Absent string
	// Blocks are the parameters that each declare a whole table or figure.
	Blocks []setting
	// Used is what its command was seen to use, and Partial says that it may have used more.
	Used    []readset.List
	Partial bool
}

func stages(view *pipeline.View, rule *privacy.Rule) (list []stageView) {
	for _, tasks := range fold.Group(view.Tasks, func(t *pipeline.TaskStatus) *pipeline.Stage { return t.Stage }) {
		list = append(list, newStageView(tasks, rule))
	}
	return list
}

func newStageView(tasks []*pipeline.TaskStatus, rule *privacy.Rule) stageView {
	t, entries := tasks[0], make([]*ledger.Entry, len(tasks))
	for i, task := range tasks {
		entries[i] = task.Entry
	}
	v := stageView{Name: t.Stage.Name, Private: rule.Stage(t.Stage.Name), Kept: ledger.KeptStages(entries) != nil}
	if v.Private {
		return v
	}
	v.Uses, v.Run = t.Entry.Uses, t.Entry.Run
	var ids, absent []string
	for _, task := range tasks {
		ids, absent = append(ids, task.ID), append(absent, task.Absent...)
	}
	if t.Stage.Only != nil || t.Stage.Except != nil {
		v.Tasks = nameTasks(ids, rule)
	}
	if absent != nil {
		v.Absent = nameTasks(absent, rule)
	}
	used := rule.Export(ledger.Reads(entries)).Environment(readset.Item.Name)
	v.Used, v.Partial = used.Lists(), used.Partial
	for _, param := range t.Entry.Params {
		switch value := parseParam(param); {
		case isUnset(value):
		case value.Kind == yamlfile.Map && value.Entries[0].Value.Kind == yamlfile.Map:
			for _, entry := range value.Entries {
				v.Blocks = append(v.Blocks, newSetting(param.Name+"."+entry.Key.Text, entry.Value))
			}
		default:
			v.Params = append(v.Params, newSetting(param.Name, value))
		}
	}
	return v
}

// nameTasks lists tasks, or only counts them if their names are withheld.
func nameTasks(ids []string, rule *privacy.Rule) string {
	slices.SortFunc(ids, filename.Compare)
	if ids = slices.Compact(ids); slices.ContainsFunc(ids, rule.Task) {
		return english.Plural(len(ids), "task", "")
	}
	return fold.Few(ids, mostTasks)
}

func newSetting(name string, value *yamlfile.Node) setting {
	return setting{name, fold.Clip(flow(value), mostCaptionRunes)}
}

// flow writes a value on one line, less the keys that are unset.
func flow(n *yamlfile.Node) string {
	var parts []string
	switch n.Kind {
	case yamlfile.List:
		for _, item := range n.Items {
			parts = append(parts, flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case yamlfile.Map:
		for _, entry := range n.Entries {
			if !isUnset(entry.Value) {
				parts = append(parts, entry.Key.Text+": "+flow(entry.Value))
			}
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return ledger.Plain(n)
}

func isUnset(n *yamlfile.Node) bool {
	if n == nil || n.Kind == yamlfile.Null {
		return true
	}
	if n.Kind == yamlfile.Map {
		return !slices.ContainsFunc(n.Entries, func(e yamlfile.Entry) bool { return !isUnset(e.Value) })
	}
	return n.Text == "" && len(n.Items) == 0
}

// drawGraph draws the stages, without private files or what a private stage does.
func drawGraph(view *pipeline.View, rule *privacy.Rule) template.HTML {
	withheld := map[[2]string]bool{}
	for in := range view.Sources {
		withheld[[2]string{in.Stage.Name, in.Path}] = rule.Input(in.Stage.Name, in.File).Withheld()
	}
	g := graphview.New(view.Experiment, view.Expansion, view.Dropped)
	for i, s := range view.Experiment.Stages {
		drawn := &g.Stages[i]
		drawn.Files = slices.DeleteFunc(drawn.Files, func(name string) bool { return withheld[[2]string{s.Name, name}] })
		for j, input := range drawn.Inputs {
			if rule.Stage(s.Name) || rule.Stage(input.Stage) {
				drawn.Inputs[j].Selects = nil
			}
		}
		if rule.Stage(s.Name) {
			drawn.Uses = "private"
		}
	}
	return template.HTML(g.SVG()) // it escapes all names
}
