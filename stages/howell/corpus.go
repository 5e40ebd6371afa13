package howell

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"strconv"

	"github.com/wug/wug/internal/csvfile"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/random"
	"github.com/wug/wug/pipeline/stage"
)

type corpusParams struct {
	Seed         int    `json:"seed" default:"1" help:"decides the text and the random features"`
	Grammar      string `json:"grammar" default:"grammar.yaml" help:"the input with the classes and templates"`
	Words        int    `json:"words" default:"390" min:"2" max:"1000000" help:"length of the training text"`
	FreshWords   int    `json:"fresh_words" default:"5000" min:"2" max:"1000000" help:"length of the text that no network learns from"`
	Features     string `json:"features" help:"an input with a column called word and a column of 0 and 1 for each feature; by default features are random"`
	FeatureCount int    `json:"feature_count" default:"68" min:"1" max:"10000" help:"number of random features"`
	FeaturesOn   int    `json:"features_on" default:"15" min:"0" help:"number of random features that each word has"`
}

func (p corpusParams) Validate() error {
	if p.FeaturesOn > p.FeatureCount {
		return problem.Fieldf("features_on", "features_on is %d, and there are only %d features", p.FeaturesOn, p.FeatureCount).
			Hintf("lower it, or raise feature_count")
	}
	return nil
}

func corpusStage() *stage.Stage {
	return stage.New(stage.Definition[corpusParams]{
		Name: "howell/corpus",
		Help: `Draw a text from sentence templates, and give each word its features.

Reads a grammar file and, if features names one, a table. Writes lexicon.csv (the
words and their features), corpus.csv (the training text) and fresh.csv (another
text, with an ideal predictor's guess at each word).`,
		Run:   runCorpus,
		Brief: true,
		Check: func(p corpusParams, in fs.FS) error {
			for _, name := range []string{p.Grammar, p.Features} {
				if _, err := stage.Find(in, path.Base(name)); name != "" && err != nil {
					return nil // it may be the output of another stage
				}
			}
			_, _, err := p.language(in)
			return err
		},
	})
}

func (p corpusParams) language(in fs.FS) (*grammar, *lexicon, error) {
	g, err := readGrammar(in, path.Base(p.Grammar))
	if err != nil {
		return nil, nil, err
	}
	if p.Features == "" {
		return g, randomLexicon(random.Stream(p.Seed, "features"), g.words, p.FeatureCount, p.FeaturesOn), nil
	}
	t, err := readTable(in, path.Base(p.Features))
	if err != nil {
		return nil, nil, err
	}
	l, err := readLexicon(t)
	if err == nil {
		l, err = l.only(g.words, t)
	}
	return g, l, err
}

func runCorpus(_ context.Context, task *stage.Task[corpusParams]) error {
	p := task.Params
	g, l, err := p.language(task.In)
	if err != nil {
		return err
	}
	corpus := [][]string{{"position", "word"}}
	for i, word := range g.draw(random.Stream(p.Seed, "corpus"), p.Words) {
		corpus = append(corpus, []string{strconv.Itoa(i + 1), g.words[word]})
	}
	fresh, text := [][]string{{"word", "ideal"}}, g.draw(random.Stream(p.Seed, "fresh"), p.FreshWords)
	for i, guess := range g.idealGuesses(text) {
		fresh = append(fresh, []string{g.words[text[i]], g.words[guess]})
	}
	return errors.Join(
		task.WriteFile(lexiconFile, csvfile.Format(l.rows())), task.WriteFile(corpusFile, csvfile.Format(corpus)), task.WriteFile(freshFile, csvfile.Format(fresh)))
}
