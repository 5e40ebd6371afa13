package main_test

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// witness is every random stage's command. It writes down all that it can see,
// so the test's idea of a task's inputs owes nothing to wug's keys. Its output
// "fine" depends on all of that, and "coarse" seldom changes.
const witness = `view=$(echo "version %s ${WUG_FILE_who-} ${seed-} ${who-} ${p-}"; cat "$WUG_PARAMS"
find . -type f | sort | while read -r f; do [ -x "$f" ] && echo x; read -r text < "$f"; echo "$f $text"; done
%s)
echo "${view//$'\n'/|}" >> "$HOME/views"
cksum <<< "$view" > fine
echo $((${#view} %% 2)) > coarse`

// reaches are the ways in which a command can depend on what lies outside the experiment.
var reaches = []string{`helper`, `cat ~/outside/data`, `ls ~/outside/listed`, `[ -e ~/outside/flag ] && echo flag || :`}

// outsideFiles are those of the home folder that can be edited, and all but the first two removed.
// The folder early comes before late on PATH.
var outsideFiles = []string{"late/helper", "outside/data", "early/helper", "outside/listed/b", "outside/flag", "outside/unread"}

// randomStudy is an experiment that can be edited at random, and stays valid.
type randomStudy struct {
	*rand.Rand
	seeds []int
	files map[string]randomFile
	// outside has the version of each of outsideFiles that is there.
	outside map[string]int
	stages  []*randomStage
	names   int
}

type randomFile struct {
	text string
	mode os.FileMode
}

type randomStage struct {
	name         string
	version      int
	params       map[string]json.RawMessage
	sources      []string
	reaches      []string
	reads        []randomRead
	each, gather []string
}

// command counts it as an edit when a task's own file comes to be listed under
// inputs too, since listing the same files in other groups reruns a task once.
func (s *randomStage) command() string {
	version := fmt.Sprint(s.version)
	if slices.Contains(s.each, "who") {
		version += fmt.Sprint(slices.Contains(s.sources, "data/*.txt"), slices.Contains(s.sources, "data/a.txt"))
	}
	return fmt.Sprintf(witness, version+fmt.Sprintf("%x", crc32.ChecksumIEEE(fmt.Append(nil, s.reaches))), strings.Join(s.reaches, "; "))
}

type randomRead struct {
	from        *randomStage
	part, alias string
}

func newRandomStudy(seed uint64) *randomStudy {
	s := &randomStudy{
		Rand:    rand.New(rand.NewPCG(seed, 0)),
		seeds:   []int{1, 2},
		outside: map[string]int{"late/helper": 0, "outside/data": 0, "outside/listed/a": 0},
		files:   map[string]randomFile{"data/a.txt": {"0", 0o644}, "data/b.txt": {"1", 0o644}, "lib/a.txt": {"0", 0o644}},
	}
	for range 3 {
		s.addStage()
	}
	return s
}

func oneOf[T any](s *randomStudy, items ...T) T { return items[s.IntN(len(items))] }

func someOf[T any](s *randomStudy, items ...T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(T) bool { return s.IntN(2) == 0 })
}

func (s *randomStudy) newName() string {
	s.names++
	return fmt.Sprint("s", s.names)
}

func (s *randomStudy) addStage() {
	stage := &randomStage{name: s.newName(), version: s.IntN(2), reaches: someOf(s, reaches...), params: map[string]json.RawMessage{}}
	s.stages = append(s.stages, stage)
	s.chooseInputs(stage)
	s.chooseAxes(stage)
}

func (s *randomStudy) chooseInputs(stage *randomStage) {
	stage.sources, stage.reads = someOf(s, "lib", "data/*.txt", "data/a.txt"), nil
	for i, from := range someOf(s, s.stages[:slices.Index(s.stages, stage)]...) {
		stage.reads = append(stage.reads, randomRead{from, oneOf(s, "", "/fine", "/coarse"), oneOf(s, "", fmt.Sprint("in", i))})
	}
}

func (s *randomStudy) chooseAxes(stage *randomStage) {
	stage.each, stage.gather = someOf(s, "seed", "who"), someOf(s, "seed", "who")
}

// edit makes one change, and names it.
func (s *randomStudy) edit() string {
	stage := oneOf(s, s.stages...)
	file := oneOf(s, slices.Sorted(maps.Keys(s.files))...)
	spare := oneOf(s, "data/b.txt", "data/c.txt", "lib/b.txt", "lib/deep/c.txt") // each folder keeps its a.txt
	edits := map[string]func(){
		"set a parameter": func() {
			stage.params[oneOf(s, "p", "q")] = json.RawMessage(oneOf(s, `1`, `"1"`, `""`, `null`, `[1]`, `[[1]]`, `{"a":1}`, `false`))
		},
		"drop the parameters": func() { clear(stage.params) },
		"edit a command":      func() { stage.version ^= 1 },
		"edit a file":         func() { s.files[file] = randomFile{fmt.Sprint(s.IntN(3)), s.files[file].mode} },
		"flip a mode":         func() { s.files[file] = randomFile{s.files[file].text, s.files[file].mode ^ 0o111} },
		"copy a file":         func() { s.files[spare] = s.files[file] },
		"remove a file":       func() { delete(s.files, spare) },
		"rename a file": func() {
			if content := s.files[file]; filepath.Base(file) != "a.txt" {
				delete(s.files, file)
				s.files[spare] = content
			}
		},
		"rename a stage":   func() { stage.name = s.newName() },
		"change the seeds": func() { s.seeds = append(someOf(s, 1, 2), oneOf(s, 1, 10)) },
		"change the axes":  func() { s.chooseAxes(stage) },
		"change inputs":    func() { s.chooseInputs(stage) },
		"add or remove a stage": func() {
			if len(s.stages) > 2+s.IntN(3) {
				s.stages = s.stages[:len(s.stages)-1]
			} else {
				s.addStage()
			}
		},
	}
	if s.IntN(3) == 0 {
		edits = map[string]func(){
			"write a file outside":  func() { s.outside[oneOf(s, outsideFiles...)] = s.IntN(3) },
			"write another outside": func() { s.outside[oneOf(s, outsideFiles[:2]...)] ^= 1 },
			"remove a file outside": func() { delete(s.outside, oneOf(s, outsideFiles[2:]...)) },
		}
	}
	name := oneOf(s, slices.Sorted(maps.Keys(edits))...)
	edits[name]()
	return name
}

type randomStageJSON struct {
	Run     string                     `json:"run"`
	Params  map[string]json.RawMessage `json:"params"`
	Inputs  []json.RawMessage          `json:"inputs,omitempty"`
	Each    []string                   `json:"each,omitempty"`
	Gather  []string                   `json:"gather,omitempty"`
	Outputs []string                   `json:"outputs"`
}

// experiment returns the experiment file, with each stage's inputs in a new order.
func (s *randomStudy) experiment(t *testing.T) []byte {
	stages, axes := map[string]randomStageJSON{}, map[*randomStage][]string{}
	for _, stage := range s.stages {
		out := randomStageJSON{Run: stage.command(), Params: stage.params, Each: stage.each, Outputs: []string{"fine", "coarse"}}
		for _, source := range stage.sources {
			out.Inputs = append(out.Inputs, fmt.Appendf(nil, "%q", source))
		}
		var inherited []string
		for _, read := range stage.reads {
			input := fmt.Appendf(nil, "%q", read.from.name+read.part)
			if read.alias != "" {
				input = fmt.Appendf(nil, "{%q: %s}", read.alias, input)
			}
			out.Inputs, inherited = append(out.Inputs, input), append(inherited, axes[read.from]...)
		}
		s.Shuffle(len(out.Inputs), func(i, j int) { out.Inputs[i], out.Inputs[j] = out.Inputs[j], out.Inputs[i] })
		out.Gather = slices.DeleteFunc(slices.Clone(stage.gather), func(axis string) bool {
			return !slices.Contains(inherited, axis) || slices.Contains(stage.each, axis)
		})
		axes[stage] = slices.DeleteFunc(append(inherited, stage.each...), func(axis string) bool { return slices.Contains(out.Gather, axis) })
		stages[stage.name] = out
	}
	seeds, err := json.Marshal(s.seeds)
	must(t, err)
	text, err := json.Marshal(stages)
	must(t, err)
	return fmt.Appendf(nil, "axes: {seed: %s, who: {files: data/*.txt}}\nstages: %s\n", seeds, text)
}

// write replaces the study's own files in dir, and the others in the folder above it.
func (s *randomStudy) write(t *testing.T, dir string) {
	for _, name := range outsideFiles {
		must(t, os.RemoveAll(filepath.Join(dir, "..", name)))
	}
	for name, version := range s.outside {
		path := filepath.Join(dir, "..", name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, fmt.Appendln(nil, "#!/bin/sh\necho", version), 0o777))
	}
	must(t, os.RemoveAll(filepath.Join(dir, "data")))
	must(t, os.RemoveAll(filepath.Join(dir, "lib")))
	for name, file := range s.files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(file.text+"\n"), file.mode))
	}
	must(t, os.WriteFile(filepath.Join(dir, "experiment.yaml"), s.experiment(t), 0o666))
}
