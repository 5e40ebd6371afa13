package plan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/layout"
)

// TestJoinsEqualBruteForce expands random experiments. Each stage must have a task for
// every combination of its axes, in order, which reads just the writers that agree with it.
func TestJoinsEqualBruteForce(t *testing.T) {
	folder := layout.Folder{Dir: t.TempDir(), Store: artifacts.At(t.TempDir())}
	random := rand.New(rand.NewPCG(1, 2))
	some := func(names []string) string {
		return "[" + strings.Join(slices.DeleteFunc(slices.Clone(names), func(string) bool { return random.IntN(3) > 0 }), ", ") + "]"
	}
	valid := 0
	for range 1000 {
		text, axes, stages := "axes: {a: [10, 2], b: 1..3, c: [y, x]}\nstages:\n", []string{"a", "b", "c"}, []string(nil)
		for i := range 4 {
			gather := "[]"
			if i > 1 {
				gather = some(axes)
			}
			text += fmt.Sprintf("  s%d: {run: x, outputs: [], inputs: %s, each: %s, gather: %s}\n", i, some(slices.Concat(stages, stages)), some(axes), gather)
			stages = append(stages, fmt.Sprint("s", i))
		}
		tasks, err := expand(folder, text)
		if err != nil {
			continue // it gathers an axis that it does not have
		}
		valid++
		for s, ofStage := range tasks {
			if got, want := ids(ofStage), combinations(s.Name, s.Axes); !slices.Equal(got, want) {
				t.Fatalf("%sgot %v, want %v", text, got, want)
			}
			for _, task := range ofStage {
				for i, input := range s.Upstream {
					agreeing := slices.DeleteFunc(slices.Clone(tasks[input.Stage]), func(writer *Task) bool { return !agree(writer, task) })
					if got, want := ids(task.Reads[i].Writers), ids(agreeing); !slices.Equal(got, want) {
						t.Fatalf("%s%s reads %v, want %v", text, task.ID, got, want)
					}
				}
			}
		}
	}
	if valid < 100 {
		t.Errorf("only %d experiments were valid", valid)
	}
}

func ids(tasks []*Task) (ids []string) {
	for _, t := range tasks {
		ids = append(ids, t.ID)
	}
	return ids
}

func combinations(id string, axes []*Axis) (ids []string) {
	if len(axes) == 0 {
		return []string{id}
	}
	for _, v := range axes[0].Values {
		ids = append(ids, combinations(id+"/"+v.Folder, axes[1:])...)
	}
	return ids
}

func agree(a, b *Task) bool {
	for i, axis := range a.Stage.Axes {
		if j := slices.Index(b.Stage.Axes, axis); j >= 0 && a.Values[i] != b.Values[j] {
			return false
		}
	}
	return true
}
