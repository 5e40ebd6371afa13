package inspect

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/plan"
)

// Provenance is how a result was made.
type Provenance struct {
	Experiment *pipeline.Experiment
	// File has its path below results/. Where tasks were asked about, it has only their selector,
	// and Selected counts them.
	File     artifacts.File
	Selected int
	// Absent has, for the tasks of the chain that gather, those that give them nothing.
	Absent map[string][]string
	// Chain is the task that wrote it, and then those that fed it, nearest first.
	Chain []*ledger.Entry
	// Superseded are tasks that fed it with outputs that they no longer have.
	// What made those is not on record.
	Superseded []string
	// Status is how the task that wrote it stands now (of several, the first that is not current), or nil if the experiment no longer has it.
	Status *pipeline.TaskStatus
	// Origins are the inputs that other experiments made: one for each of their stages.
	Origins []*Provenance
}

// SplitResult splits the path of a result into its experiment's folder and its
// name below results/. A path with no such folder is taken as that name, in the
// current folder's experiment.
func SplitResult(file string) (dir, name string) {
	const separator = string(filepath.Separator)
	for dir := filepath.Dir(file); ; dir = filepath.Join(dir, "..") {
		abs, _ := filepath.Abs(dir) // on failure it is "", and matches nothing
		target, _ := filepath.Abs(file)
		rest, ok := strings.CutPrefix(target, filepath.Join(abs, layout.ResultsName)+separator)
		if ok && layout.IsExperiment(dir) {
			return dir, filepath.ToSlash(rest)
		}
		if abs == filepath.Dir(abs) {
			return ".", filepath.ToSlash(filepath.Clean(file))
		}
	}
}

// Why returns the provenance of the result with the given name below results/, or of the
// tasks that STAGE or STAGE/AXIS=VALUE selects. It changes nothing.
func Why(ctx context.Context, e *pipeline.Experiment, name string) (*Provenance, error) {
	record, known, err := e.Recorded(ctx)
	if err != nil {
		return nil, err
	}
	p, err := findResult(record, name)
	if _, notSelector := e.Select([]string{name}); err != nil && notSelector == nil {
		p, err = findTasks(ctx, e, record, name)
	}
	if err != nil {
		return nil, err
	}
	asked := map[string]bool{}
	for _, entry := range p.Chain {
		asked[entry.ID] = true
	}
	p.trace(record, known)
	p.Experiment = e
	p.traceForeign(ctx, known)
	position := map[string]int{}
	for _, s := range e.Stages {
		position[s.Name] = s.Index
	}
	slices.SortStableFunc(p.Chain[1:], func(a, b *ledger.Entry) int { return position[b.Stage] - position[a.Stage] })
	if _, err := e.Stage(p.Chain[0].Stage); err != nil {
		return p, nil
	}
	status, err := e.Status(ctx, pipeline.StatusOptions{Stages: []string{p.Chain[0].Stage}})
	if err != nil {
		return nil, err
	}
	p.Absent = map[string][]string{}
	for _, t := range status.Tasks {
		if asked[t.ID] && (p.Status == nil || p.Status.State == pipeline.Current) {
			p.Status = t
		}
		if t.State == pipeline.Current && t.Absent != nil {
			p.Absent[t.ID] = t.Absent
		}
	}
	for _, pending := range status.Pending {
		if pending.Stage == p.Chain[0].Stage {
			p.Status = &pipeline.TaskStatus{State: pipeline.Waiting, After: []string{pending.After}}
		}
	}
	return p, nil
}

func findTasks(ctx context.Context, e *pipeline.Experiment, record ledger.Ledger, selector string) (*Provenance, error) {
	tasks, err := e.Find(ctx, selector)
	if err != nil {
		return nil, err
	}
	p := &Provenance{File: artifacts.File{Path: selector}}
	for _, t := range tasks {
		if entry := record[t.ID]; entry != nil {
			p.Chain = append(p.Chain, entry)
		}
	}
	switch p.Selected = len(p.Chain); {
	case p.Selected > 0:
		return p, nil
	case len(tasks) > 0 && tasks[0].Stage.MayDrop:
		return nil, problem.Errorf("%s has not run, or dropped out for want of an optional output", selector).Hintf("wug status says which")
	}
	return nil, problem.Errorf("%s has not run", selector).Hintf("wug run makes its results")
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
func (p *Provenance) trace(record ledger.Ledger, known *plan.Expansion) {
	// A task whose row came from a stage's table has no input to show for that.
	rowsFrom := map[string][]*plan.Task{}
	for _, tasks := range known.Tasks {
		for _, t := range tasks {
			for _, g := range t.Reads {
				if g.Outputs != nil {
					rowsFrom[t.ID] = append(rowsFrom[t.ID], g.Writers...)
				}
			}
		}
	}
	lineage, seen := record.Lineage(), map[string]bool{}
	for i := 0; i < len(p.Chain); i++ {
		for _, writer := range rowsFrom[p.Chain[i].ID] {
			if record[writer.ID] != nil && !seen[writer.ID] {
				seen[writer.ID], p.Chain = true, append(p.Chain, record[writer.ID])
			}
		}
		for _, set := range p.Chain[i].Inputs {
			if set.From == "" {
				continue
			}
			for _, file := range set.Files {
				switch id, writer := lineage.Writer(p.Chain[i], set.From, file); {
				case writer == nil:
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

// traceForeign follows the chain's inputs into other experiments. What cannot be followed
// stays in the chain as a plain file.
func (p *Provenance) traceForeign(ctx context.Context, known *plan.Expansion) {
	inChain, followed := map[string]bool{}, map[string]bool{}
	for _, link := range p.Chain {
		inChain[link.ID] = true
	}
	follow := func(sources []plan.Source) {
		for _, source := range sources {
			stage, _, _ := strings.Cut(source.Result.Name, "/")
			if source.Result.Dir == "" || followed[source.Result.Dir+stage] {
				continue
			}
			if other, _ := p.Experiment.OpenForeign(source.Result.Dir); other != nil {
				if made, err := Why(ctx, other, source.Result.Name); err == nil {
					followed[source.Result.Dir+stage], p.Origins = true, append(p.Origins, made)
				}
			}
		}
	}
	for _, s := range p.Experiment.Stages {
		shared := s.Sources
		for _, t := range known.Tasks[s] {
			if inChain[t.ID] {
				follow(slices.Concat(shared, t.OwnSources()))
				shared = nil
			}
		}
	}
}
