package diff

import (
	"fmt"
	"slices"

	"github.com/wug/wug/internal/cells"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/readset"
)

// Used is a package or a watched file that was not the same on both sides.
type Used struct {
	// Kind is "package" or "watched".
	Kind  string      `json:"kind"`
	Name  string      `json:"name"`
	State cells.State `json:"state"`
	// Old and New are a package's versions. They are equal if only its files differ.
	Old string `json:"old,omitempty"`
	New string `json:"new,omitempty"`
	// Stages are those that used it, and whose outputs differ.
	Stages []string `json:"stages"`
}

// String describes the change in one line.
func (u Used) String() string {
	text := u.Name + " " + string(u.State)
	if u.Kind == string(ledger.Package) {
		text = ledger.Change{Kind: ledger.Package, Name: u.Name, Old: u.Old, New: u.New}.String()
	}
	return text + ", in " + fold.Few(u.Stages, 3)
}

// environment lists how what was read differs, in the tasks whose outputs do.
func (c *comparer) environment(stages []Stage) []Used {
	used, at, seen := []Used{}, map[ledger.Change]int{}, map[string]bool{}
	var read readset.Sets
	byStage := map[string][]string{}
	for _, id := range sortedKeys(c.b.Tasks) {
		byStage[c.b.Tasks[id].Stage] = append(byStage[c.b.Tasks[id].Stage], id)
	}
	for _, s := range stages {
		for _, id := range byStage[s.Name] {
			old, now := c.a.Tasks[id], c.b.Tasks[id]
			if old == nil || c.rule.Stage(s.Name) || slices.Equal(old.Outputs, now.Outputs) {
				continue
			}
			pair := fmt.Sprint(s.Name, old.Reads.Digests(), now.Reads.Digests())
			if seen[pair] {
				continue
			}
			seen[pair], read = true, append(append(read, old.Reads...), now.Reads...)
			for _, change := range c.readChanges(old.Reads, now.Reads) {
				u := Used{Kind: string(change.Kind), Name: change.Name, State: stateOf(change.Old != "", change.New != "")}
				if change.Kind == ledger.Package {
					u.Old, u.New = change.Old, change.New
				}
				if _, known := at[change]; !known {
					at[change], used = len(used), append(used, u)
				}
				used[at[change]].Stages = slices.Compact(append(used[at[change]].Stages, s.Name))
			}
		}
	}
	isLibrary := read.Libraries()
	return readset.MinorLast(used, func(u Used) bool { return u.Kind == string(ledger.Package) && isLibrary[u.Name] })
}

// readChanges compares like with like: a bundle's sets have lost their paths, so the other side's must too.
func (c *comparer) readChanges(old, now readset.Sets) []ledger.Change {
	if c.ForReaders || slices.ContainsFunc(slices.Concat(old, now), func(s *readset.Set) bool { return s.Machine == "" }) {
		old, now = c.rule.Export(old), c.rule.Export(now)
	}
	return ledger.ReadChanges(readset.Between(old, now, c.b.Privacy.Dir))
}
