package pipeline

import (
	"context"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
	"github.com/wug/wug/pipeline/stage"
)

// Provenance is how a result was made.
type Provenance struct {
	// File has its path below results/.
	File artifacts.File
	// Chain is the task that wrote it, and then those that fed it, nearest first.
	Chain []*ledger.Entry
	// Superseded are tasks that fed it with outputs that they no longer have.
	// What made those is not on record.
	Superseded []string
	// Status is how the task that wrote it stands now, or nil if the experiment no longer has it.
	Status *TaskStatus
	// Origins are the inputs that other experiments made.
	Origins []Origin
}

// SplitResult splits the path of a result into its experiment's folder and its
// name below results/. A path with no such folder is taken as that name, in the
// current folder's experiment.
func SplitResult(file string) (dir, name string) {
	const separator = string(filepath.Separator)
	for dir := filepath.Dir(file); ; dir = filepath.Join(dir, "..") {
		abs, _ := filepath.Abs(dir) // on failure it is "", and matches nothing
		target, _ := filepath.Abs(file)
		rest, ok := strings.CutPrefix(target, filepath.Join(abs, spec.ResultsName)+separator)
		if _, err := os.Stat(filepath.Join(dir, spec.FileName)); ok && err == nil {
			return dir, filepath.ToSlash(rest)
		}
		if abs == filepath.Dir(abs) {
			return ".", filepath.ToSlash(filepath.Clean(file))
		}
	}
}

// Why returns the provenance of the result with the given name below results/.
// It changes nothing.
func (e *Experiment) Why(ctx context.Context, name string) (*Provenance, error) {
	record, err := e.recorded()
	if err != nil {
		return nil, err
	}
	p, err := findResult(record, name)
	if err != nil {
		return nil, err
	}
	p.trace(record)
	e.traceForeign(ctx, p)
	position := map[string]int{}
	for _, s := range e.Spec.Stages {
		position[s.Name] = s.Index
	}
	slices.SortStableFunc(p.Chain[1:], func(a, b *ledger.Entry) int { return position[b.Stage] - position[a.Stage] })
	if _, err := e.Spec.Stage(p.Chain[0].Stage); err != nil {
		return p, nil
	}
	status, err := e.Status(ctx, StatusOptions{Stages: []string{p.Chain[0].Stage}})
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(status.Tasks, func(t *TaskStatus) bool { return t.ID == p.Chain[0].ID }); i >= 0 {
		p.Status = status.Tasks[i]
	}
	return p, nil
}

// recorded returns each task as it last ran: the manifest's entry, or else the lock's.
func (e *Experiment) recorded() (ledger.Ledger, error) {
	lock, err := e.ReadLock()
	record := ledger.Ledger{}
	maps.Copy(record, lock)
	for id, last := range e.ReadResults().Manifest {
		// A stage can be renamed with no change to its readers' results, and only the lock follows.
		if locked := lock[id]; locked != nil && locked.SameFiles(last) {
			renamed := *last
			renamed.Inputs = locked.Inputs
			last = &renamed
		}
		record[id] = last
	}
	return record, err
}

func findResult(record ledger.Ledger, name string) (*Provenance, error) {
	for id := path.Dir(name); id != "." && id != "/"; id = path.Dir(id) {
		if entry := record[id]; entry != nil {
			if file, ok := ledger.Lookup(entry.Outputs, name[len(id)+1:]); ok {
				return &Provenance{File: artifacts.File{Path: name, Content: file.Content}, Chain: []*ledger.Entry{entry}}, nil
			}
		}
	}
	var names []string
	for id, entry := range record {
		for _, output := range entry.Outputs {
			if names = append(names, id+"/"+output.Path); path.Base(output.Path) == name && id == entry.Stage {
				return findResult(record, id+"/"+output.Path)
			}
		}
	}
	err := problem.Errorf("no task wrote %s", name)
	if stageName, _, _ := strings.Cut(name, "/"); slices.ContainsFunc(names, func(n string) bool { return strings.HasPrefix(n, stageName+"/") }) {
		return nil, err.Suggest(name, names)
	}
	return nil, err.Hintf("name a file under results/, not a copy of one; wug run makes them")
}

// trace extends the chain, breadth first.
func (p *Provenance) trace(record ledger.Ledger) {
	axesOf := map[string][]ledger.Pair{}
	for id, entry := range record {
		if axesOf[entry.Stage] == nil {
			axesOf[entry.Stage] = ledger.Axes(id)
		}
	}
	seen := map[string]bool{}
	for i := 0; i < len(p.Chain); i++ {
		for _, set := range p.Chain[i].Inputs {
			if set.From == "" {
				continue
			}
			for _, file := range set.Files {
				id := writerOf(set.From, axesOf[set.From], ledger.Axes(p.Chain[i].ID+"/"+path.Dir(file.Path)))
				writer := record[id]
				switch wrote := func(o artifacts.File) bool { return o.Content == file.Content }; {
				case writer == nil || !slices.ContainsFunc(writer.Outputs, wrote):
					p.Superseded = append(p.Superseded, id)
				case !seen[id]:
					seen[id], p.Chain = true, append(p.Chain, writer)
				}
			}
		}
	}
	slices.Sort(p.Superseded)
	p.Superseded = slices.Compact(p.Superseded)
	writer := p.Chain[0]
	p.Chain = slices.DeleteFunc(p.Chain, func(e *ledger.Entry) bool {
		_, partly := slices.BinarySearch(p.Superseded, e.ID)
		return partly && e != writer // the result itself came from this one, whatever a lock claims
	})
}

// writerOf returns the ID of the task of a stage whose axes have the known
// values: the reader's own, and those in the gathered file's path.
func writerOf(stageName string, axes, known []ledger.Pair) string {
	folders := []string{stageName}
	for _, axis := range axes {
		if i := slices.IndexFunc(known, func(k ledger.Pair) bool { return k.Name == axis.Name }); i >= 0 {
			folders = append(folders, stage.AxisFolder(axis.Name, known[i].Value))
		}
	}
	return strings.Join(folders, "/")
}
