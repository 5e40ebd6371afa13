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
// "fine" depends on all of that, and "coarse" seldom changes. The bits of "fine" decide
// whether there is a "maybe", and the values that it gives an axis: none, one or two.
const witness = `view=$(echo "version %s ${WUG_FILE_who-} ${WUG_FILE_dir-} ${WUG_FILE_part-} ${seed-} ${who-} ${p-} ${cell-} ${file-} ${weight-}"; cat "$WUG_PARAMS"
find . -type f | sort | while read -r f; do [ -x "$f" ] && echo x; read -r text < "$f"; echo "$f $text"; done
%s)
echo "${view//$'\n'/|}" >> "$HOME/views"
cksum <<< "$view" > fine
echo $((${#view} %% 2)) > coarse
read -r bits _ < fine
mkdir parts; echo name,weight > picks.csv
if ((bits & 3)); then echo $((bits >> 2 & 1)) > maybe; fi
for i in 3 4; do if ((bits >> i & 1)); then echo "v$i,$((bits >> 7 & 1))" >> picks.csv; echo $((bits >> 8 & 1)) > parts/v$i; fi; done`

// reaches are the ways in which a command can depend on what lies outside the experiment.
var reaches = []string{`helper`, `cat ~/outside/data`, `ls ~/outside/listed`, `[ -e ~/outside/flag ] && echo flag || :`}

// outsideFiles are those of the home folder that can be edited, and all but the first two removed.
// The folder early comes before late on PATH.
var outsideFiles = []string{"late/helper", "outside/data", "early/helper", "outside/listed/b", "outside/flag", "outside/unread"}

// randomStudy is an experiment that can be edited at random, and stays valid.
type randomStudy struct {
	*rand.Rand
	seeds []int
	// sheet has the rest of each row of sheet.csv, by its name.
	sheet map[string]string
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
	// only keeps the first seed alone, and except leaves out one value of each of these axes.
	only   bool
	except []string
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
	// selects says that it names the first seed, if the stage is sure to have that.
	selects bool
}

func newRandomStudy(seed uint64) *randomStudy {
	s := &randomStudy{
		Rand:    rand.New(rand.NewPCG(seed, 0)),
		seeds:   []int{1, 2},
		outside: map[string]int{"late/helper": 0, "outside/data": 0, "outside/listed/a": 0},
		sheet:   map[string]string{"a": "1,reads/a.txt", "b": "x,reads"},
		files: map[string]randomFile{
			"data/a.txt": {"0", 0o644}, "data/b.txt": {"1", 0o644}, "lib/a.txt": {"0", 0o644}, "reads/a.txt": {"0", 0o644}, "dirs/a/a.txt": {"0", 0o644},
		},
	}
	for range 4 {
		s.addStage()
	}
	s.stages[1].each, s.stages[2].each = []string{"pick"}, []string{"part"}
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
		stage.reads = append(stage.reads, randomRead{from, oneOf(s, "", "/fine", "/coarse", "/maybe", "/maybe"), oneOf(s, "", fmt.Sprint("in", i)), s.IntN(3) == 0})
	}
}

func (s *randomStudy) chooseAxes(stage *randomStage) {
	stage.each, stage.gather = slices.Compact(someOf(s, oneOf(s, "seed", "who"), oneOf(s, randomAxes...))), someOf(s, randomAxes...)
	stage.only, stage.except = s.IntN(4) == 0, someOf(s, someOf(s, randomAxes...)...)
}

// edit makes one change, and names it.
func (s *randomStudy) edit() string {
	stage := oneOf(s, s.stages...)
	file := oneOf(s, slices.Sorted(maps.Keys(s.files))...)
	spare := oneOf(s, "data/b.txt", "data/c.txt", "lib/b.txt", "lib/deep/c.txt", "reads/b.txt", "dirs/a/b.txt", "dirs/b/c.txt") // each folder keeps its a.txt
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
			if len(s.stages) > 3+s.IntN(3) {
				s.stages = s.stages[:len(s.stages)-1]
			} else {
				s.addStage()
			}
		},
	}
	switch s.IntN(4) {
	case 0:
		edits = map[string]func(){
			"set a row": func() {
				s.sheet[oneOf(s, "a", "b", "c")] = oneOf(s, "1,", "x,", ",") + oneOf(s, "reads/a.txt", "reads/*.txt", "")
			},
			"remove a row":     func() { delete(s.sheet, oneOf(s, "b", "c")) },
			"change the picks": func() { s.stages[0].version++ },
			"change the parts": func() { s.stages[1].version++ },
		}
	case 1:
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
	for _, folder := range []string{"data", "lib", "reads", "dirs"} {
		must(t, os.RemoveAll(filepath.Join(dir, folder)))
	}
	for name, file := range s.files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(file.text+"\n"), file.mode))
	}
	sheet := "name,cell,file\n"
	for _, name := range slices.Sorted(maps.Keys(s.sheet)) {
		sheet += name + "," + s.sheet[name] + "\n"
	}
	must(t, os.WriteFile(filepath.Join(dir, "sheet.csv"), []byte(sheet), 0o666))
	must(t, os.WriteFile(filepath.Join(dir, "experiment.yaml"), s.experiment(t), 0o666))
}
