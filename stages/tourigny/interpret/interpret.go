// Package interpret is the stage that shows, word by word, how a trained network
// reads a sentence.
package interpret

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/stages/tourigny/internal/files"
)

type params struct {
	Sentences []string `json:"sentences" help:"the sentences to read, before those of any .txt file among the inputs; letter case and punctuation do not matter"`
}

// Stage returns the stage "tourigny/interpret".
func Stage() *stage.Stage {
	return stage.New(stage.Definition[params]{
		Name: "tourigny/interpret",
		Help: `Show, word by word, how a trained network reads sentences of your choice.

Reads the outputs of tourigny/grammar and tourigny/train, and any .txt files, with
a sentence on each line. Writes probabilities.csv (every output unit after every
word), winners.csv, .md and .tex (each slot's likeliest unit after every word), and
for the Nth sentence the heat map sentence-N.pdf, .svg and .png.`,
		Brief: true,
		Run:   run,
		Check: func(p params, in fs.FS) error {
			_, err := p.lines(in)
			return err
		},
	})
}

func run(ctx context.Context, task *stage.Task[params]) error {
	lang, err := files.ReadLanguage(task.In)
	if err != nil {
		return err
	}
	net, err := files.ReadNetwork(task.In, lang)
	if err != nil {
		return err
	}
	sentences, err := task.Params.sentences(task.In, lang)
	if err != nil {
		return err
	}
	readings := make([]reading, len(sentences))
	for i, words := range sentences {
		if err := ctx.Err(); err != nil {
			return err
		}
		readings[i] = read(lang, net, words)
		if err := readings[i].writeFigure(task.IO, fmt.Sprint("sentence-", i+1)); err != nil {
			return err
		}
		task.Progress("sentence", i+1, len(sentences))
	}
	return errors.Join(
		task.WriteFile("probabilities.csv", probabilities(readings).CSV()),
		winners(lang, readings).Write(task.IO, "winners"),
	)
}
