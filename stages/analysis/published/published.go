// Package published has the built-in stages that set a paper's values and
// conclusions beside an experiment's: published, which computes a verdict on each,
// and replicate, which does so for many reruns.
package published

import (
	"context"
	"errors"
	"io/fs"

	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/stages/analysis"
)

// Params are the stage's parameters.
type Params struct {
	Claims string `json:"claims" default:"published.yaml" help:"the file of your own, among the inputs, that lists the paper's values and conclusions"`
}

// Stage returns the stage published.
func Stage() *stage.Stage {
	return stage.New(stage.Definition[Params]{
		Name: "published",
		Help: `A paper's values and conclusions beside yours, each with a computed verdict.

It reads a YAML file of claims, and the CSV files whose cells they name. It writes
values.csv (source, claim, published, ours, tolerance, verdict) and conclusions.csv
(source, claim, condition, ours, verdict), each also as Markdown and LaTeX. A verdict
is agrees, differs or no value. A miss is a finding, so it does not fail the task.`,
		Run:   run,
		Brief: true,
		Check: func(params Params, in fs.FS) error {
			_, err := readPaper(in, params.Claims)
			return err
		},
	})
}

func run(ctx context.Context, task *stage.Task[Params]) error {
	p, err := readPaper(task.In, task.Params.Claims)
	if err != nil {
		return err
	}
	values := table.Output{
		Caption: "Values published in " + p.Paper + ", beside ours.",
		Columns: []string{"source", "claim", "published", "ours", "tolerance", "verdict"},
	}
	conclusions := table.Output{
		Caption: "Conclusions of " + p.Paper + ", tested on our results.",
		Columns: []string{"source", "claim", "condition", "ours", "verdict"},
	}
	if p.Note != "" {
		values.Caption += " " + p.Note
	}
	j := judge{loader: table.NewLoader(task.In), notef: task.Notef}
	for _, s := range p.Sources {
		for _, v := range s.Values {
			cells, err := j.value(v.Place, v.Value)
			if err != nil {
				return err
			}
			values.Rows = append(values.Rows, append(table.Texts([]string{s.Source, v.Value.Claim}), cells...))
		}
		for _, c := range s.Conclusions {
			cells, err := j.conclusion(c.Place, c.Value)
			if err != nil {
				return err
			}
			conclusions.Rows = append(conclusions.Rows, append(table.Texts([]string{s.Source, c.Value.Claim}), cells...))
		}
	}
	return errors.Join(ctx.Err(),
		write(task.IO, "published", "values", values, "l"+wrapped(".27")+"rrrl"),
		write(task.IO, "published", "conclusions", conclusions, wrapped(".15")+wrapped(".25")+wrapped(".19")+wrapped(".19")+"l"))
}

// wrapped is a LaTeX column of running text, as a share of the line.
func wrapped(share string) string { return `>{\raggedright\arraybackslash}p{` + share + `\linewidth}` }

// write writes a table that has any rows. Claims are sentences, and many, so in
// LaTeX they wrap in the given columns, and run over pages.
func write(to stage.IO, stageName, name string, o table.Output, columns string) error {
	if len(o.Rows) == 0 {
		return nil
	}
	o.NoteUnsettable(analysis.NotesOn(to, name))
	return errors.Join(
		to.WriteFile(name+".csv", o.CSV()),
		to.WriteFile(name+".md", o.Markdown()),
		to.WriteFile(name+".tex", o.LongLaTeX("tab:"+stageName+"-"+name, columns)),
	)
}
