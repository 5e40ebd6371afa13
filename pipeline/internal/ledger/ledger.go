// Package ledger reads and writes the two lists of finished tasks, the lock and the
// manifest, and derives keys from their entries. docs/formats.md specifies both.
package ledger

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/readset"
)

// Ledger holds an entry for each task, by the task's ID.
type Ledger map[string]*Entry

// Entry is one task: all that went in, and what came out. An entry does not
// change once it is in a ledger.
type Entry struct {
	// ID is the task's folder below results/, such as train/seed=1.
	ID string
	*Recipe
	// AxisParams are the parameters that the task's axes set, sorted by name.
	AxisParams []Pair
	Inputs     []*Set
	// Outputs are sorted by path, and relative to the task's folder.
	Outputs []artifacts.File

	// The rest is not in the lock.
	Key  artifacts.Key
	Took time.Duration
	// Reads are what a command was seen to read besides its inputs.
	Reads readset.Sets
	// Kept says that the outputs were made under another key or other reads, and stand by the user's word.
	Kept bool
}

// Record returns what the store keeps of a manifest's entry, without a log.
func (e *Entry) Record() *artifacts.Record {
	return &artifacts.Record{Key: e.Key, Outputs: e.Outputs, Took: e.Took, Reads: e.Reads.Digests()}
}

// Store has the store keep the record of a manifest's entry, unless it has it or the entry was only kept.
func (e *Entry) Store(ctx context.Context, session *artifacts.Session) error {
	if e.Key == (artifacts.Key{}) || e.Kept || session.Touch(e.Record()) {
		return nil
	}
	if err := e.Reads.Put(ctx, session); err != nil {
		return err
	}
	record := e.Record()
	if twin, err := session.RecordWith(e.Key, e.Outputs); err == nil { // from before the experiment moved
		record.Log, record.SecretLog = twin.Log, twin.SecretLog
	}
	return session.PutRecord(record)
}

// Place returns where the anchors of a task's reads lead, for an experiment in dir.
func (e *Entry) Place(dir string) readset.Place {
	return readset.Place{Dir: dir, Texts: func() []string {
		texts := []string{e.Run, e.Shell}
		for _, p := range e.AllParams() {
			texts = append(texts, p.Value)
		}
		for _, variable := range e.Env {
			texts = append(texts, os.Getenv(variable.Name))
		}
		return texts
	}}
}

// Recipe is what the tasks of one stage share. Its lists are sorted.
type Recipe struct {
	Stage      string
	Uses       string
	Run, Shell string
	Writes     []string
	// Params have canonical JSON as their values.
	Params []Pair
	// Env has the digests of the variables that count as inputs.
	Env []Pair

	// Code and Tools, which has the digest of what each printed, are not in the lock.
	Code  string
	Tools []Pair
}

// Pair is a named text.
type Pair struct{ Name, Value string }

// SortPairs sorts by name, and returns its argument.
func SortPairs(pairs []Pair) []Pair {
	slices.SortFunc(pairs, func(a, b Pair) int { return cmp.Compare(a.Name, b.Name) })
	return pairs
}

// Set is a list of input files, sorted by the path at which a task sees them.
// Tasks with the same inputs share one Set, which is then hashed once.
type Set struct {
	// From is the stage that wrote the files, or "" for the experiment's own.
	From  string
	Files []artifacts.File

	once   sync.Once
	digest artifacts.Digest
}

// SortFiles sorts by path, and returns its argument.
func SortFiles(files []artifacts.File) []artifacts.File {
	slices.SortFunc(files, func(a, b artifacts.File) int { return cmp.Compare(a.Path, b.Path) })
	return files
}

// Lookup finds a path in a sorted list.
func Lookup(files []artifacts.File, path string) (artifacts.File, bool) {
	i, ok := slices.BinarySearchFunc(files, path, func(f artifacts.File, p string) int { return cmp.Compare(f.Path, p) })
	if !ok {
		return artifacts.File{}, false
	}
	return files[i], true
}

// AllParams returns every parameter of the task, sorted by name.
func (e *Entry) AllParams() []Pair {
	if len(e.AxisParams) == 0 {
		return e.Params
	}
	return SortPairs(slices.Concat(e.Params, e.AxisParams))
}

// SameCommand reports whether two recipes ask for the same work, their
// parameters aside, as far as a lock records it.
func (r *Recipe) SameCommand(o *Recipe) bool {
	return r.Uses == o.Uses && r.Run == o.Run && r.Shell == o.Shell &&
		slices.Equal(r.Writes, o.Writes) && slices.Equal(r.Env, o.Env)
}

// SameFiles reports whether two tasks saw the same files, whichever stages wrote them.
func (e *Entry) SameFiles(o *Entry) bool {
	return slices.Equal(e.inputDigests(), o.inputDigests())
}

// SameInputs reports whether two tasks saw the same files, from the same stages.
func (e *Entry) SameInputs(o *Entry) bool {
	return e.hasInputsOf(o) && o.hasInputsOf(e)
}

func (e *Entry) hasInputsOf(o *Entry) bool {
	for i, set := range o.Inputs {
		inPlace := i < len(e.Inputs) && set.equal(e.Inputs[i])
		if !inPlace && !slices.ContainsFunc(e.Inputs, set.equal) {
			return false
		}
	}
	return true
}

// SameParams reports whether two tasks had the same parameters, whether an axis set them or not.
func (e *Entry) SameParams(o *Entry) bool {
	return slices.Equal(e.Params, o.Params) && slices.Equal(e.AxisParams, o.AxisParams) ||
		slices.Equal(e.AllParams(), o.AllParams())
}

// SameWork reports whether two tasks differ in nothing that a lock records, but perhaps their outputs.
func (e *Entry) SameWork(o *Entry) bool {
	return e.SameCommand(o.Recipe) && e.SameParams(o) && e.SameInputs(o)
}
