package ledger

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/readset"
	"github.com/wug/wug/pipeline/stage"
)

// ParseLock reads a lock. file names it in errors.
func ParseLock(file string, data []byte) (Ledger, error) {
	return parse(file, lockHeading, lockVersion, strings.TrimPrefix(string(data), "\ufeff"))
}

// ParseManifest reads a manifest. One that is damaged is empty, since all that
// it says can be found out again.
func ParseManifest(data []byte) Ledger {
	body := data[:max(0, len(data)-len(trailer(nil)))]
	if bytes.Equal(data[len(body):], trailer(body)) {
		if l, err := parse("", manifestHeading, manifestVersion, string(body)); err == nil {
			return l
		}
	}
	return Ledger{}
}

func parse(file, heading string, latest int, text string) (Ledger, error) {
	const mend = "wug writes this file: restore it from git, or delete it and run again"
	first, rest, _ := strings.Cut(text, "\n")
	place := problem.Place{File: file, Line: 1}
	version, ok := strings.CutPrefix(strings.TrimSpace(first), heading)
	switch number, _ := strconv.Atoi(version); { // 0 if it is none
	case !ok:
		return nil, place.Errorf("expected %q", fmt.Sprint(heading, latest)).Hintf(mend)
	case number < 1 || number > latest:
		return nil, place.Errorf("this is format %s, and this wug reads format %d", version, latest).
			Hintf("install a newer wug")
	}
	p := parser{sets: map[string]*readset.Set{}, ledger: make(Ledger, strings.Count(rest, "\ntask "))}
	for line := range strings.Lines(rest) {
		place.Line++
		if err := p.line(strings.TrimSpace(line)); err != nil {
			return nil, place.Errorf("%s", problem.Cause(err)).Hintf(mend)
		}
	}
	return p.ledger, nil
}

type parser struct {
	ledger Ledger
	sets   map[string]*readset.Set // by their short digests
	recipe *Recipe
	shared []*Set
	entry  *Entry            // nil in a stage's own lines
	files  *[]artifacts.File // where file lines go
}

func (p *parser) line(line string) error {
	word, rest, _ := strings.Cut(line, " ")
	switch {
	case line == "":
		return nil
	case len(word) == 2*len(artifacts.Digest{}) && p.files != nil:
		return p.file(word, rest)
	case strings.HasPrefix(word, "<<<<<<<"):
		return errors.New("a merge conflict is not resolved")
	case word == "set" && p.recipe == nil:
		name, text, _ := strings.Cut(rest, " ")
		s, err := readset.Parse([]byte(text))
		p.sets[name] = s
		return err
	case word != "stage" && p.recipe == nil:
		return errors.New("expected a stage")
	}
	p.files = nil
	if p.entry != nil && (word == "env" || word == "tool") {
		return p.taskLine(word, rest)
	}
	switch word {
	case "param":
		return p.param(rest)
	case "env":
		return p.digestOf(&p.recipe.Env, rest)
	case "tool":
		return p.digestOf(&p.recipe.Tools, rest)
	}
	value, err := unquote(rest)
	if err != nil {
		return err
	}
	switch word {
	case "stage":
		*p = parser{ledger: p.ledger, sets: p.sets, recipe: &Recipe{Stage: value}}
		return stage.CheckName(value)
	case "task":
		return p.task(value)
	case "input":
		sets := &p.shared
		if p.entry != nil {
			sets = &p.entry.Inputs
		}
		set := &Set{From: value}
		*sets, p.files = append(*sets, set), &set.Files
		if value == p.recipe.Stage {
			return fmt.Errorf("stage %s reads itself", value)
		}
		return nil
	}
	if p.entry != nil {
		return p.taskLine(word, value)
	}
	return p.stageLine(word, value)
}

func (p *parser) stageLine(word, value string) error {
	switch word {
	case "uses":
		p.recipe.Uses = value
	case "run":
		p.recipe.Run = value
	case "shell":
		p.recipe.Shell = value
	case "code":
		p.recipe.Code = value
	case "writes":
		p.recipe.Writes = append(p.recipe.Writes, value)
	default:
		return fmt.Errorf("a stage has no %.20q line", word)
	}
	return nil
}

func (p *parser) taskLine(word, value string) error {
	switch word {
	case "output":
		p.files = &p.entry.Outputs
		return nil
	case "key":
		return p.entry.Key.UnmarshalText([]byte(value))
	case "reads":
		if p.entry.Reads = append(p.entry.Reads, p.sets[value]); p.sets[value] == nil {
			return fmt.Errorf("there is no set %.20q", value)
		}
		return nil
	case "kept":
		p.entry.Kept = true
		return nil
	case "took":
		nanoseconds, err := strconv.ParseInt(value, 10, 64)
		p.entry.Took = time.Duration(nanoseconds)
		return err
	}
	return fmt.Errorf("a task has no %.20q line", word)
}

func (p *parser) task(id string) error {
	if name, _, _ := strings.Cut(id, "/"); name != p.recipe.Stage {
		return fmt.Errorf("task %q is under stage %s", id, p.recipe.Stage)
	}
	if p.ledger[id] != nil {
		return fmt.Errorf("task %q is listed twice", id)
	}
	p.entry = &Entry{ID: id, Recipe: p.recipe, Inputs: slices.Clip(p.shared)}
	p.ledger[id] = p.entry
	return filename.Check(id)
}

func (p *parser) param(rest string) error {
	name, value, ok := strings.Cut(rest, " ")
	if !ok {
		return errors.New("a parameter has no value")
	}
	if !isJSON(value) {
		return fmt.Errorf("the value of parameter %.40q is not JSON", name)
	}
	params := &p.recipe.Params
	if p.entry != nil {
		params = &p.entry.AxisParams
	}
	*params = append(*params, Pair{name, value})
	return nil
}

// isJSON reports whether a value can stand in a report as it is. The decoder
// limits depth, so a long value must leave room for the levels around it.
func isJSON(value string) bool {
	const room, long = 32, 10_000
	return utf8.ValidString(value) && json.Valid([]byte(value)) &&
		(len(value) < long || json.Valid([]byte(strings.Repeat("[", room)+value+strings.Repeat("]", room))))
}

func (p *parser) digestOf(list *[]Pair, rest string) error {
	digest, name, _ := strings.Cut(rest, " ")
	name, err := unquote(name)
	if err != nil {
		return err
	}
	*list = append(*list, Pair{name, digest})
	return new(artifacts.Digest).UnmarshalText([]byte(digest))
}

func (p *parser) file(digest, rest string) (err error) {
	size, rest, _ := strings.Cut(rest, " ")
	mode, path, _ := strings.Cut(rest, " ")
	f := artifacts.File{Content: artifacts.Content{Executable: mode == "x"}}
	if f.Size, err = strconv.ParseInt(size, 10, 64); err != nil || f.Size < 0 || mode != "x" && mode != "-" {
		return errors.New("expected a digest, a size, x or -, and a path")
	}
	if err := f.Digest.UnmarshalText([]byte(digest)); err != nil {
		return err
	}
	if f.Path, err = unquote(path); err != nil {
		return err
	}
	if n := len(*p.files); n > 0 && (*p.files)[n-1].Path >= f.Path {
		return fmt.Errorf("%q is out of order", f.Path)
	}
	*p.files = append(*p.files, f)
	return filename.Check(f.Path)
}

func unquote(text string) (string, error) {
	if !strings.HasPrefix(text, `"`) {
		return text, nil
	}
	plain, err := strconv.Unquote(text)
	if err != nil {
		return "", errors.New("a quoted text is malformed")
	}
	return plain, nil
}
