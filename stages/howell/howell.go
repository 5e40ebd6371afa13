// Package howell is the study of Howell and Becker (2001): a recurrent network
// that learns a word's label, its features and the next word through one hidden
// layer. It has the paper's corpus and training. The analysis is in package burst,
// so that editing it retrains nothing.
package howell

import (
	"io/fs"

	"github.com/wug/wug/internal/csvfile"
	"github.com/wug/wug/pipeline/stage"
)

// The files that pass between the stages.
const (
	lexiconFile = "lexicon.csv"
	corpusFile  = "corpus.csv"
	freshFile   = "fresh.csv"
)

// Stages returns the stages up to training.
func Stages() []*stage.Stage { return []*stage.Stage{corpusStage(), trainStage()} }

// readTable reads the input with the given base name.
func readTable(in fs.FS, base string) (*csvfile.File, error) {
	path, data, err := stage.ReadInput(in, base)
	if err != nil {
		return nil, err
	}
	return csvfile.Parse(path, data)
}

func percent(hits, of int) string { return csvfile.FormatNumber(100 * float64(hits) / float64(of)) }
