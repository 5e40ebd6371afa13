package ledger

import (
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/stage"
)

// Axes returns the axes and values that a task's ID names.
func Axes(id string) []Pair {
	var axes []Pair
	for folder := range strings.SplitSeq(id, "/") {
		if name, value, ok := stage.ParseAxisFolder(folder); ok {
			axes = append(axes, Pair{name, value})
		}
	}
	return axes
}

// Recorded returns each task as it last ran: the manifest's entry, or else the lock's.
// Beside a manifest, a task that only the lock has counts only if isTask says so.
func Recorded(manifest, lock Ledger, isTask func(id string) bool) Ledger {
	recorded := make(Ledger, len(manifest))
	for id, locked := range lock {
		if len(manifest) == 0 || isTask(id) {
			recorded[id] = locked
		}
	}
	for id, last := range manifest {
		// A stage can be renamed with no change to its readers' results, and only the lock follows.
		if locked := lock[id]; locked != nil && !locked.SameInputs(last) && locked.SameFiles(last) {
			renamed := *last
			renamed.Inputs = locked.Inputs
			last = &renamed
		}
		recorded[id] = last
	}
	return recorded
}

// Lineage finds which tasks of a ledger wrote the inputs of others. It serves for what was
// recorded, whose tasks and joins need no longer be the experiment's.
type Lineage struct {
	ledger Ledger
	// axes has the names of each stage's axes.
	axes    map[string][]string
	byStage map[string][]*Entry
	// These index the outputs of the stages that have been asked about.
	writers map[string]map[artifacts.Content][]*Entry
	wrote   map[written]bool
}

// Lineage indexes the ledger.
func (l Ledger) Lineage() *Lineage {
	lineage := &Lineage{l, map[string][]string{}, map[string][]*Entry{}, map[string]map[artifacts.Content][]*Entry{}, map[written]bool{}}
	for _, entry := range l.Sorted() {
		lineage.byStage[entry.Stage] = append(lineage.byStage[entry.Stage], entry)
		if lineage.axes[entry.Stage] == nil {
			for _, axis := range Axes(entry.ID) {
				lineage.axes[entry.Stage] = append(lineage.axes[entry.Stage], axis.Name)
			}
		}
	}
	return lineage
}

// Writer returns the ID of the task that wrote one of a reader's inputs from a stage, and its
// entry if that still has the file. The ID takes each axis from the reader if it has it,
// and else from the first folder of that axis in the path, where a gather puts it.
func (l *Lineage) Writer(reader *Entry, from string, file artifacts.File) (id string, writer *Entry) {
	id = from
	for _, axis := range l.axes[from] {
		for folder := range strings.SplitSeq(reader.ID+"/"+path.Dir(file.Path), "/") {
			if name, _, ok := strings.Cut(folder, "="); ok && name == axis {
				id += "/" + folder
				break
			}
		}
	}
	if l.writers[from] == nil {
		l.writers[from] = map[artifacts.Content][]*Entry{}
		for _, entry := range l.byStage[from] {
			for _, output := range entry.Outputs {
				l.writers[from][output.Content] = append(l.writers[from][output.Content], entry)
				l.wrote[written{entry, output.Content}] = true
			}
		}
	}
	if writer = l.ledger[id]; l.wrote[written{writer, file.Content}] {
		return id, writer
	}
	// An input that selects a value leaves no trace of it, but for the bytes.
	if others := l.writers[from][file.Content]; len(others) > 0 && (writer == nil && len(Axes(id)) < len(l.axes[from]) || len(others) == 1) {
		return others[0].ID, others[0]
	}
	return id, nil
}

type written struct {
	by *Entry
	artifacts.Content
}

// Cells returns the parameters that the task's rows set, besides the values of its axes.
func (e *Entry) Cells() []Pair {
	axes := Axes(e.ID)
	return slices.DeleteFunc(slices.Clone(e.AxisParams), func(p Pair) bool {
		return slices.ContainsFunc(axes, func(axis Pair) bool { return axis.Name == p.Name })
	})
}
