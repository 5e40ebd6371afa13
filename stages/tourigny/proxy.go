package tourigny

import (
	"math"
	"slices"

	"github.com/wug/wug/stages/srn"
	"github.com/wug/wug/stages/tourigny/language"
)

// knownWords is what a learner knows of the trained words: their output units,
// and how often they come in the labelled sentences that it is shown.
type knownWords struct {
	// known are the content words of the labelled sentences.
	known []int
	// By input: a content word's unit in each slot that has it, whether it is a
	// noun, and how often it occurs and comes first, per sentence.
	units               [][]int
	isNoun              []bool
	frequency, openings []float64
	// empty has each role's unit for "no filler".
	empty []int
}

func newKnownWords(lang *language.Language, shown []srn.Example) *knownWords {
	n := len(lang.Words)
	w := &knownWords{units: make([][]int, n), isNoun: make([]bool, n), frequency: make([]float64, n), openings: make([]float64, n)}
	unit := 0
	for _, slot := range lang.Slots {
		isRole := slot.Units[len(slot.Units)-1] == ""
		for _, value := range slot.Units {
			if value == "" {
				w.empty = append(w.empty, unit)
			} else if isRole || slot.Name == language.VerbSlot {
				word := lang.Index(value)
				w.units[word], w.isNoun[word] = append(w.units[word], unit), isRole
			}
			unit++
		}
	}
	each := 1 / float64(len(shown))
	for _, e := range shown {
		w.openings[e.Words[slices.IndexFunc(e.Words, w.isContent)]] += each
		for _, word := range e.Words {
			w.frequency[word] += each
		}
	}
	for word := range n {
		if w.isContent(word) && w.frequency[word] > 0 {
			w.known = append(w.known, word)
		}
	}
	return w
}

func (w *knownWords) isContent(word int) bool { return w.units[word] != nil }

// mass is the probability that the outputs give a word, in any slot.
func (w *knownWords) mass(outputs []float32, word int) (sum float64) {
	for _, unit := range w.units[word] {
		sum += float64(outputs[unit])
	}
	return sum
}

// filled is the probability that exactly n roles have a filler.
func (w *knownWords) filled(outputs []float32, empty []int, n int) float64 {
	if n < 0 || n > len(empty) {
		return 0
	}
	if len(empty) == 0 {
		return 1
	}
	none := float64(outputs[empty[0]])
	return float64(none*w.filled(outputs, empty[1:], n)) + float64((1-none)*w.filled(outputs, empty[1:], n-1))
}

// logOf has a floor, so that one improbable word cannot outweigh all other evidence.
func logOf(probability float64) float64 { return srn.Log(max(probability, 0) + 1e-9) }

// A judge fills fit, for each known word, with the log of how well it would do in
// place of a sentence's new word.
type judge func(net *srn.Network, sentence []int, newWord int, fit []float64)

// bySubstitution tries each known word in the place, and asks how well the
// network anticipates the sentence: each content word from the outputs just after
// the one before, and then its end.
func (w *knownWords) bySubstitution(net *srn.Network, sentence []int, newWord int, fit []float64) {
	for i, candidate := range w.known {
		net.Reset()
		likelihood, nouns := 0.0, 0
		var expected []float32
		for _, word := range sentence {
			if word == newWord {
				word = candidate
			}
			if !w.isContent(word) {
				net.Step(word)
				continue
			}
			if expected == nil {
				likelihood = logOf(w.openings[word])
			} else {
				likelihood += logOf(w.mass(expected, word))
			}
			if w.isNoun[word] {
				nouns++
			}
			net.Step(word)
			expected = append(expected[:0], net.Outputs()...)
		}
		fit[i] = likelihood + logOf(w.filled(expected, w.empty, nouns))
	}
}

// byCloze tries nothing: it has the network read the sentence once with a gap,
// and takes its own answer to what was left out.
func (w *knownWords) byCloze(net *srn.Network, sentence []int, newWord int, fit []float64) {
	net.Reset()
	for _, word := range sentence {
		if word == newWord {
			net.Step()
		} else {
			net.Step(word)
		}
	}
	for i, candidate := range w.known {
		fit[i] = logOf(w.mass(net.Outputs(), candidate))
	}
}

// wordEvidence is the evidence so far on what a new word means.
type wordEvidence struct {
	// sentences have the new word as Only.
	sentences []srn.Example
	// scores has, for each known word, its fit summed over all reviews so far. One
	// network's expectations are too noisy to tell similar classes apart.
	scores []float64
}

// proxy adds the network's present evidence, and returns the known word that
// best fits the new word's place: on average over those of its sentences that
// lack it, and with no credit for being frequent. It reports false if no word can be tried.
func (w *knownWords) proxy(net *srn.Network, judge judge, q *wordEvidence) (word int, ok bool) {
	const mostSentences = 256 // more would cost time and settle nothing
	fit, sums, counts := make([]float64, len(w.known)), make([]float64, len(w.known)), make([]float64, len(w.known))
	n := min(len(q.sentences), mostSentences)
	for i := range n {
		e := q.sentences[i*len(q.sentences)/n]
		judge(net, e.Words, e.Only, fit)
		for k, candidate := range w.known {
			if !slices.Contains(e.Words, candidate) {
				sums[k], counts[k] = sums[k]+fit[k], counts[k]+1
			}
		}
	}
	if q.scores == nil {
		q.scores = make([]float64, len(w.known))
	}
	best := math.Inf(-1)
	for k, candidate := range w.known {
		if counts[k] == 0 {
			continue
		}
		if q.scores[k] += sums[k]/counts[k] - srn.Log(w.frequency[candidate]); q.scores[k] > best {
			best, word, ok = q.scores[k], candidate, true
		}
	}
	return word, ok
}
