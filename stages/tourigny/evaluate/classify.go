package evaluate

import (
	"context"
	"slices"

	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/stages/srn"
	"github.com/wug/wug/stages/tourigny/internal/files"
	"github.com/wug/wug/stages/tourigny/internal/score"
	"github.com/wug/wug/stages/tourigny/language"
)

// noFiller stands for the empty unit of a role. No class has a space in its name.
const noFiller = "no filler"

func classifyStage() *stage.Stage {
	return stage.New(stage.Definition[struct{}]{
		Name: "tourigny/classify",
		Help: `Find the class that a trained network takes each selftrained word for.

Reads the outputs of tourigny/grammar, tourigny/split and tourigny/train. Writes
classes.csv (for each word and context, the mean probability over test sentences
that the word's slot gives to each class) and collapse.csv (whether the likeliest
class is each word's own, or the same for all words of a category).`,
		Brief: true,
		Run:   runClassify,
	})
}

func runClassify(_ context.Context, task *stage.Task[struct{}]) error {
	lang, sentences, err := files.ReadSentences(task.In, files.Sentences, language.SplitSets())
	if err != nil {
		return err
	}
	net, err := files.ReadNetwork(task.In, lang)
	if err != nil {
		return err
	}
	tested := language.Select(sentences, language.TestSelftrained)
	classes := [][]string{{"category", "context", "word", "class", "inferred", "probability"}}
	collapse := [][]string{{"category", "context", "outcome", "holds"}}
	for _, category := range []language.Category{language.Verb, language.Noun} {
		for _, setting := range []string{"", "ambiguous", "unambiguous"} {
			c := newConfusion(lang, net, tested, category, setting)
			classes, collapse = append(classes, c.cells()...), append(collapse, c.outcomes()...)
		}
	}
	if err := files.WriteCSV(task.IO, "classes.csv", classes); err != nil {
		return err
	}
	return files.WriteCSV(task.IO, "collapse.csv", collapse)
}

// confusion is how one network classes the new words of a category, in one context.
type confusion struct {
	labels  []string // the category and the context
	classes []string
	words   []language.Word // those with test sentences
	shares  [][]float64     // by word, then by class
}

func newConfusion(lang *language.Language, net *srn.Network, tested []language.Sentence, category language.Category, setting string) confusion {
	c := confusion{labels: []string{string(category), setting}, classes: lang.Classes(category)}
	if category == language.Noun {
		c.classes = append(c.classes, noFiller)
	}
	for w, word := range lang.Words {
		if word.Exposure != language.Selftrained || word.Category != category {
			continue
		}
		own := slices.DeleteFunc(slices.Clone(tested), func(s language.Sentence) bool {
			return !slices.Contains(s.Words, w) || contextOf(lang, s, w) != setting
		})
		if len(own) > 0 {
			c.words, c.shares = append(c.words, word), append(c.shares, classShares(lang, net, own, word.Text, c.classes))
		}
	}
	return c
}

// classShares averages, over sentences with a word, the probability that the slot
// which it truly fills gives to each class.
func classShares(lang *language.Language, net *srn.Network, sentences []language.Sentence, word string, classes []string) []float64 {
	shares := make([]float64, len(classes))
	score.Batch(sentences).Read(net, func(i int, outputs []float32) {
		slot := slices.Index(sentences[i].Meaning, word)
		for _, earlier := range lang.Slots[:slot] {
			outputs = outputs[len(earlier.Units):]
		}
		for u, value := range lang.Slots[slot].Units {
			class := noFiller
			if value != "" {
				class = lang.Words[lang.Index(value)].Class
			}
			shares[slices.Index(classes, class)] += float64(outputs[u]) / float64(len(sentences))
		}
	})
	return shares
}

func (c confusion) cells() (rows [][]string) {
	for w, word := range c.words {
		for i, class := range c.classes {
			rows = append(rows, slices.Concat(c.labels, []string{word.Text, word.Class, class, score.Format(c.shares[w][i])}))
		}
	}
	return rows
}

// outcomes has a row for each way that the words' likeliest classes can fall, with
// 1 for the way that they did. The mean over networks is then a share of networks.
func (c confusion) outcomes() (rows [][]string) {
	if len(c.words) == 0 {
		return nil
	}
	const right, mixed = "each its own class", "mixed"
	var truth, inferred []string
	for w, shares := range c.shares {
		truth, inferred = append(truth, c.words[w].Class), append(inferred, c.classes[slices.Index(shares, slices.Max(shares))])
	}
	outcome := mixed
	if slices.Equal(inferred, truth) {
		outcome = right
	} else if len(slices.Compact(inferred)) == 1 {
		outcome = "all " + inferred[0]
	}
	possible := []string{right, mixed}
	for _, class := range c.classes {
		possible = append(possible, "all "+class)
	}
	for _, name := range possible {
		holds := "0"
		if name == outcome {
			holds = "1"
		}
		rows = append(rows, slices.Concat(c.labels, []string{name, holds}))
	}
	return rows
}
