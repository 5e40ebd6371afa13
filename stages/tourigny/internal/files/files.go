// Package files reads and writes what passes between the stages of the study.
package files

import (
	"encoding/csv"
	"errors"
	"io/fs"
	"slices"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/stages/srn"
	"github.com/wug/wug/stages/tourigny/internal/score"
	"github.com/wug/wug/stages/tourigny/language"
)

// The files that one stage writes and another reads.
const (
	Language  = "language.json"
	Corpus    = "corpus.csv"
	Sentences = "sentences.csv"
	Network   = "network.npz"
)

// ReadLanguage reads the language that the grammar stage wrote.
func ReadLanguage(in fs.FS) (*language.Language, error) {
	path, data, err := stage.ReadInput(in, Language)
	if err != nil {
		return nil, err
	}
	return language.Unmarshal(path, data)
}

// ReadSentences reads the language, and a file of its sentences.
func ReadSentences(in fs.FS, base string, sets []language.Set) (*language.Language, []language.Sentence, error) {
	lang, err := ReadLanguage(in)
	if err != nil {
		return nil, nil, err
	}
	path, data, err := stage.ReadInput(in, base)
	if err != nil {
		return nil, nil, err
	}
	sentences, err := lang.ReadSentences(path, data, sets)
	return lang, sentences, err
}

// ReadNetwork reads a network that was trained on the language.
func ReadNetwork(in fs.FS, lang *language.Language) (*srn.Network, error) {
	path, data, err := stage.ReadInput(in, Network)
	if err != nil {
		return nil, err
	}
	net, err := srn.ReadNPZ(data)
	if err != nil {
		return nil, problem.In(path).Errorf("%v", err)
	}
	got := net.Shape()
	if want := score.Shape(lang, got.Hidden); got.Inputs != want.Inputs || !slices.Equal(got.Softmax, want.Softmax) {
		return nil, problem.In(path).Errorf("the network has %d inputs and slots of %v units, but the language needs %d and %v",
			got.Inputs, got.Softmax, want.Inputs, want.Softmax).Hintf("train and evaluate with the same grammar")
	}
	return net, nil
}

// WriteCSV writes one output.
func WriteCSV(out stage.IO, name string, rows [][]string) error {
	w, err := out.Create(name)
	if err != nil {
		return err
	}
	return errors.Join(csv.NewWriter(w).WriteAll(rows), w.Close())
}
