package ledger

import (
	"fmt"
	"slices"
	"testing"

	"github.com/wug/wug/artifacts"
)

func TestKeyFollowsAllThatATaskSees(t *testing.T) {
	input := func(e *Entry) *artifacts.File { return &e.Inputs[0].Files[0] }
	seen := map[string]func(*Entry){
		"uses":           func(e *Entry) { e.Uses += " " },
		"code":           func(e *Entry) { e.Code += "0" },
		"run":            func(e *Entry) { e.Run += "\n" },
		"shell":          func(e *Entry) { e.Shell += "\n" },
		"run as shell":   func(e *Entry) { e.Run, e.Shell = e.Run+"\nshell "+e.Shell, "" },
		"writes":         func(e *Entry) { e.Writes = append(e.Writes, "z") },
		"tool":           func(e *Entry) { e.Tools = append(e.Tools, Pair{"z", "1"}) },
		"variable":       func(e *Entry) { e.Env = append(e.Env, Pair{"z", "1"}) },
		"other value":    func(e *Entry) { e.Env = append(e.Env, Pair{"z", "2"}) },
		"parameter":      func(e *Entry) { e.Params[0].Value = "1" },
		"parameter type": func(e *Entry) { e.Params[0].Value = `"1"` },
		"parameter name": func(e *Entry) { e.Params[0].Name += "2" },
		"axis value":     func(e *Entry) { e.AxisParams[0].Value += "0" },
		"input bytes":    func(e *Entry) { input(e).Digest[31]++ },
		"input path":     func(e *Entry) { input(e).Path += " " },
		"input mode":     func(e *Entry) { input(e).Executable = !input(e).Executable },
		"fewer inputs":   func(e *Entry) { e.Inputs = e.Inputs[1:] },
	}
	unseen := map[string]func(*Entry){
		"stage name":     func(e *Entry) { e.Stage, e.ID = "other", "other/x=1" },
		"upstream name":  func(e *Entry) { e.Inputs[1].From = "other" },
		"input order":    func(e *Entry) { slices.Reverse(e.Inputs) },
		"repeated input": func(e *Entry) { e.Inputs = append(e.Inputs, e.Inputs[0]) },
		"axis as param":  func(e *Entry) { e.Params, e.AxisParams = e.AxisParams, e.Params },
		"time":           func(e *Entry) { e.Took++ },
		"outputs":        func(e *Entry) { e.Outputs = append(e.Outputs, artifacts.File{Path: "z"}) },
	}
	eachLedger(t, 15, func(_ generator, l Ledger) {
		for id, original := range l {
			if len(original.Inputs) < 2 {
				continue
			}
			keyAfter := func(change func(*Entry)) artifacts.Key {
				e := ParseManifest(Ledger{id: original}.Manifest())[id] // a deep copy
				change(e)
				return e.ComputeKey()
			}
			owners := map[artifacts.Key]string{original.Key: "no change"}
			for name, change := range seen {
				key := keyAfter(change)
				if other, taken := owners[key]; taken {
					t.Errorf("%q and %q give one key", name, other)
				}
				owners[key] = name
			}
			for name, change := range unseen {
				if keyAfter(change) != original.Key {
					t.Errorf("%q moves the key", name)
				}
			}
		}
	})
}

func TestKeyIsAsDocumented(t *testing.T) {
	e := &Entry{
		Recipe: &Recipe{
			Run: "make", Shell: "sh", Code: "c0", Writes: []string{"*.csv"},
			Tools: []Pair{{"cc -v", "d1"}}, Env: []Pair{{"CC", "d2"}}, Params: []Pair{{"z", "1"}},
		},
		AxisParams: []Pair{{"a", `"b"`}},
		Inputs:     []*Set{{Files: []artifacts.File{{Path: "in.txt"}}}},
	}
	set := artifacts.Sum(fmt.Appendf(nil, "%s 0 - in.txt\n", artifacts.Digest{}))
	want := artifacts.Sum(fmt.Appendf(nil, `wug key 1
run make
shell sh
code c0
tool d1 cc -v
env d2 CC
writes *.csv
param a "b"
param z 1
input %s
`, set))
	if got := e.ComputeKey(); got != artifacts.Key(want) {
		t.Errorf("got %s, want %s", got, want)
	}
}
