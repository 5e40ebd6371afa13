// Package score maps a language onto a network's units, and measures the
// network's accuracy. Training uses it too, for the learning curve.
package score

import (
	"strconv"

	"github.com/wug/wug/stages/srn"
	"github.com/wug/wug/stages/tourigny/language"
)

// Shape gives a language one input for each word and one softmax for each slot.
func Shape(lang *language.Language, hidden int) srn.Shape {
	s := srn.Shape{Inputs: len(lang.Words), Hidden: hidden}
	for _, slot := range lang.Slots {
		s.Softmax = append(s.Softmax, len(slot.Units))
	}
	return s
}

// RightUnits returns, for each sentence and slot, the output units that agree
// with the true meaning, numbered as the network does.
func RightUnits(lang *language.Language, sentences []language.Sentence) [][]language.Span {
	answers := lang.Answers()
	right := make([][]language.Span, len(sentences))
	for i, s := range sentences {
		right[i] = make([]language.Span, len(s.Meaning))
		first := 0
		for slot, value := range s.Meaning {
			span := answers[slot][value]
			right[i][slot] = language.Span{From: first + span.From, To: first + span.To}
			first += len(lang.Slots[slot].Units)
		}
	}
	return right
}

// Scorer measures a network on a fixed list of sentences.
type Scorer struct {
	batch  *srn.Batch
	right  [][]language.Span
	scores []float64
}

// Batch prepares sentences to be read by a network all at once.
func Batch(sentences []language.Sentence) *srn.Batch {
	words := make([][]int, len(sentences))
	for i, s := range sentences {
		words[i] = s.Words
	}
	return srn.NewBatch(words)
}

// New returns a Scorer for the sentences.
func New(lang *language.Language, sentences []language.Sentence) *Scorer {
	return &Scorer{Batch(sentences), RightUnits(lang, sentences), make([]float64, len(sentences))}
}

// Score returns each sentence's accuracy: the probability that every slot is
// right (equation 3.4). The next call overwrites the result.
func (s *Scorer) Score(net *srn.Network) []float64 {
	s.batch.Read(net, func(i int, outputs []float32) {
		joint := 1.0
		for _, span := range s.right[i] {
			var sum float64
			for _, p := range outputs[span.From:span.To] {
				sum += float64(p)
			}
			joint *= min(sum, 1) // rounding can take a sum past 1
		}
		s.scores[i] = joint
	})
	return s.scores
}

// Format keeps about as many digits as the network computes.
func Format(score float64) string { return strconv.FormatFloat(score, 'g', 6, 64) }
