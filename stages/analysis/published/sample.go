package published

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/random"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/pipeline/stage/inmemory"
	"github.com/wug/wug/stages/analysis/ttest"
)

// cellKey tells the cells of the claims apart.
type cellKey string

func keyOf(ref table.CellRef) cellKey {
	text, _ := json.Marshal(ref) // it was decoded from YAML, so it holds nothing that fails
	return cellKey(text)
}

// sample is what the paper's tables would hold if it had had only some units.
type sample struct {
	units []string
	cells map[cellKey]float64
}

// cell is NaN where the sample has no value.
func (s sample) cell(ref table.CellRef) float64 {
	if v, ok := s.cells[keyOf(ref)]; ok {
		return v
	}
	return math.NaN()
}

func (s sample) named(c conclusion) map[string]float64 {
	cells := map[string]float64{}
	for _, name := range c.names() {
		cells[name] = s.cell(c.cell(name))
	}
	return cells
}

// replication is a paper's analysis, repeated on each unit and on each rerun.
type replication struct {
	ReplicateParams
	in            fs.FS
	paper         *paper
	cited         []citation
	files         map[string]fstest.MapFS // by unit
	units, reruns []sample
}

func newReplication(ctx context.Context, task *stage.Task[ReplicateParams], p *paper) (*replication, error) {
	r := &replication{ReplicateParams: task.Params, paper: p, in: task.In, cited: task.Params.citations(p)}
	units, err := r.readUnits(task.In)
	if err != nil {
		return nil, err
	}
	// A small sample may lack a group by chance, so only the analysis of all units reports notes and errors.
	if _, err := r.analyse(ctx, units, task.Notef); err != nil {
		return nil, err
	}
	var draws [][]string
	for _, unit := range units {
		draws = append(draws, []string{unit})
	}
	chance := random.Stream(r.Seed, "reruns")
	for range r.Reruns {
		random.Shuffle(chance, units)
		draws = append(draws, slices.SortedFunc(slices.Values(units[:r.Size]), naturally))
	}
	samples := make([]sample, len(draws))
	for i, draw := range draws {
		if samples[i], err = r.analyse(ctx, draw, func(string, ...any) {}); err != nil {
			return nil, fmt.Errorf("with only %s %s: %w", r.Unit, strings.Join(draw, ", "), err)
		}
		task.Progress("sample", i+1, len(draws))
	}
	r.units, r.reruns = samples[:len(units)], samples[len(units):]
	return r, nil
}

// naturally compares names with their numbers by value, so that 9 comes before 10.
func naturally(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// readUnits sorts the inputs by unit, and returns the units in order.
func (r *replication) readUnits(in fs.FS) ([]string, error) {
	paths, err := stage.Files(in)
	if err != nil {
		return nil, err
	}
	r.files = map[string]fstest.MapFS{}
	for _, p := range paths {
		for folder := range strings.SplitSeq(path.Dir(p), "/") {
			axis, unit, _ := stage.ParseAxisFolder(folder)
			if axis != r.Unit {
				continue
			}
			data, err := fs.ReadFile(in, p)
			if err != nil {
				return nil, err
			}
			if r.files[unit] == nil {
				r.files[unit] = fstest.MapFS{}
			}
			r.files[unit][p] = &fstest.MapFile{Data: data}
		}
	}
	if len(r.files) < r.Size {
		return nil, problem.Errorf("a rerun takes %d values of %s, and the inputs have %d", r.Size, r.Unit, len(r.files)).
			Hintf("gather the axis %s, give it more values, or lower size", r.Unit)
	}
	return slices.SortedFunc(maps.Keys(r.files), naturally), nil
}

// analyse runs the stage ttest on some units, and reads the cells of every claim.
func (r *replication) analyse(ctx context.Context, units []string, notef table.Notef) (sample, error) {
	in, tables := fstest.MapFS{}, fstest.MapFS{}
	for _, unit := range units {
		maps.Copy(in, r.files[unit])
	}
	tested := inmemory.Run(ctx, ttest.Stage(), ttest.Params{Tables: r.Tables}, table.Narrow(r.in, in))
	for _, note := range tested.Notes {
		notef("%s", note)
	}
	if tested.Err != nil {
		return sample{}, tested.Err
	}
	for name, data := range tested.Files {
		tables["tables/"+name] = &fstest.MapFile{Data: data}
	}
	j := judge{loader: table.NewLoader(tables), notef: notef}
	s := sample{units: slices.Clone(units), cells: map[cellKey]float64{}}
	for _, cited := range r.cited {
		key := keyOf(cited.ref)
		if _, done := s.cells[key]; done {
			continue
		}
		var err error
		if s.cells[key], err = j.read(cited.at, cited.ref); err != nil {
			return sample{}, err
		}
	}
	return s, nil
}

// citation is a cell that the claim at some place needs.
type citation struct {
	at  problem.Place
	ref table.CellRef
}

func (p ReplicateParams) citations(claims *paper) (cited []citation) {
	for _, s := range claims.Sources {
		for _, v := range s.Values {
			cited = append(cited, citation{v.Place, v.Value.CellRef})
		}
		for _, c := range s.Conclusions {
			for _, name := range c.Value.names() {
				difference, _ := p.tested(c.Value.cell(name))
				for _, ref := range append(difference.cells, c.Value.cell(name)) {
					cited = append(cited, citation{c.Place, ref})
				}
			}
		}
	}
	return cited
}
