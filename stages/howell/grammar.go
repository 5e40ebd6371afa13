package howell

import (
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/yamlfile"
	"github.com/wug/wug/pipeline/stage"
)

const mostWords = 10_000

// grammarFile declares the keys of the language's file.
type grammarFile struct {
	Classes   map[string]yamlfile.At[[]yamlfile.At[string]] `json:"classes" required:"true"`
	Templates yamlfile.At[[]yamlfile.At[string]]            `json:"templates" required:"true"`
}

// grammar is a language of fixed templates, as in Elman (1990).
type grammar struct {
	// words are sorted, and a word is known by its index.
	words []string
	// templates have, for each position, the words that can fill it.
	templates [][][]int
}

func readGrammar(in fs.FS, base string) (*grammar, error) {
	path, data, err := stage.ReadInput(in, base)
	if err != nil {
		return nil, err
	}
	root, err := yamlfile.Parse(path, data)
	if err != nil {
		return nil, err
	}
	var file grammarFile
	if err := yamlfile.Decode(root, &file); err != nil {
		return nil, err
	}
	g := &grammar{}
	if g.words, err = file.vocabulary(); err != nil {
		return nil, err
	}
	if len(g.words) > mostWords {
		return nil, problem.In(path).Errorf("%d words are more than the limit of %d", len(g.words), mostWords)
	}
	if len(file.Templates.Value) == 0 {
		return nil, file.Templates.Errorf("there are no templates").Hintf("write each as names of classes, such as: human eat food")
	}
	for _, template := range file.Templates.Value {
		positions, err := g.fill(template, file.Classes)
		if err != nil {
			return nil, err
		}
		g.templates = append(g.templates, positions)
	}
	return g, nil
}

func (f grammarFile) vocabulary() ([]string, error) {
	var words []string
	for _, name := range slices.Sorted(maps.Keys(f.Classes)) {
		class, seen := f.Classes[name], map[string]bool{}
		if len(class.Value) == 0 {
			return nil, class.Errorf("the class %s has no words", name).Hintf("list some, or remove it")
		}
		for _, word := range class.Value {
			if len(strings.Fields(word.Value)) != 1 || strings.ContainsAny(word.Value, ", ;") {
				return nil, word.Errorf("%q is not one word", word.Value).Hintf("write a class as a list: [man, woman]")
			}
			if seen[word.Value] {
				return nil, word.Errorf("%s is in the class %s twice", word.Value, name).Hintf("remove one")
			}
			seen[word.Value], words = true, append(words, word.Value)
		}
	}
	slices.Sort(words)
	return slices.Compact(words), nil
}

// fill returns the words for each position of a template, in the order of the vocabulary.
func (g *grammar) fill(template yamlfile.At[string], classes map[string]yamlfile.At[[]yamlfile.At[string]]) ([][]int, error) {
	var positions [][]int
	for name := range strings.FieldsSeq(template.Value) {
		class, ok := classes[name]
		if !ok {
			return nil, template.Errorf("there is no class %q", name).Suggest(name, slices.Collect(maps.Keys(classes)))
		}
		words := make([]int, len(class.Value))
		for i, word := range class.Value {
			words[i], _ = slices.BinarySearch(g.words, word.Value)
		}
		slices.Sort(words)
		positions = append(positions, words)
	}
	if len(positions) == 0 {
		return nil, template.Errorf("a template is empty").Hintf("remove it")
	}
	return positions, nil
}

// draw returns text of the given length: templates and then words drawn
// uniformly, with nothing between sentences, and the last one cut short.
func (g *grammar) draw(random *rand.Rand, length int) []int {
	var text []int
	for len(text) < length {
		for _, words := range g.templates[random.IntN(len(g.templates))] {
			text = append(text, words[random.IntN(len(words))])
		}
	}
	return text[:length]
}

// idealGuesses returns, for each word of a text, the likeliest given those before
// it. That is the forward algorithm, with a state for each position of each template.
func (g *grammar) idealGuesses(text []int) []int {
	belief := make([][]float64, len(g.templates))
	for i, template := range g.templates {
		belief[i] = make([]float64, len(template))
		belief[i][0] = 1 / float64(len(g.templates))
	}
	guesses, next := make([]int, len(text)), make([]float64, len(g.words))
	for n, word := range text {
		clear(next)
		for i, template := range g.templates {
			for position, words := range template {
				for _, w := range words {
					next[w] += belief[i][position] / float64(len(words))
				}
			}
		}
		guesses[n] = slices.Index(next, slices.Max(next))
		g.observe(belief, word, next[word])
	}
	return guesses
}

// observe moves the belief past a word that had the given probability.
func (g *grammar) observe(belief [][]float64, word int, probability float64) {
	ended := 0.0
	for i, template := range g.templates {
		carried := 0.0
		for position, words := range template {
			explains := 0.0
			if _, fits := slices.BinarySearch(words, word); fits {
				explains = belief[i][position] / float64(len(words)) / probability
			}
			belief[i][position], carried = carried, explains
		}
		ended += carried
	}
	for i := range belief {
		belief[i][0] = ended / float64(len(belief))
	}
}
