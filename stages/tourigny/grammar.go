package tourigny

import (
	"context"
	"io/fs"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/random"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/stages/tourigny/internal/files"
	"github.com/wug/wug/stages/tourigny/language"
)

type grammarParams struct {
	MaxSentences int `json:"max_sentences" min:"0" max:"1000000" help:"a cap on the corpus: a larger language is sampled, with an even share for each frame; 0 lists every sentence"`
	Seed         int `json:"seed" default:"1" help:"decides the sample, if there is a cap"`
}

func grammarStage() *stage.Stage {
	return stage.New(stage.Definition[grammarParams]{
		Name: "tourigny/grammar",
		Help: `List or sample the sentences of a miniature language, with their meanings.

Reads one grammar file, of any name. Writes language.json (the words, the output
units and the frames) and corpus.csv (each sentence, without determiners).`,
		Run:   runGrammar,
		Brief: true,
		Check: checkGrammar,
	})
}

func checkGrammar(p grammarParams, in fs.FS) error {
	// With no file to see, the grammar is the output of another stage.
	if paths, err := stage.Files(in); err != nil || len(paths) == 0 {
		return err
	}
	_, _, err := p.readGrammar(in)
	return err
}

func runGrammar(_ context.Context, task *stage.Task[grammarParams]) error {
	lang, corpus, err := task.Params.readGrammar(task.In)
	if err != nil {
		return err
	}
	data, err := lang.Marshal()
	if err != nil {
		return err
	}
	if err := task.WriteFile(files.Language, data); err != nil {
		return err
	}
	return files.WriteCSV(task.IO, files.Corpus, lang.Rows(corpus))
}

// readGrammar takes a file of any name, so that an axis can range over languages.
func (p grammarParams) readGrammar(in fs.FS) (*language.Language, []language.Sentence, error) {
	paths, err := stage.Files(in)
	if err != nil {
		return nil, nil, err
	}
	if len(paths) != 1 {
		return nil, nil, problem.Errorf("tourigny/grammar reads one file, and has %d", len(paths)).
			Hintf("write inputs: [grammar.yaml]")
	}
	data, err := fs.ReadFile(in, paths[0])
	if err != nil {
		return nil, nil, err
	}
	lang, err := language.Parse(paths[0], data)
	if err != nil {
		return nil, nil, err
	}
	if p.MaxSentences > 0 {
		corpus, err := lang.Sample(p.MaxSentences, random.Stream(p.Seed, "sample"))
		return lang, corpus, err
	}
	corpus, err := lang.Corpus()
	return lang, corpus, err
}
