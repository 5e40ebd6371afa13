package howell

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/internal/random"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/pipeline/stage/stagetest"
)

const small = `
classes: {noun: [cat, dog], verb: [see, run], stop: [run]}
templates: [noun verb noun, noun stop]
`

func files(pairs ...string) fstest.MapFS {
	in := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		in[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return in
}

// run returns a stage's outputs, ready to be another's inputs.
func run(t *testing.T, s *stage.Stage, params string, in fstest.MapFS) fstest.MapFS {
	t.Helper()
	result := stagetest.Run(t.Context(), s, params, in)
	if result.Err != nil {
		t.Fatal(result.Err)
	}
	out := fstest.MapFS{}
	for name, data := range result.Files {
		out[name] = &fstest.MapFile{Data: data}
	}
	return out
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func elman() *grammar {
	return must(readGrammar(os.DirFS("../../experiments/howell2001"), "grammar.yaml"))
}

func TestElmansLanguage(t *testing.T) {
	g := elman()
	if len(g.words) != 29 || len(g.templates) != 16 {
		t.Errorf("%d words and %d templates, want 29 and 16", len(g.words), len(g.templates))
	}
	if text := g.draw(random.Stream(1, "test"), 390); len(text) != 390 {
		t.Errorf("drew %d words", len(text))
	}
}

// likelihood is the probability that a text begins so, by trying every way to cut it into sentences.
func likelihood(g *grammar, text []int) (sum float64) {
	if len(text) == 0 {
		return 1
	}
	for _, template := range g.templates {
		p, n := 1/float64(len(g.templates)), min(len(template), len(text))
		for i, word := range text[:n] {
			if p /= float64(len(template[i])); !slices.Contains(template[i], word) {
				p = 0
			}
		}
		if p > 0 {
			sum += p * likelihood(g, text[n:])
		}
	}
	return sum
}

func TestIdealGuessIsTheLikeliestWord(t *testing.T) {
	g := elman()
	for seed := range 20 {
		text := g.draw(random.Stream(seed, "test"), 12)
		for n, guess := range g.idealGuesses(text) {
			after := func(word int) float64 { return likelihood(g, append(slices.Clone(text[:n]), word)) }
			for word := range g.words {
				if after(word) > after(guess)*(1+1e-9) {
					t.Fatalf("seed %d, position %d: %s is likelier than the guess %s", seed, n, g.words[word], g.words[guess])
				}
			}
		}
	}
}

func TestModelsHaveThePapersLayers(t *testing.T) {
	l := randomLexicon(random.Stream(1, "test"), elman().words, 68, 15)
	for name, want := range map[string]string{
		"full": "{97 75 [29 29] 68}", "control1": "{29 75 [29] 0}", "control2": "{29 75 [29 29] 0}", "control3": "{97 75 [29] 68}",
	} {
		if got := fmt.Sprint(must(newModel(name, l, 75)).Shape()); got != want {
			t.Errorf("%s has the shape %s, want %s", name, got, want)
		}
	}
}

func TestLearnsEachTaskAndMoreEpochsExtendTheCurve(t *testing.T) {
	const params = "{hidden: 20, learning_rate: 0.05, epochs: %d}"
	corpus := run(t, corpusStage(), "{words: 60, fresh_words: 2000, feature_count: 6, features_on: 2}", files("grammar.yaml", small))
	short, long := run(t, trainStage(), fmt.Sprintf(params, 3), corpus), run(t, trainStage(), fmt.Sprintf(params, 100), corpus)
	if !strings.HasPrefix(string(long["curve.csv"].Data), string(short["curve.csv"].Data)) {
		t.Error("the longer curve does not begin with the shorter")
	}
	accuracy := func(measure string) float64 {
		ref := table.CellRef{Source: table.Source{Data: "scores.csv", Where: map[string]table.Condition{"measure": table.Is(measure)}}, Column: "accuracy"}
		return must(table.NewLoader(long).Cell(ref)).Number
	}
	if accuracy("peak_lexical") != 100 || accuracy("peak_semantic") != 100 || accuracy("peak_prediction") < 50 {
		t.Errorf("the network has not learnt:\n%s", long["scores.csv"].Data)
	}
	if accuracy("fresh") < 30 || accuracy("fresh") > accuracy("ideal")+3 {
		t.Errorf("on fresh text it should be above chance and below the ideal:\n%s", long["scores.csv"].Data)
	}
}

func TestOwnFeatures(t *testing.T) {
	saved := "\ufeffWord;Alive;Motion\r\nrun;0;1\r\nCat;1;0\r\n\r\ndog;1;1\r\nsee;0;0\r\nunused;1;1\r\n"
	out := run(t, corpusStage(), "features: own.csv", files("grammar.yaml", small, "own.csv", saved))
	if diff := cmp.Diff("word,Alive,Motion\ncat,1,0\ndog,1,1\nrun,0,1\nsee,0,0\n", string(out[lexiconFile].Data)); diff != "" {
		t.Error(diff)
	}
}

func TestBadInputs(t *testing.T) {
	for _, c := range []struct{ grammar, features, want string }{
		{"classes: {noun: [cat]}\ntemplates:\n  - noun nuon", "", "grammar.yaml:3: there is no class \"nuon\"\nhint: did you mean \"noun\"?"},
		{"classes: {noun: cat dog}\ntemplates: [noun]", "", "grammar.yaml:1: \"cat dog\" is not one word"},
		{"classes: {noun: [cat, cat]}\ntemplates: [noun]", "", "cat is in the class noun twice"},
		{"classes: {noun: []}\ntemplates: [noun]", "", "has no words"},
		{small, "word,a\ncat,1\ndog,0\nrun,1\n", "own.csv: there is no row for the word see"},
		{small, "word,a\ncat,1\ndog,0.5\n", "own.csv:3: the feature a of dog is neither 0 nor 1"},
		{small, "word,a\ncat,1\ncat,0\n", "own.csv:3: there is a second row for the word cat"},
	} {
		p := corpusParams{Grammar: "grammar.yaml", FeatureCount: 1}
		if c.features != "" {
			p.Features = "own.csv"
		}
		if err := corpusStage().Check(p, files("grammar.yaml", c.grammar, "own.csv", c.features)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %s", err, c.want)
		}
	}
}
