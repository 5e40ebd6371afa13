package evaluate

import (
	"context"
	"slices"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/stages/tourigny/internal/files"
	"github.com/wug/wug/stages/tourigny/internal/score"
	"github.com/wug/wug/stages/tourigny/language"
)

const observersFile = "observers.csv"

func observeStage() *stage.Stage {
	return stage.New(stage.Definition[struct{}]{
		Name: "tourigny/observe",
		Help: `Score two ideal observers, which know the grammar but not the new words' classes.

Reads the outputs of tourigny/grammar and tourigny/split. Writes observers.csv: for each
test sentence with a selftrained word, the posterior probability of its true meaning,
given that sentence alone (one_sentence) or also the word's training sentences (all_sentences).`,
		Brief: true,
		Run:   runObserve,
	})
}

func runObserve(_ context.Context, task *stage.Task[struct{}]) error {
	lang, sentences, err := files.ReadSentences(task.In, files.Sentences, language.SplitSets())
	if err != nil {
		return err
	}
	o := newObserver(lang)
	learnt := make([][]float64, len(lang.Words))
	for word := range learnt {
		learnt[word] = o.prior()
	}
	for _, s := range language.Select(sentences, language.UnlabelledSelftrained) {
		if word, ok := lang.NewWord(s); ok {
			learnt[word], _ = o.hear(learnt[word], s, word)
		}
	}
	rows := [][]string{{"sentence", "group", "context", "category", "word", "observer", "accuracy"}}
	for _, s := range language.Select(sentences, language.TestSelftrained) {
		word, ok := lang.NewWord(s)
		if !ok {
			continue
		}
		_, alone := o.hear(o.prior(), s, word)
		_, pooled := o.hear(learnt[word], s, word)
		if alone == 0 || pooled == 0 {
			return problem.Errorf("the grammar does not give the sentences of %q", lang.Words[word].Text).
				Hintf("%s must come from the same grammar as the language", files.Sentences)
		}
		w := lang.Words[word]
		about := []string{lang.Text(s.Words), w.Class, contextOf(lang, s, word), string(w.Category), w.Text}
		rows = append(rows,
			slices.Concat(about, []string{"one_sentence", score.Format(alone)}),
			slices.Concat(about, []string{"all_sentences", score.Format(pooled)}))
	}
	return files.WriteCSV(task.IO, observersFile, rows)
}

// observer infers a new word's class by Bayes's rule. Each class of nouns or verbs
// is as likely as another, and so is each sentence that the class would allow the word.
type observer struct {
	lang    *language.Language
	classes []string
	// allowed counts, by class, the sentences that one new word of it is in.
	allowed []float64
}

func newObserver(lang *language.Language) *observer {
	o := &observer{lang: lang, classes: slices.Concat(lang.Classes(language.Verb), lang.Classes(language.Noun))}
	trained := map[string]int{}
	for _, w := range lang.Words {
		if w.Exposure == language.Trained {
			trained[w.Class]++
		}
	}
	o.allowed = make([]float64, len(o.classes))
	for _, frame := range lang.Frames {
		for at, part := range frame.Parts {
			others := fillings(slices.Delete(slices.Clone(frame.Parts), at, at+1), trained)
			for _, class := range part.Classes {
				o.allowed[slices.Index(o.classes, class)] += float64(others * float64(frame.Copies))
			}
		}
	}
	return o
}

// fillings counts the ways to fill parts from so many words of each class, with none twice.
func fillings(parts []language.Part, left map[string]int) (ways float64) {
	if len(parts) == 0 {
		return 1
	}
	if parts[0].Category == language.Function {
		return fillings(parts[1:], left)
	}
	for _, class := range parts[0].Classes {
		if n := left[class]; n > 0 {
			left[class]--
			ways += float64(float64(n) * fillings(parts[1:], left))
			left[class]++
		}
	}
	return ways
}

func (o *observer) prior() []float64 { return slices.Repeat([]float64{1}, len(o.classes)) }

// hear returns the belief in each class after a sentence, and the probability of the
// sentence's true meaning: the new word's class, and each word's slot.
func (o *observer) hear(belief []float64, s language.Sentence, word int) (posterior []float64, right float64) {
	words := slices.DeleteFunc(slices.Clone(s.Words), func(w int) bool {
		return o.lang.Determiner != nil && o.lang.Words[w].Text == o.lang.Determiner.Word
	})
	sameSlot := func(a, b language.Part) bool { return a.Slot == b.Slot }
	posterior = make([]float64, len(belief))
	var total float64
	for c, class := range o.classes {
		for _, frame := range o.lang.Frames {
			if o.allowed[c] == 0 || !o.fits(frame, words, word, class) {
				continue
			}
			p := belief[c] * float64(frame.Copies) / o.allowed[c]
			posterior[c], total = posterior[c]+p, total+p
			if class == o.lang.Words[word].Class && slices.EqualFunc(frame.Parts, o.lang.Frames[s.Frame].Parts, sameSlot) {
				right += p
			}
		}
	}
	if total == 0 {
		return posterior, 0
	}
	for c := range posterior {
		posterior[c] /= total
	}
	return posterior, right / total
}

// fits reports whether a frame would give the words if newWord were of a class.
func (o *observer) fits(frame language.Frame, words []int, newWord int, class string) bool {
	return slices.EqualFunc(frame.Parts, words, func(part language.Part, w int) bool {
		if w == newWord {
			return slices.Contains(part.Classes, class)
		}
		return part.Word == o.lang.Words[w].Text || slices.Contains(part.Classes, o.lang.Words[w].Class)
	})
}
