// Package evaluate has the stages that test a trained network, and the ideal
// observers that it is compared with.
package evaluate

import (
	"context"
	"slices"

	"github.com/wug/wug/internal/random"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/stages/srn"
	"github.com/wug/wug/stages/tourigny/internal/files"
	"github.com/wug/wug/stages/tourigny/internal/score"
	"github.com/wug/wug/stages/tourigny/language"
)

// Stages returns the stages.
func Stages() []*stage.Stage { return []*stage.Stage{evaluateStage(), observeStage(), classifyStage()} }

type evaluateParams struct {
	Seed      int            `json:"seed" default:"1" help:"decides the weights of the untrained words"`
	Untrained string         `json:"untrained" default:"permuted" enum:"permuted,initial" help:"the input weights of untrained words: a permutation of all those of the selftrained words, or as they were before training"`
	Sets      []language.Set `json:"sets" default:"[test_selftrained]" enum:"test_selftrained,unlabelled_selftrained,held_out" help:"the sets whose sentences with a selftrained word are scored"`
}

func evaluateStage() *stage.Stage {
	return stage.New(stage.Definition[evaluateParams]{
		Name: "tourigny/evaluate",
		Help: `Score a trained network on matched pairs of sentences.

Reads the outputs of tourigny/grammar, tourigny/split and tourigny/train. Writes
scores.csv (a sentence with a selftrained word, against the same sentence with an
untrained one) and systematicity.csv (a held-out combination of words, against an
ordinary test sentence).`,
		Run:   runEvaluate,
		Brief: true,
	})
}

func runEvaluate(_ context.Context, task *stage.Task[evaluateParams]) error {
	lang, sentences, err := files.ReadSentences(task.In, files.Sentences, language.SplitSets())
	if err != nil {
		return err
	}
	net, err := files.ReadNetwork(task.In, lang)
	if err != nil {
		return err
	}
	if task.Params.Untrained == "permuted" {
		permuteIntoUntrained(lang, net, task.Params.Seed)
	}
	if err := files.WriteCSV(task.IO, "scores.csv", matchedPairs(lang, net, language.Select(sentences, task.Params.Sets...))); err != nil {
		return err
	}
	return files.WriteCSV(task.IO, "systematicity.csv", systematicityPairs(lang, net, sentences))
}

// permuteIntoUntrained deals the input weights of all selftrained words out to
// the untrained words (section 3.3.1).
func permuteIntoUntrained(lang *language.Language, net *srn.Network, seed int) {
	var weights []float32
	for i, w := range lang.Words {
		if w.Exposure == language.Selftrained {
			weights = append(weights, net.InputWeights(i)...)
		}
	}
	random.Shuffle(random.Stream(seed, "untrained"), weights)
	for i, w := range lang.Words {
		if w.Exposure == language.Untrained {
			weights = weights[copy(net.InputWeights(i), weights):]
		}
	}
}

// matchedPairs is the test of section 4.3. Its rows follow the grammar's order
// of classes, and so will the tables.
func matchedPairs(lang *language.Language, net *srn.Network, sentences []language.Sentence) [][]string {
	byClass := map[string][]language.Sentence{}
	for _, s := range sentences {
		if w, ok := lang.NewWord(s); ok {
			control := s
			control.Words = slices.Clone(s.Words)
			control.Words[slices.Index(s.Words, w)] = lang.Index(lang.Words[w].Control)
			byClass[lang.Words[w].Class] = append(byClass[lang.Words[w].Class], s, control)
		}
	}
	rows := [][]string{{"sentence", "group", "context", "selftrained", "untrained", "category", "word", "control", "set"}}
	for _, class := range slices.Concat(lang.Classes(language.Verb), lang.Classes(language.Noun)) {
		pairs := byClass[class]
		scores := score.New(lang, pairs).Score(net)
		for i := 0; i < len(pairs); i += 2 {
			s := pairs[i]
			w, _ := lang.NewWord(s)
			word := lang.Words[w]
			rows = append(rows, []string{
				lang.Text(s.Words), class, contextOf(lang, s, w), score.Format(scores[i]), score.Format(scores[i+1]),
				string(word.Category), word.Text, word.Control, string(s.Set),
			})
		}
	}
	return rows
}

// contextOf is empty for a verb, since the thesis classes only nouns' contexts.
func contextOf(lang *language.Language, s language.Sentence, word int) string {
	switch {
	case lang.Words[word].Category != language.Noun:
		return ""
	case lang.Ambiguous(s, word):
		return "ambiguous"
	}
	return "unambiguous"
}

// systematicityPairs is the test of section 4.2.
func systematicityPairs(lang *language.Language, net *srn.Network, sentences []language.Sentence) [][]string {
	partners := map[int]language.Sentence{}
	for _, s := range language.Select(sentences, language.TestTrained) {
		partners[s.Pair] = s
	}
	var pairs []language.Sentence
	for _, s := range language.Select(sentences, language.HeldOut) {
		if partner, ok := partners[s.Pair]; ok && s.Pair != 0 {
			pairs = append(pairs, s, partner)
		}
	}
	scores := score.New(lang, pairs).Score(net)
	rows := [][]string{{"sentence", "partner", "systematicity", "generalization"}}
	for i := 0; i < len(pairs); i += 2 {
		rows = append(rows, []string{lang.Text(pairs[i].Words), lang.Text(pairs[i+1].Words), score.Format(scores[i]), score.Format(scores[i+1])})
	}
	return rows
}
