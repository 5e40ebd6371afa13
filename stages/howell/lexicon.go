package howell

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/wug/wug/internal/csvfile"
	"github.com/wug/wug/internal/problem"
)

// lexicon gives each word its semantic features.
type lexicon struct {
	words    []string
	features []string
	// on has, for each word, the indices of its features in ascending order.
	on [][]int
}

func randomLexicon(random *rand.Rand, words []string, features, on int) *lexicon {
	l := &lexicon{words: words}
	for i := range features {
		l.features = append(l.features, fmt.Sprint("feature", i+1))
	}
	for range words {
		l.on = append(l.on, slices.Sorted(slices.Values(random.Perm(features)[:on])))
	}
	return l
}

// readLexicon reads a table with a column of words, and a column of 0 and 1 for each feature.
func readLexicon(t *csvfile.File) (*lexicon, error) {
	words, err := t.Texts("word")
	if err != nil {
		return nil, err
	}
	l := &lexicon{words: words, on: make([][]int, len(words))}
	for _, name := range t.Names() {
		if strings.EqualFold(name, "word") {
			continue
		}
		values, err := t.Numbers(name)
		if err != nil {
			return nil, err
		}
		for row, value := range values {
			if value == 1 {
				l.on[row] = append(l.on[row], len(l.features))
			} else if value != 0 {
				return nil, t.Place(row).Errorf("the feature %s of %s is neither 0 nor 1", name, words[row]).Hintf("fill every cell with one of the two")
			}
		}
		l.features = append(l.features, name)
	}
	if len(l.features) == 0 || len(words) == 0 {
		return nil, problem.Errorf("the table of features is empty").Hintf("give a row for each word, and a column of 0 and 1 for each feature")
	}
	return l, nil
}

// only returns the features of the given words, in their order. t is where l came from.
func (l *lexicon) only(words []string, t *csvfile.File) (*lexicon, error) {
	chosen := &lexicon{words: words, features: l.features}
	for _, word := range words {
		row := slices.Index(l.words, word)
		if row < 0 { // a spreadsheet may have capitalised it
			row = slices.IndexFunc(l.words, func(w string) bool { return strings.EqualFold(w, word) })
		}
		if row < 0 {
			return nil, problem.In(t.Place(0).File).Errorf("there is no row for the word %s", word).Hintf("add one, or remove the word from the grammar")
		}
		if again := slices.Index(l.words[row+1:], l.words[row]); again >= 0 {
			return nil, t.Place(row+1+again).Errorf("there is a second row for the word %s", word).Hintf("remove one")
		}
		chosen.on = append(chosen.on, l.on[row])
	}
	return chosen, nil
}

func (l *lexicon) rows() [][]string {
	out := [][]string{append([]string{"word"}, l.features...)}
	for i, word := range l.words {
		row := append([]string{word}, slices.Repeat([]string{"0"}, len(l.features))...)
		for _, feature := range l.on[i] {
			row[1+feature] = "1"
		}
		out = append(out, row)
	}
	return out
}

// indices returns a column of words as their places in the lexicon.
func (l *lexicon) indices(t *csvfile.File, column string) ([]int, error) {
	words, err := t.Texts(column)
	if err != nil {
		return nil, err
	}
	place := make(map[string]int, len(l.words))
	for i, word := range l.words {
		place[word] = i
	}
	text := make([]int, len(words))
	for row, word := range words {
		var known bool
		if text[row], known = place[word]; !known {
			return nil, t.Place(row).Errorf("%q is not in %s", word, lexiconFile).Suggest(word, l.words)
		}
	}
	return text, nil
}
