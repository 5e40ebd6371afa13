package ledger

import (
	"path"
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
	outputs map[*Entry]map[artifacts.Content]bool
}

// Lineage indexes the ledger.
func (l Ledger) Lineage() *Lineage {
	lineage := &Lineage{l, map[string][]string{}, map[*Entry]map[artifacts.Content]bool{}}
	for id, entry := range l {
		if lineage.axes[entry.Stage] == nil {
			for _, axis := range Axes(id) {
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
	if writer = l.ledger[id]; writer == nil {
		return id, nil
	}
	if l.outputs[writer] == nil {
		l.outputs[writer] = make(map[artifacts.Content]bool, len(writer.Outputs))
		for _, output := range writer.Outputs {
			l.outputs[writer][output.Content] = true
		}
	}
	if !l.outputs[writer][file.Content] {
		return id, nil
	}
	return id, writer
}
