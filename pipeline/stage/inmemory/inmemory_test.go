package inmemory_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wug/wug/pipeline/stage"
	"github.com/wug/wug/pipeline/stage/inmemory"
)

type params struct {
	Times int `json:"times" default:"2" help:"how often the input is written"`
}

var repeat = stage.New(stage.Definition[params]{Name: "repeat", Run: func(_ context.Context, task *stage.Task[params]) error {
	data, readErr := fs.ReadFile(task.In, "in")
	task.Notef("%d times", task.Params.Times)
	_, createErr := task.Create("never closed")
	return errors.Join(readErr, createErr, task.WriteFile("out", []byte(strings.Repeat(string(data), task.Params.Times))))
}})

func TestRunKeepsNotesAndClosedFiles(t *testing.T) {
	for _, c := range []struct {
		params, input, want string
		err                 error
	}{
		{"{}", "in", "map[out:aa] [2 times]", nil},
		{"times: 3", "in", "map[out:aaa] [3 times]", nil},
		{"{}", "other", "map[out:] [2 times]", fs.ErrNotExist},
	} {
		p, err := inmemory.Params(repeat, "params", []byte(c.params))
		if err != nil {
			t.Fatal(err)
		}
		r := inmemory.Run(t.Context(), repeat, p, fstest.MapFS{c.input: {Data: []byte("a")}})
		if got := fmt.Sprintf("%s %s", r.Files, r.Notes); got != c.want || !errors.Is(r.Err, c.err) {
			t.Errorf("%+v: got %s, %v", c, got, r.Err)
		}
	}
}

func TestBadParamsAreNamed(t *testing.T) {
	for _, text := range []string{"times: many", "tmies: 1", "times: ["} {
		if _, err := inmemory.Params(repeat, "mine.yaml", []byte(text)); !strings.HasPrefix(fmt.Sprint(err), "mine.yaml:") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
