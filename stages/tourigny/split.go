package tourigny

import (
	"context"
	"math/big"
	"slices"
	"strconv"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/random"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/stages/tourigny/internal/files"
	"github.com/wug/wug/stages/tourigny/language"
)

type splitParams struct {
	Seed              int     `json:"seed" default:"1" help:"decides the sets and the determiners"`
	TestTrained       float64 `json:"test_trained" default:"0.10" min:"0" max:"1" help:"share of the sentences of trained words kept for testing"`
	TestSelftrained   float64 `json:"test_selftrained" default:"0.25" min:"0" max:"1" help:"share of the sentences with a selftrained word kept for testing"`
	UnlabelledTrained float64 `json:"unlabelled_trained" default:"0.15" min:"0" max:"1" help:"share of the other sentences of trained words shown without their meaning"`
	Rounding          string  `json:"rounding" default:"half_up" enum:"half_up,down" help:"how a share becomes a number of sentences"`
	Partners          string  `json:"partners" default:"always" enum:"always,by_chance" help:"whether the test set always has a partner for each systematicity sentence"`
}

func splitStage() *stage.Stage {
	return stage.New(stage.Definition[splitParams]{
		Name: "tourigny/split",
		Help: `Divide a corpus into labelled, unlabelled and test sentences.

Reads the outputs of tourigny/grammar. Writes sentences.csv: each sentence, with
its determiners drawn, its set and its true meaning.`,
		Run:   runSplit,
		Brief: true,
	})
}

// runSplit follows steps 4 to 6 of section 3.2.2.
func runSplit(_ context.Context, task *stage.Task[splitParams]) error {
	lang, sentences, err := files.ReadSentences(task.In, files.Corpus, language.CorpusSets())
	if err != nil {
		return err
	}
	p := task.Params

	selftrained := shuffled(sentences, language.OneSelftrained, p.Seed)
	selftrained = assign(selftrained, p.size(p.TestSelftrained, len(selftrained)), language.TestSelftrained)
	assign(selftrained, len(selftrained), language.UnlabelledSelftrained)

	trained := shuffled(sentences, language.OnlyTrained, p.Seed)
	systematic := lang.Systematic(sentences)
	tests := p.size(p.TestTrained, len(trained))
	searched := trained[:tests]
	if p.Partners == "always" {
		searched = trained
	}
	partners := pairUp(lang, sentences, systematic, searched)
	if partners < len(systematic) {
		task.Notef("%d of the %d systematicity sentences have no partner, and are left out of that test", len(systematic)-partners, len(systematic))
	}
	slices.SortStableFunc(trained, func(a, b *language.Sentence) int { return min(b.Pair, 1) - min(a.Pair, 1) })
	trained = assign(trained, max(tests, partners), language.TestTrained)
	trained = assign(trained, p.size(p.UnlabelledTrained, len(trained)), language.UnlabelledTrained)
	if len(trained) == 0 {
		return problem.Errorf("no labelled sentence is left to learn from").
			Hintf("lower test_trained or unlabelled_trained, or enlarge the language")
	}
	assign(trained, len(trained), language.Labelled)

	determiners := random.Stream(p.Seed, "determiners")
	for i, s := range sentences {
		sentences[i].Words = lang.DrawDeterminers(s.Words, determiners)
	}
	sets := language.SplitSets()
	slices.SortStableFunc(sentences, func(a, b language.Sentence) int {
		return slices.Index(sets, a.Set) - slices.Index(sets, b.Set)
	})
	return files.WriteCSV(task.IO, files.Sentences, lang.Rows(sentences))
}

// shuffled points to the sentences of a set, in a random order.
func shuffled(sentences []language.Sentence, set language.Set, seed int) []*language.Sentence {
	var members []*language.Sentence
	for i := range sentences {
		if sentences[i].Set == set {
			members = append(members, &sentences[i])
		}
	}
	random.Shuffle(random.Stream(seed, "split/"+string(set)), members)
	return members
}

// assign puts the first n sentences in a set, and returns the others.
func assign(sentences []*language.Sentence, n int, set language.Set) []*language.Sentence {
	for _, s := range sentences[:n] {
		s.Set = set
	}
	return sentences[n:]
}

// pairUp gives each systematic sentence the first free candidate with its verb
// and frame, and returns the number of pairs.
func pairUp(lang *language.Language, sentences []language.Sentence, systematic []int, candidates []*language.Sentence) int {
	free := map[language.Construction][]*language.Sentence{}
	for _, s := range candidates {
		c := lang.Construction(*s)
		free[c] = append(free[c], s)
	}
	pairs := 0
	for _, i := range systematic {
		if c := lang.Construction(sentences[i]); len(free[c]) > 0 {
			pairs++
			sentences[i].Pair, free[c][0].Pair = pairs, pairs
			free[c] = free[c][1:]
		}
	}
	return pairs
}

// size takes a share of n in decimal, as it was written: in binary, 0.35 of 90
// falls just short of 31.5.
func (p splitParams) size(share float64, n int) int {
	size, _ := new(big.Rat).SetString(strconv.FormatFloat(share, 'f', -1, 64)) // a share is finite
	size.Mul(size, big.NewRat(int64(n), 1))
	if p.Rounding == "half_up" {
		size.Add(size, big.NewRat(1, 2))
	}
	return int(new(big.Int).Quo(size.Num(), size.Denom()).Int64())
}
