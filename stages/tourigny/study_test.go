package tourigny_test

import (
	"bytes"
	"encoding/csv"
	"os"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/pipeline/stage/stagetest"
	"github.com/wug/wug/stages/tourigny"
	"github.com/wug/wug/stages/tourigny/evaluate"
)

const (
	thesisGrammar = "../../experiments/tourigny2010/grammar.yaml"
	otherGrammar  = "testdata/giving.yaml"
)

// study holds a grammar's results so far, as the inputs of the next stage.
type study struct {
	testing.TB
	files fstest.MapFS
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func stageNamed(name string) *stage.Stage {
	for _, s := range append(tourigny.Stages(), evaluate.Stages()...) {
		if s.Name == "tourigny/"+name {
			return s
		}
	}
	return nil
}

func grammarInput(text string) fstest.MapFS {
	return fstest.MapFS{"grammar.yaml": {Data: []byte(text)}}
}

// begin runs the grammar stage.
func begin(t testing.TB, grammar string) study {
	t.Helper()
	return study{t, grammarInput(grammar)}.run("grammar", "")
}

// run returns a copy of the study with the outputs of one more stage.
func (s study) run(name, params string) study {
	s.Helper()
	r := s.try(name, params)
	if r.Err != nil {
		s.Fatalf("%s with %q: %v", name, params, r.Err)
	}
	next := study{s.TB, fstest.MapFS{}}
	for path, file := range s.files {
		next.files[path] = file
	}
	for file, data := range r.Files {
		next.files[name+"/"+file] = &fstest.MapFile{Data: data}
	}
	return next
}

func (s study) try(name, params string) *stagetest.Result {
	return stagetest.Run(s.Context(), stageNamed(name), params, s.files)
}

func (s study) text(path string) string { return string(s.files[path].Data) }

type row map[string]string

func (s study) rows(path string) []row {
	s.Helper()
	records, err := csv.NewReader(bytes.NewReader(s.files[path].Data)).ReadAll()
	if err != nil {
		s.Fatal(err)
	}
	var rows []row
	for _, record := range records[1:] {
		r := row{}
		for i, column := range records[0] {
			r[column] = record[i]
		}
		rows = append(rows, r)
	}
	return rows
}

// count tallies a file's rows by the values of some columns.
func (s study) count(path string, columns ...string) map[string]int {
	counts := map[string]int{}
	for _, r := range s.rows(path) {
		var values []string
		for _, column := range columns {
			values = append(values, r[column])
		}
		counts[strings.TrimSpace(strings.Join(values, " "))]++
	}
	return counts
}

func (s study) number(text string) float64 {
	s.Helper()
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		s.Fatal(err)
	}
	return x
}

// finalAccuracy returns the last point of a set's curve.
func (s study) finalAccuracy(set string) (accuracy float64) {
	for _, r := range s.rows("train/curve.csv") {
		if r["set"] == set {
			accuracy = s.number(r["accuracy"])
		}
	}
	return accuracy
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}
