package diff

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"slices"
	"sync"
	"testing/fstest"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/fold"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/spec"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/pipeline/stage/inmemory"
)

// seedAxis is the axis whose values are replicates of each other.
const seedAxis = "seed"

// anySeed returns a path with * for its seed.
func anySeed(p string) string {
	general, _ := fold.Path(p, seedAxis)
	return general
}

// spreads finds the spread of a mean by running its stage, in memory, on each seed's
// inputs alone. It remembers what each task that gathers seeds writes for each seed alone.
type spreads struct {
	*comparer
	bySeed sync.Map // from *ledger.Entry to func() []outputs
}

// outputs are the files of one task, by path.
type outputs = map[string][]byte

// add gives spreads to the cells of a table, if they can be computed.
func (s *spreads) add(ctx context.Context, t *Table) {
	file := t.data().Path
	id := path.Dir(file)
	old, now := s.a.Tasks[id], s.b.Tasks[id]
	if old == nil || now == nil || old.Uses != now.Uses || t.Cells.Same() {
		return
	}
	averager := s.codeOf(id)
	if averager == nil || averager.IsMean == nil {
		return
	}
	olds, news := s.replicates(ctx, averager, old, path.Base(file)), s.replicates(ctx, averager, now, path.Base(file))
	if len(olds) > 1 && len(news) > 1 {
		_ = t.Cells.AddSpreads(olds, news, averager.IsMean) // on failure, no spread is claimed
	}
}

// replicates returns one of a task's tables for each seed, or nil if any seed gives none.
func (s *spreads) replicates(ctx context.Context, averager *stage.Stage, e *ledger.Entry, name string) []*table.Table {
	once, _ := s.bySeed.LoadOrStore(e, sync.OnceValue(func() []outputs { return s.runEachSeed(ctx, averager, e) }))
	var tables []*table.Table
	for _, written := range once.(func() []outputs)() {
		t, err := table.Parse(name, written[name])
		if err != nil {
			return nil
		}
		tables = append(tables, t)
	}
	return tables
}

func (s *spreads) runEachSeed(ctx context.Context, averager *stage.Stage, e *ledger.Entry) []outputs {
	files := map[string][]artifacts.File{}
	var size int64
	for _, set := range e.Inputs {
		for _, f := range set.Files {
			_, seeds := fold.Path(f.Path, seedAxis)
			seed := cmp.Or(seeds...)
			files[seed], size = append(files[seed], f), size+f.Size
		}
	}
	common := files[""]
	delete(files, "")
	seeds := sortedKeys(files)
	if len(seeds) < 2 || size > largestTable {
		return nil
	}
	params, _, err := spec.DecodeParams(averager, e.AllParams())
	if err != nil {
		return nil
	}
	written := make([]outputs, len(seeds))
	err = parallel.For(ctx, len(seeds), func(i int) error {
		in, err := s.tree(ctx, slices.Concat(common, files[seeds[i]]))
		if err == nil {
			// A table that cannot be made of one seed need not cost the others their spreads.
			written[i] = inmemory.Run(ctx, averager, params, in).Files
		}
		return err
	})
	if err != nil {
		return nil
	}
	return written
}

func (c *comparer) tree(ctx context.Context, files []artifacts.File) (fs.FS, error) {
	tree := fstest.MapFS{}
	for _, f := range files {
		data, err := c.read(ctx, f.Content)
		if err != nil {
			return nil, err
		}
		tree[f.Path] = &fstest.MapFile{Data: data}
	}
	return tree, nil
}
