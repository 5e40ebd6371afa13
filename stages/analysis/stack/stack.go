// Package stack is the built-in stage that writes gathered tables as one.
package stack

import (
	"context"

	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/pipeline/stage"
)

// Params are the parameters of the stage.
type Params struct {
	table.Source
}

// Stage returns the stage.
func Stage() *stage.Stage {
	return stage.New(stage.Definition[Params]{
		Name: "stack",
		Help: `The gathered tables as one, for a script in R or Python.

Writes stacked.csv. Its columns are file, if the tables come from several stages or
have several names, then the axes, the cells of their rows, and the tables' own.`,
		Brief: true,
		Run:   run,
	})
}

func run(_ context.Context, task *stage.Task[Params]) error {
	loader := table.NewLoader(task.In)
	t, err := loader.Load(task.Params.Source)
	if err != nil {
		return err
	}
	if err := loader.NoteDoubts(task.Params.Source, nil, task.Notef); err != nil {
		return err
	}
	data, err := t.CSV(task.Notef)
	if err != nil {
		return err
	}
	return task.WriteFile("stacked.csv", data)
}
