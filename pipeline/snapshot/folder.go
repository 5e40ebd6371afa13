package snapshot

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/bag"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/results"
	"github.com/wug/wug/pipeline/spec"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/pipeline/stamps"
)

// source is a folder on the disk, which may have been unpacked for the occasion.
type source struct {
	name, dir string
	// hasResults is set if results are expected in it, so that their absence is news.
	hasResults bool
}

// reader fills in a snapshot from a folder.
type reader struct {
	*Snapshot
	source
	results *results.Folder
	stamps  *stamps.Cache
	// experiment and status are nil if the experiment file could not be used.
	experiment *pipeline.Experiment
	status     *pipeline.Status
	// withheld has the results that a bundle is whole without.
	withheld map[string]bool
}

// realFolder returns the one absolute name of the folder that a user named. Unlike
// the engine, it also finds the experiment in a bundle that has lost members.
func realFolder(name string) (string, error) {
	if filepath.Base(name) == spec.FileName {
		name = filepath.Dir(name)
	}
	if _, err := os.Stat(filepath.Join(name, spec.FileName)); err != nil && bag.IsUnpacked(name) {
		name = filepath.Join(name, bag.PayloadName)
	}
	dir, err := filepath.Abs(name)
	return realpath.Of(dir), err
}

func openFolder(ctx context.Context, from source, stages []*stage.Stage) (*Snapshot, error) {
	r := &reader{Snapshot: &Snapshot{Name: from.name, places: map[artifacts.Digest][]string{}}, source: from, stamps: stamps.New()}
	var err error
	if r.dir, err = realFolder(from.dir); err != nil {
		return nil, err
	}
	if r.store, err = artifacts.Locate(r.dir); err != nil {
		return nil, err
	}
	r.results = results.Read(r.path(spec.ResultsName))

	fault := r.readPlan(ctx, from.dir, stages)
	r.readTasks(ctx)
	if fault != nil {
		if len(r.Tasks) == 0 || ctx.Err() != nil {
			return nil, fault
		}
		cause, _, _ := strings.Cut(fault.Error(), "\n")
		r.notef("was not checked for staleness: %s", strings.ReplaceAll(cause, from.dir+string(filepath.Separator), ""))
	}
	r.placeInputs(ctx)
	r.noteStaleness()
	recorded := maps.Clone(r.Tasks)
	err = r.examineResults(ctx)
	r.Privacy = r.privacyFacts(ctx, recorded)
	return r.Snapshot, err
}

func (r *reader) path(name string) string { return filepath.Join(r.dir, filepath.FromSlash(name)) }

func (r *reader) readPlan(ctx context.Context, dir string, stages []*stage.Stage) error {
	e, err := pipeline.Open(dir, pipeline.Config{Stages: stages})
	if err != nil {
		return err
	}
	r.results, r.withheld = e.ReadResults(), e.WithheldResults()
	status, err := e.Status(ctx, pipeline.StatusOptions{})
	if err != nil {
		return err
	}
	r.experiment, r.status, r.Planned, r.Plan = e, status, true, status.Entries()
	return nil
}

func (r *reader) privacyFacts(ctx context.Context, recorded ledger.Ledger) (facts privacy.Facts) {
	if r.experiment != nil {
		facts = r.experiment.PrivacyFacts(ctx, r.Plan, recorded)
	} else {
		folder := spec.Folder{Dir: r.dir, Shown: r.name, Store: r.store.Dir()}
		text, err := folder.Read()
		if _, statErr := os.Lstat(r.path(spec.FileName)); err != nil && statErr != nil {
			text = []byte("{}") // results alone, of which nothing is said to be private
		}
		facts = pipeline.SalvagePrivacyFacts(ctx, folder, text, recorded)
	}
	facts.Tasks = append(facts.Tasks, r.Tasks) // with the edited results as they are now
	return facts
}

func (r *reader) readTasks(ctx context.Context) {
	// A lock that is there but cannot be read has already stopped readPlan, which says why.
	text, _ := os.ReadFile(r.path(spec.LockName))
	lock, _ := ledger.ParseLock(spec.LockName, text)

	r.Tasks = ledger.Ledger{}
	maps.Copy(r.Tasks, r.results.Manifest)
	for id, e := range lock {
		if r.Tasks[id] == nil && (len(r.results.Manifest) == 0 || r.Plan[id] != nil) {
			r.Tasks[id] = e
		}
	}
	switch {
	case len(r.Tasks) == 0:
		if r.scanResults(ctx); len(r.Tasks) > 0 {
			r.notef("has no lock or manifest to say what made its results")
		}
	case !r.Planned:
		r.Plan = maps.Clone(r.Tasks)
	}
}

// scanResults makes tasks of the files in the results folder.
func (r *reader) scanResults(ctx context.Context) {
	_ = fs.WalkDir(os.DirFS(r.results.Dir), ".", func(p string, d fs.DirEntry, err error) error { // what cannot be read is no result
		folders := strings.Split(p, "/")
		if err != nil || d.IsDir() || len(folders) < 2 || p[0] == '.' || d.Name() == ".DS_Store" {
			return ctx.Err()
		}
		depth := 1
		for depth < len(folders)-1 && len(ledger.Axes(folders[depth])) > 0 {
			depth++
		}
		id, output := strings.Join(folders[:depth], "/"), strings.Join(folders[depth:], "/")
		if content, err := r.stamps.Examine(ctx, r.results.Path(id, output)); err == nil {
			e := cmp.Or(r.Tasks[id], &ledger.Entry{ID: id, Recipe: &ledger.Recipe{Stage: folders[0]}})
			r.Tasks[id], e.Outputs = e, append(e.Outputs, artifacts.File{Path: output, Content: content})
		}
		return ctx.Err()
	})
	for _, e := range r.Tasks {
		ledger.SortFiles(e.Outputs)
	}
}

// placeInputs records where the experiment's own files are.
func (r *reader) placeInputs(ctx context.Context) {
	if content, err := r.stamps.Examine(ctx, r.path(spec.FileName)); err == nil {
		content.Executable = false
		r.File = &content
		r.place(content.Digest, r.path(spec.FileName))
	}
	if r.status == nil {
		for name, content := range r.Inputs() {
			r.place(content.Digest, r.path(name))
		}
		return
	}
	seen := map[*spec.Stage]bool{}
	for _, t := range r.status.Tasks {
		var sources []spec.Source
		if !seen[t.Stage] {
			seen[t.Stage], sources = true, slices.Clone(t.Stage.Sources)
		}
		for _, v := range t.Values {
			if v.Source != nil {
				sources = append(sources, *v.Source)
			}
		}
		for _, source := range sources {
			for _, set := range t.Entry.Inputs {
				if f, ok := ledger.Lookup(set.Files, source.Path); ok && set.From == "" {
					r.place(f.Digest, source.Origin)
				}
			}
		}
	}
}

// examineResults finds the results that are absent or edited, and records where the others are.
func (r *reader) examineResults(ctx context.Context) error {
	current := map[string]bool{}
	if r.status != nil {
		for _, t := range r.status.Tasks {
			current[t.ID] = t.State == pipeline.Current
		}
	}
	ids := slices.SortedFunc(maps.Keys(r.Tasks), filename.Compare)
	faults := make([][]ledger.Change, len(ids))
	err := parallel.For(ctx, len(ids), func(i int) error {
		if !current[ids[i]] {
			faults[i] = r.results.Faults(ctx, r.stamps, r.Tasks[ids[i]])
		}
		return nil
	})
	var edited, absent []string
	for i, id := range ids {
		for _, fault := range faults[i] {
			switch {
			case fault.New == "" && r.withheld[id+"/"+fault.Name]:
			case fault.New == "":
				absent = append(absent, id+"/"+fault.Name)
			case fault.New != fault.Old: // else a copy only lost the executable bit
				edited = append(edited, id+"/"+fault.Name)
				r.takeFromDisk(ctx, id, fault.Name)
			}
		}
		for _, f := range r.Tasks[id].Outputs {
			if !slices.Contains(faults[i], ledger.Change{Kind: ledger.Output, Name: f.Path, Old: f.Digest.String()}) {
				r.place(f.Digest, r.results.Path(id, f.Path))
			}
		}
	}
	if len(edited) > 0 {
		r.Stale = true
		r.notef("has results that were edited: %s", few(edited))
	}
	if len(absent) > 0 && r.hasResults {
		r.notef("lacks results, which are compared as recorded: %s", few(absent))
	}
	return err
}

// takeFromDisk lists an edited output as it is now.
func (r *reader) takeFromDisk(ctx context.Context, id, output string) {
	content, err := r.stamps.Examine(ctx, r.results.Path(id, output))
	if err != nil {
		return
	}
	e := *r.Tasks[id]
	e.Outputs = slices.Clone(e.Outputs)
	e.Outputs[slices.IndexFunc(e.Outputs, func(f artifacts.File) bool { return f.Path == output })].Content = content
	r.Tasks[id] = &e
}
