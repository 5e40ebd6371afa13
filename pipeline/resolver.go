package pipeline

import (
	"context"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/pipeline/internal/executor"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/plan"
	"github.com/wug/wug/pipeline/internal/results"
)

// resolver takes tasks from ready to settled. A task is ready once all that it reads has
// settled or is blocked, and settles when its outputs are known. A run, a status, a pull and
// a verification differ only in what they do with a task that is ready.
type resolver struct {
	*inputs
	// written is the folder that outputs go to: the experiment's own, except in a verification.
	written *results.Folder
	// nodes are in the order of the stages, and then of their axes.
	nodes  []*node
	byTask map[*Task]*node
	ready  []*node
	// skip says why a keyed task is to be taken from the lock and not computed, or gives "".
	skip func(*node) string
	// trustsBundle says that the manifest is a bundle's, and that nothing is to be run.
	trustsBundle bool
}

// node is a task on its way.
type node struct {
	*Task
	// job has only the user's files as inputs until the task is keyed.
	job          executor.Job
	reads, feeds []*link
	// unmet counts the links that the task still waits for.
	unmet int
	// intact says that its files are as the manifest lists them.
	intact  bool
	settled bool
	// rejected are the results of its key whose reads no longer hold.
	rejected []result
	// skipped says why its outputs are taken from the lock, and folder is where its
	// outputs are, or nil if nowhere.
	skipped string
	folder  *results.Folder
}

// link is a group of writers, between them and its readers.
type link struct {
	*plan.Group
	readers []*node
	// unmet counts the writers that have neither settled nor been blocked.
	unmet   int
	blocked bool
	set     *executor.Inputs // made on first use
}

func (n *node) entry() *Entry { return n.job.Entry }

// resolve starts from the files as they are now.
func (e *Experiment) resolve(ctx context.Context, stages []string) (*resolver, error) {
	in, err := e.read(ctx, stages, e.loadStamps)
	if err != nil {
		return nil, err
	}
	in.checkForeign(ctx)
	r := in.newResolver()
	return r, parallel.For(ctx, len(r.nodes), func(i int) error {
		r.nodes[i].intact = in.results.Intact(ctx, in.stamps, r.nodes[i].ID)
		return nil
	})
}

func (in *inputs) newResolver() *resolver {
	size := 0
	for _, s := range in.neededStages() {
		size += len(in.Tasks[s])
	}
	r := &resolver{inputs: in, written: in.results, nodes: make([]*node, 0, size), byTask: make(map[*Task]*node, size)}
	r.skip = r.skipWithheld
	for _, s := range in.neededStages() {
		r.admit(s)
	}
	return r
}

// admit takes in the tasks of a stage, after those of the stages that it reads.
func (r *resolver) admit(s *Stage) {
	nodes, links, sources := make([]node, len(r.Tasks[s])), map[*plan.Group]*link{}, r.sourceSet(s.Sources)
	for i, t := range r.Tasks[s] {
		n := &nodes[i]
		n.Task, n.unmet = t, len(t.Reads)
		n.job = executor.Job{Stage: s.Stage, Params: t.Params.Typed, Order: len(r.nodes)}
		n.job.Entry = &Entry{ID: t.ID, Recipe: r.recipes[s], AxisParams: t.Params.ByAxis}
		n.job.AddInputs(sources)
		n.job.AddInputs(r.sourceSet(t.OwnSources()))
		for _, g := range t.Reads {
			l := links[g]
			if l == nil {
				l = &link{Group: g, unmet: len(g.Writers)}
				for _, writer := range g.Writers {
					r.byTask[writer].feeds = append(r.byTask[writer].feeds, l)
				}
				links[g] = l
			}
			l.readers, n.reads = append(l.readers, n), append(n.reads, l)
		}
		if r.nodes, r.byTask[t] = append(r.nodes, n), n; n.unmet == 0 {
			r.ready = append(r.ready, n)
		}
	}
}

// take returns the tasks that have become ready since it was last called.
func (r *resolver) take() []*node {
	ready := r.ready
	r.ready = nil
	return ready
}

// walk visits each task when it is ready. If visit gives it outputs it settles, and else is blocked.
func (r *resolver) walk(visit func(*node) (settles bool)) {
	for len(r.ready) > 0 {
		for _, n := range r.take() {
			r.release(n, visit(n))
		}
	}
}

// release settles a task, or else blocks it, and readies those that waited for no other.
func (r *resolver) release(n *node, settled bool) {
	if n.settled = settled; n.skipped == "" {
		n.folder = r.written
	}
	for _, l := range n.feeds {
		l.blocked = l.blocked || !settled
		if l.unmet--; l.unmet > 0 {
			continue
		}
		for _, reader := range l.readers {
			if reader.unmet--; reader.unmet == 0 {
				r.ready = append(r.ready, reader)
			}
		}
	}
}

// blockedBy names the stages that must run before a ready task can be keyed.
func (n *node) blockedBy() (stages []string) {
	for _, l := range n.reads {
		if name := l.Input.Stage.Name; l.blocked && !slices.Contains(stages, name) {
			stages = append(stages, name)
		}
	}
	return stages
}

// key gives a ready task its inputs from other stages, and then its key.
func (r *resolver) key(n *node) error {
	if stale := r.staleInput(n.Task); stale != nil {
		return stale
	}
	for _, l := range n.reads {
		if err := r.makeSet(l); err != nil {
			return err
		}
	}
	for _, l := range n.reads {
		n.job.AddInputs(l.set)
	}
	n.entry().Key = n.entry().ComputeKey()
	return nil
}

// keyIfFree keys a ready task unless it is blocked, and reports whether it could.
func (r *resolver) keyIfFree(n *node) bool { return len(n.blockedBy()) == 0 && r.key(n) == nil }

// makeSet finds the files that a link's settled writers give its readers.
func (r *resolver) makeSet(l *link) error {
	if l.set != nil {
		return nil
	}
	files, input := make([]executor.Input, 0, len(l.Writers)), l.Input
	for _, t := range l.Writers {
		writer, gathered, before := r.byTask[t], l.Gathered(t), len(files)
		var others []string
		for _, f := range writer.entry().Outputs {
			if input.Pattern != "." && !glob.Covers(input.Pattern, f.Path) {
				others = append(others, f.Path)
				continue
			}
			file := executor.Input{File: artifacts.File{Path: input.Mount(gathered, f.Path), Content: f.Content}}
			if writer.folder != nil {
				file.Origin = writer.folder.Path(t.ID, f.Path)
			}
			files = append(files, file)
		}
		if len(files) == before && input.Pattern != "." {
			return input.Errorf("%s wrote no %s", t.ID, input.Pattern).Suggest(input.Pattern, others)
		}
	}
	l.set = executor.NewInputs(input.Stage.Name, files)
	return nil
}

// entries yields the ID of each of the experiment's tasks, and its entry if it has settled.
func (r *resolver) entries(yield func(string, *Entry) bool) {
	for _, tasks := range r.Tasks {
		for _, t := range tasks {
			var entry *Entry
			if n := r.byTask[t]; n != nil && n.settled {
				entry = n.entry()
			}
			if !yield(t.ID, entry) {
				return
			}
		}
	}
}

// outdated returns the tasks of a ledger that read other files than their stages have
// written there, as they do after a run of one stage.
func (in *inputs) outdated(recorded Ledger) (tasks []*Task) {
	r := in.newResolver()
	r.walk(func(n *node) bool {
		old := recorded[n.ID]
		if old == nil {
			return false
		}
		if len(n.blockedBy()) == 0 && r.staleInput(n.Task) == nil && (r.key(n) != nil || len(ledger.InputChanges(ledger.Upstream, old, n.entry())) > 0) {
			tasks = append(tasks, n.Task)
		}
		n.entry().Outputs = old.Outputs
		return true
	})
	return tasks
}
