// Package language is a miniature language as data: it reads a grammar file,
// lists or samples the sentences that the grammar licenses, and says what each
// means. It knows nothing of networks or stages.
package language

import (
	"encoding/json"
	"slices"

	"github.com/wug/wug/internal/problem"
)

// Category is a part of speech.
type Category string

// The categories. A function word has no meaning of its own.
const (
	Noun     Category = "noun"
	Verb     Category = "verb"
	Function Category = "function"
)

// Exposure is how the learner meets a word (thesis, section 3.2.1).
type Exposure string

// Trained words are met with their meanings, selftrained words only without,
// and untrained words only in tests.
const (
	Trained     Exposure = "trained"
	Selftrained Exposure = "selftrained"
	Untrained   Exposure = "untrained"
)

// Language is a checked grammar, with all that follows from it spelt out.
type Language struct {
	// Words are in the order of the network's input units.
	Words []Word `json:"words"`
	// Slots are in the order of its output units: roles, the verb, features.
	Slots      []Slot      `json:"slots"`
	Frames     []Frame     `json:"frames"`
	HeldOut    []Ban       `json:"held_out"`
	Determiner *Determiner `json:"determiner,omitempty"`

	index map[string]int
}

// Word is one entry of the lexicon.
type Word struct {
	Text     string   `json:"text"`
	Category Category `json:"category"`
	Class    string   `json:"class,omitempty"`
	Exposure Exposure `json:"exposure"`
	// Control is the untrained word that a selftrained word is compared with.
	Control string `json:"control,omitempty"`
}

// Slot is one part of a meaning, and the values that it can take. The last unit
// of a role is "", for no filler.
type Slot struct {
	Name  string   `json:"name"`
	Units []string `json:"units"`
}

// Frame is one construction of a class of verbs.
type Frame struct {
	Class    string            `json:"class"`
	Parts    []Part            `json:"parts"`
	Features map[string]string `json:"features"`
	Copies   int               `json:"copies"`

	place problem.Place
}

// Part is one position in a frame.
type Part struct {
	Category Category `json:"category"`
	Slot     string   `json:"slot,omitempty"`    // that a noun or verb fills
	Classes  []string `json:"classes,omitempty"` // of the nouns or verbs allowed
	Word     string   `json:"word,omitempty"`    // a function word
}

// Ban keeps a noun from a verb in training: in one role, or in all if Role is "".
type Ban struct {
	Verb string `json:"verb"`
	Noun string `json:"noun"`
	Role string `json:"role,omitempty"`

	place problem.Place
}

// Determiner is the word that may come before any noun.
type Determiner struct {
	Word        string  `json:"word"`
	Probability float64 `json:"probability"`
}

// VerbSlot names the slot of the verb, and stands for the verb in a frame.
const VerbSlot = "verb"

// Marshal returns the language as JSON.
func (l *Language) Marshal() ([]byte, error) {
	data, err := json.MarshalIndent(l, "", " ")
	return append(data, '\n'), err
}

// Unmarshal reads what Marshal wrote.
func Unmarshal(file string, data []byte) (*Language, error) {
	l := &Language{index: map[string]int{}}
	if err := json.Unmarshal(data, l); err != nil {
		return nil, problem.In(file).Errorf("%v", err)
	}
	if len(l.Words) == 0 || len(l.Slots) == 0 {
		return nil, problem.In(file).Errorf("this is not a language").Hintf("the stage tourigny/grammar writes one")
	}
	for i, w := range l.Words {
		l.index[w.Text] = i
	}
	return l, nil
}

// Index returns the position in Words of a word of the language.
func (l *Language) Index(text string) int { return l.index[text] }

// Classes lists the classes of a category, in the grammar's order.
func (l *Language) Classes(category Category) []string {
	var classes []string
	for _, w := range l.Words {
		if w.Category == category {
			classes = append(classes, w.Class)
		}
	}
	return slices.Compact(classes)
}

// texts lists the words of a category and an exposure.
func (l *Language) texts(category Category, exposure Exposure) []string {
	var texts []string
	for _, w := range l.Words {
		if w.Category == category && w.Exposure == exposure {
			texts = append(texts, w.Text)
		}
	}
	return texts
}

func (l *Language) slot(name string) int {
	return slices.IndexFunc(l.Slots, func(s Slot) bool { return s.Name == name })
}

// Span is the units From up to, but without, To, counted within a slot.
type Span struct{ From, To int }

// Answers maps, for each slot, every value that a meaning can give it to the
// units that count as right. A new word has no unit, so any trained word of its
// class will do (section 3.5).
func (l *Language) Answers() []map[string]Span {
	answers := make([]map[string]Span, len(l.Slots))
	for i, slot := range l.Slots {
		answers[i] = map[string]Span{}
		classes := map[string]Span{}
		for u, value := range slot.Units {
			answers[i][value] = Span{u, u + 1}
			if w, ok := l.index[value]; ok {
				span, seen := classes[l.Words[w].Class]
				if !seen {
					span.From = u
				}
				classes[l.Words[w].Class] = Span{span.From, u + 1}
			}
		}
		for _, w := range l.Words {
			_, isUnit := answers[i][w.Text]
			if span, ok := classes[w.Class]; ok && !isUnit {
				answers[i][w.Text] = span
			}
		}
	}
	return answers
}
