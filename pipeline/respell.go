package pipeline

import (
	"strings"

	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
	"github.com/wug/wug/pipeline/stage"
)

// spellAsIn gives each axis value the folder that it has in a lock, until restore
// is called. A lock of 0.1.0 has ratio=1:2 where a run now writes ratio=1%3A2, and
// its results can be checked only by tasks that see the paths they saw then.
func (g *graph) spellAsIn(lock ledger.Ledger) (restore func()) {
	locked := map[string]string{} // by the folder that a run writes
	for id := range lock {
		for folder := range strings.SplitSeq(id, "/") {
			if axis, value, ok := stage.ParseAxisFolder(folder); ok && stage.AxisFolder(axis, value) != folder {
				locked[stage.AxisFolder(axis, value)] = folder
			}
		}
	}
	folders, ids := map[*spec.Value]string{}, map[*Task]string{}
	for _, t := range g.Tasks {
		parts := strings.Split(t.ID, "/")
		for i, v := range t.Values {
			if folder, ok := locked[parts[1+i]]; ok {
				folders[v], ids[t] = parts[1+i], t.ID
				v.Folder, parts[1+i] = folder, folder
			}
		}
		t.ID = strings.Join(parts, "/")
	}
	return func() {
		for v, folder := range folders {
			v.Folder = folder
		}
		for t, id := range ids {
			t.ID = id
		}
	}
}
