package howell

import (
	"slices"

	"github.com/wug/wug/stages/srn"
)

// The network's tasks, in the order of its heads.
const (
	Prediction = "prediction"
	Lexical    = "lexical"
	Semantic   = "semantic"
)

// tasksOf gives the paper's model and its three controls. A model has the
// features as inputs exactly if it has them as outputs.
func tasksOf(model string) []string {
	switch model {
	case "control1":
		return []string{Prediction}
	case "control2":
		return []string{Prediction, Lexical}
	case "control3":
		return []string{Prediction, Semantic}
	}
	return []string{Prediction, Lexical, Semantic}
}

// model is a network with one head for each of its tasks.
type model struct {
	*srn.Network
	tasks []string
	// inputs has the units that each word turns on. targets has those that it
	// should lead to, but for the first, which is the next word's.
	inputs, targets [][]int
	winners         []int
}

func newModel(name string, l *lexicon, hidden int) (m *model, err error) {
	m = &model{tasks: tasksOf(name)}
	words := len(l.words)
	shape := srn.Shape{Inputs: words, Hidden: hidden, Softmax: []int{words}}
	hasLexical, hasSemantic := slices.Contains(m.tasks, Lexical), slices.Contains(m.tasks, Semantic)
	if hasLexical {
		shape.Softmax = append(shape.Softmax, words)
	}
	if hasSemantic {
		shape.Inputs, shape.Sigmoid = words+len(l.features), len(l.features)
	}
	for word := range words {
		inputs, targets := []int{word}, []int{0}
		if hasLexical {
			targets = append(targets, words+word)
		}
		for _, feature := range l.on[word] {
			if hasSemantic {
				inputs, targets = append(inputs, words+feature), append(targets, words*len(shape.Softmax)+feature)
			}
		}
		m.inputs, m.targets = append(m.inputs, inputs), append(m.targets, targets)
	}
	m.Network, err = srn.New(shape)
	return m, err
}

// score is how one task went over a text.
type score struct {
	hits int
	loss float64
}

// learn passes once over a text, whose last word predicts its first. Each word
// is scored before the update that it causes.
func (m *model) learn(text []int, rate float32) []score {
	scores := make([]score, len(m.tasks))
	for i, word := range text {
		targets := m.targets[word]
		targets[0] = text[(i+1)%len(text)]
		m.Step(m.inputs[word]...)
		m.SetTarget(targets...)
		m.winners = m.Winners(m.winners[:0])
		for head := range scores {
			scores[head].loss += m.Loss(head)
			if m.isRight(head, targets) {
				scores[head].hits++
			}
		}
		m.Learn(rate)
	}
	return scores
}

// isRight asks of a softmax head that the target wins, and of the features that
// exactly those that should be on are above one half.
func (m *model) isRight(head int, targets []int) bool {
	if head < len(m.winners) {
		return m.winners[head] == targets[head]
	}
	outputs, on := m.Outputs(), targets[head:]
	if slices.ContainsFunc(on, func(unit int) bool { return outputs[unit] <= 0.5 }) {
		return false
	}
	from, to := m.Shape().Head(head)
	above := 0
	for _, output := range outputs[from:to] {
		if output > 0.5 {
			above++
		}
	}
	return above == len(on)
}

// guesses returns the word that the model expects at each position of a text
// but the first. It does not learn.
func (m *model) guesses(text []int) []int {
	guesses := make([]int, len(text)-1)
	for i := range guesses {
		m.Step(m.inputs[text[i]]...)
		m.winners = m.Winners(m.winners[:0])
		guesses[i] = m.winners[0]
	}
	return guesses
}
