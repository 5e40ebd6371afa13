package published

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/stats"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/stages/analysis/ttest"
)

// ReplicateParams are the parameters of the stage replicate.
type ReplicateParams struct {
	Params
	Tables map[string]ttest.Table `json:"tables" required:"true" help:"the paper's own tests, as paired tables of ttest; the claims name each as tables/NAME.csv"`
	Unit   string                 `json:"unit" default:"seed" help:"the gathered axis whose values are the independent units"`
	Size   int                    `json:"size" required:"true" min:"1" help:"units in one rerun: as many as the paper had"`
	Reruns int                    `json:"reruns" default:"1000" min:"1" max:"100000" help:"how many reruns to draw"`
	Seed   int                    `json:"seed" default:"1" help:"decides which units each rerun has"`
}

// Validate is called by the decoder.
func (p ReplicateParams) Validate() error {
	for _, name := range slices.Sorted(maps.Keys(p.Tables)) {
		if len(p.Tables[name].Paired) == 0 {
			return problem.Fieldf("tables", "the table %s is not paired, so one %s alone has no effect in it", name, p.Unit).
				Hintf("write paired: [A, B]")
		}
	}
	return ttest.Params{Tables: p.Tables}.Validate()
}

// Replicate returns the stage replicate.
func Replicate() *stage.Stage {
	return stage.New(stage.Definition[ReplicateParams]{
		Name: "replicate",
		Help: `A paper's claims tested on many units, and on reruns as small as the paper.

It reads the claims of the stage published, and gathered data. It makes the tables
for each unit alone, and for reruns that each pool a few units drawn at random. It
writes the tables conclusions (each effect over the units, with its 95% interval and
the share of reruns that agree) and values (each published value among the reruns'),
and also effects.csv (each unit's) and reruns.csv (how many conclusions each reaches).`,
		Brief: true,
		Run:   replicate,
		Check: func(params ReplicateParams, in fs.FS) error {
			_, err := params.readPaper(in)
			return err
		},
	})
}

// readPaper also refuses a t or p that cannot be traced to its test.
func (p ReplicateParams) readPaper(in fs.FS) (*paper, error) {
	claims, err := readPaper(in, p.Claims)
	if err != nil {
		return nil, err
	}
	for _, cited := range p.citations(claims) {
		if _, ok := p.tested(cited.ref); isStatistic(cited.ref) && !ok {
			return nil, cited.at.Errorf("data: %q does not name one of the stage's tables", cited.ref.Data).
				Hintf("write it as tables/NAME.csv, where NAME is one of %s", strings.Join(slices.Sorted(maps.Keys(p.Tables)), ", "))
		}
	}
	return claims, nil
}

// level is the share that an interval covers, of means or of reruns.
const level = 0.95

func replicate(ctx context.Context, task *stage.Task[ReplicateParams]) error {
	p, err := task.Params.readPaper(task.In)
	if err != nil {
		return err
	}
	r, err := newReplication(ctx, task, p)
	if err != nil {
		return err
	}
	conclusions, effects := r.conclusionTables()
	return errors.Join(
		write(task.IO, "replicate", "values", r.valueTable(), "l"+wrapped(".3")+"rrrrrrl"),
		write(task.IO, "replicate", "conclusions", conclusions, "l"+wrapped(".2")+wrapped(".12")+"rrrrrlrr"),
		task.WriteFile("effects.csv", effects.CSV()),
		task.WriteFile("reruns.csv", r.rerunTable().CSV()))
}

func (r *replication) valueTable() table.Output {
	o := table.Output{
		Caption: "Values published in " + r.paper.Paper + ", beside our mean and standard deviation with each " + r.Unit + " counted once. " +
			"A value agrees if it lies among the middle 95% of reruns, from lowest to highest.",
		Columns: []string{"source", "claim", "published", "ours", "sd", "lowest", "highest", "percentile", "verdict"},
	}
	for _, s := range r.paper.Sources {
		for _, at := range s.Values {
			v, e := at.Value, effect{cells: []table.CellRef{at.Value.CellRef}}
			units, reruns := present(e.over(r.units)), present(e.over(r.reruns))
			lowest, highest, verdict := math.NaN(), math.NaN(), noValue
			if len(reruns) > 0 {
				slices.Sort(reruns)
				tail := int(float64(len(reruns)) * (1 - level) / 2)
				lowest, highest, verdict = reruns[tail], reruns[len(reruns)-1-tail], differs
				if v.Published.compare(lowest) >= 0 && v.Published.compare(highest) <= 0 {
					verdict = agrees
				}
			}
			o.Rows = append(o.Rows, slices.Concat(table.Texts([]string{s.Source, v.Claim}),
				numbers(max(v.Published.places, 2), v.Published.value, stats.Mean(units), stats.SD(units), lowest, highest),
				numbers(0, v.Published.percentile(reruns)), table.Texts([]string{verdict})))
		}
	}
	return o
}

func (r *replication) conclusionTables() (conclusions, effects table.Output) {
	conclusions = table.Output{
		Caption: "Conclusions of " + r.paper.Paper + ". Ours, its 95% interval and the verdict count each " + r.Unit + " once. " +
			"Percentile places the published effect among the reruns. " +
			"Reached is the share of reruns that draw the conclusion by the paper's own test, and reversed the share that draw its opposite.",
		Columns: []string{"source", "claim", "effect", "published", "percentile", "ours", "low", "high", "verdict", "reached", "reversed"},
	}
	effects.Columns = []string{r.Unit, "source", "claim", "effect"}
	for _, s := range r.paper.Sources {
		for _, at := range s.Conclusions {
			c := at.Value
			overall := r.overall(c)
			e := r.effectOf(c, overall)
			published, units := r.published(e), e.over(r.units)
			low, high := stats.Interval(present(units), level)
			conclusions.Rows = append(conclusions.Rows, slices.Concat(table.Texts([]string{s.Source, c.Claim, e.name}),
				amounts(3, published.value), numbers(0, published.percentile(present(e.over(r.reruns)))),
				amounts(3, stats.Mean(present(units)), low, high), table.Texts([]string{c.verdict(overall)}),
				numbers(2, r.reached(c), r.reversed(c))))
			for i, unit := range r.units {
				effects.Rows = append(effects.Rows, append(table.Texts([]string{unit.units[0], s.Source, c.Claim}), amounts(3, units[i])...))
			}
		}
	}
	return conclusions, effects
}

func (r *replication) rerunTable() table.Output {
	o := table.Output{Columns: []string{"rerun", "units", "reached"}}
	for i, rerun := range r.reruns {
		reached := 0
		for _, s := range r.paper.Sources {
			for _, c := range s.Conclusions {
				if c.Value.verdict(rerun.named(c.Value)) == agrees {
					reached++
				}
			}
		}
		o.Rows = append(o.Rows, []table.Value{table.Count(i + 1), table.Text(strings.Join(rerun.units, " ")), table.Count(reached)})
	}
	return o
}

// amounts are in the units of the data, which may be too small for their places.
func amounts(places int, values ...float64) []table.Value {
	cells := make([]table.Value, len(values))
	for i, v := range values {
		cells[i] = table.Legible(v, places)
	}
	return cells
}

func numbers(places int, values ...float64) []table.Value {
	cells := make([]table.Value, len(values))
	for i, v := range values {
		cells[i] = table.Number(v, places)
	}
	return cells
}

func present(values []float64) []float64 { return slices.DeleteFunc(slices.Clone(values), math.IsNaN) }
