package main_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wug/wug/internal/process"
	"github.com/wug/wug/internal/testenv"
)

var randomStudies = flag.Int("studies", 2, "how many random studies TestIncrementalEqualsClean edits, 10 times each")

// TestIncrementalEqualsClean edits random studies, and the files that their commands reach
// outside them, at random. After each edit, the
// results and the lock are those of a run from nothing, status has foretold the
// run, and no command has run that had seen the same things in an earlier run.
func TestIncrementalEqualsClean(t *testing.T) {
	testenv.Need(t, "bash")
	if err := process.CanWatch(); err != nil {
		t.Skip("commands cannot be watched here:", err)
	}
	for seed := range uint64(*randomStudies) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			study, kept, seen := newRandomStudy(seed), newStudyFolder(t), map[string]bool{}
			for edit := range 11 {
				if edit > 0 {
					t.Log(study.edit())
					kept.perhapsDeleteResults(study)
				}
				study.write(t, kept.dir)
				if study.IntN(4) == 0 {
					kept.report("run", "--stage", oneOf(study, study.stages...).name)
				}
				status := kept.report("status")
				run := kept.report("run")
				checkForetold(t, status, run)
				views := kept.takeViews()
				for _, view := range views {
					if seen[view] {
						t.Fatalf("a task ran needlessly, seeing %s", view)
					}
				}
				for _, view := range views {
					seen[view] = true
				}
				if !kept.report("status").UpToDate {
					t.Fatal("status is not up to date after a run")
				}

				clean := newStudyFolder(t)
				study.write(t, clean.dir)
				clean.report("run")
				if diff := cmp.Diff(clean.products(), kept.products()); diff != "" {
					t.Fatalf("-from nothing +incremental:\n%s", diff)
				}
				for _, view := range clean.takeViews() {
					if !seen[view] {
						t.Fatalf("no task ever ran that saw %s", view)
					}
				}
			}
		})
	}
}

func checkForetold(t *testing.T, status, run studyReport) {
	foretold := map[string]bool{}
	for _, task := range status.Tasks {
		foretold[task.ID] = true
	}
	for _, pending := range status.Pending {
		foretold[pending.Stage] = true
	}
	outcomes, ran := map[string]string{}, 0
	for _, task := range run.Tasks {
		if !foretold[task.ID] && !foretold[task.Stage] {
			t.Fatalf("status did not tell of %s", task.ID)
		}
		if outcomes[task.ID] = task.Outcome; task.Outcome == "ran" {
			ran++
		}
	}
	for _, task := range status.Tasks {
		switch outcome := outcomes[task.ID]; {
		case len(task.After) > 0: // it depends on what earlier tasks write
		case task.State == "stale" && ran > 0 && outcome != "": // it ran, or a twin with its key did
		case task.State == "stale" || outcome != "cached":
			t.Fatalf("%s was %s, and its outcome is %s", task.ID, task.State, outcome)
		}
	}
}

type studyReport struct {
	UpToDate bool `json:"up_to_date"`
	Tasks    []struct {
		ID, Stage, State, Outcome string
		After                     []string
	}
	Pending []struct{ Stage string }
}

// studyFolder is an experiment with a store and a home folder of its own.
type studyFolder struct {
	t         *testing.T
	home, dir string
}

func newStudyFolder(t *testing.T) studyFolder {
	home := t.TempDir()
	return studyFolder{t, home, filepath.Join(home, "study")}
}

func (f studyFolder) environment() []string {
	return []string{"PATH=" + f.home + "/early:" + f.home + "/late:" + os.Getenv("PATH"), "HOME=" + f.home, "WUG_STORE=" + filepath.Join(f.home, "store")}
}

func (f studyFolder) report(command string, flags ...string) (report studyReport) {
	var stderr strings.Builder
	cmd := exec.CommandContext(f.t.Context(), testenv.Wug(f.t), append([]string{command, f.dir, "--json"}, flags...)...)
	cmd.Env, cmd.Stderr = f.environment(), &stderr
	out, err := cmd.Output()
	if err != nil && (command != "status" || cmd.ProcessState.ExitCode() != 1) {
		f.t.Fatalf("wug %s: %v\n%s", command, err, &stderr)
	}
	must(f.t, json.Unmarshal(out, &report))
	return report
}

// takeViews returns what each command saw since the last call.
func (f studyFolder) takeViews() []string {
	path := filepath.Join(f.home, "views")
	text, _ := os.ReadFile(path) // absent if nothing ran
	must(f.t, os.RemoveAll(path))
	return slices.Collect(strings.Lines(string(text)))
}

// products returns the lock and the results, folders included, by path.
func (f studyFolder) products() map[string]string {
	products, folder := map[string]string{}, os.DirFS(f.dir)
	must(f.t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !strings.HasPrefix(entry.Name(), ".") && entry.Name() != "experiment.yaml" {
			text, _ := fs.ReadFile(folder, path) // a folder has none
			products[path] = string(text)
		}
		return err
	}))
	return products
}

func (f studyFolder) perhapsDeleteResults(study *randomStudy) {
	if study.IntN(4) > 0 {
		return
	}
	paths := slices.DeleteFunc(slices.Sorted(maps.Keys(f.products())), func(p string) bool { return !strings.HasPrefix(p, "results") })
	path := oneOf(study, "results", "experiment.lock", oneOf(study, paths...), oneOf(study, paths...))
	f.t.Log("delete ", path)
	must(f.t, os.RemoveAll(filepath.Join(f.dir, path)))
}
