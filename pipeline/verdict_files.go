package pipeline

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/wug/wug/internal/cells"
	"github.com/wug/wug/internal/table"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
)

const noOldBytes = "its bytes differ, and the recorded ones are not here to compare within its tolerance"

// judgeFiles gives each output of a task the worse of two findings: on what was
// computed, and on the copy in the results folder, which is what a reader sees.
func (j *judge) judgeFiles(ctx context.Context, t *Task, whole Finding, changes []ledger.Change) {
	old := j.lock[t.ID]
	if old == nil || len(old.Outputs) == 0 {
		j.Findings = append(j.Findings, whole)
	}
	if old == nil {
		return
	}
	differs, faults := map[string]likeness{}, map[string]ledger.Change{}
	for _, c := range changes {
		if differs[c.Name] = j.comparison.output(t, c); c.Old == "" {
			j.Findings = append(j.Findings, Finding{Name: t.ID + "/" + c.Name, Task: t.ID, Verdict: Different, Reason: "the lock does not have it"})
		}
	}
	for _, fault := range j.recorded.Faults(ctx, j.stamps, old) {
		faults[fault.Name] = fault
	}
	for _, output := range old.Outputs {
		f := whole
		f.Name = t.ID + "/" + output.Path
		like, differ := differs[output.Path]
		if differ && like == unlike {
			f.Verdict, f.Reason, f.Cells = Different, "", j.cells(ctx, t, output.Path)
		}
		f.allow(t.Stage.Leeway(output.Path), like)
		switch fault, isFaulty := faults[output.Path]; {
		case !isFaulty || fault.New == fault.Old: // a copy may lose the executable bit
		case fault.New != "":
			j.judgeCopy(ctx, t, fault, &f)
		case j.options.Quick && j.withheld[f.Name]:
			continue // a bundle is whole without it
		case j.options.Quick:
			f.lower(NotChecked, "the file is not in results/")
		}
		j.Findings = append(j.Findings, f)
	}
}

func (f *Finding) lower(to Verdict, reason string) {
	if to.Worse(f.Verdict) {
		f.Verdict, f.Reason, f.Loose, f.Recompressed = to, reason, false, false
	}
}

// allow notes that a result's bytes differ, and what may excuse them.
func (f *Finding) allow(leeway *spec.Leeway, like likeness) {
	switch {
	case like == unknown:
		f.lower(NotChecked, noOldBytes)
	case like == alike && NotChecked.Worse(f.Verdict):
		f.Reason, f.Loose = leeway.String(), true
	case like == recompressed && NotChecked.Worse(f.Verdict):
		f.Reason, f.Recompressed = "the same contents, compressed differently", true
	}
}

// judgeCopy passes a file of the results folder that is not the lock's only if a
// run wrote it there, and it is the same figure or within the stage's compare.
func (j *judge) judgeCopy(ctx context.Context, t *Task, fault ledger.Change, f *Finding) {
	like := unlike
	if last := j.recorded.Manifest[t.ID]; last != nil {
		if wrote, _ := ledger.Lookup(last.Outputs, fault.Name); wrote.Digest.String() == fault.New {
			like = j.liken(ctx, t.Stage, j.lock[t.ID], last, fault)
		}
	}
	if like == unlike {
		f.lower(Different, "the file in results/ is not the one that the lock records")
	}
	f.allow(t.Stage.Leeway(fault.Name), like)
}

// judgeStrays finds the files that a reader would take for results, but that no task wrote.
func (j *judge) judgeStrays() {
	known := make(map[string]bool, len(j.Findings))
	for _, f := range j.Findings {
		known[f.Name] = true
	}
	_ = fs.WalkDir(os.DirFS(j.recorded.Dir), ".", func(name string, entry fs.DirEntry, err error) error { // an absent folder has none
		stage, _, _ := strings.Cut(name, "/")
		unasked := len(j.options.Stages) > 0 && !slices.Contains(j.options.Stages, stage)
		switch skip := unasked || stage[0] == '.' || spec.IsClutter(name); {
		case err != nil || name == ".":
		case skip && entry.IsDir():
			return fs.SkipDir
		case !skip && !entry.IsDir() && !known[name]:
			j.Findings = append(j.Findings, Finding{Name: name, Verdict: NotChecked, Reason: "it is in results/, but no task of the lock wrote it"})
		}
		return nil
	})
}

// cells compares a table with the lock's, once for all tasks of a stage. It
// returns nil for what is no table, is very large, or cannot be had.
func (j *judge) cells(ctx context.Context, t *Task, output string) *cells.Comparison {
	family := t.Stage.Name + "/" + output
	if extension := strings.ToLower(path.Ext(output)); extension != ".csv" && extension != ".tsv" || j.tabulated[family] {
		return nil
	}
	old, now := j.readTable(ctx, j.lock[t.ID], output), j.readTable(ctx, j.settled[t.index], output)
	if old == nil || now == nil {
		return nil
	}
	var tolerance cells.Tolerance
	if leeway := t.Stage.Leeway(output); leeway != nil {
		tolerance = cells.Tolerance(leeway.Tolerance)
	}
	comparison, err := cells.Compare(old, now, tolerance)
	if err != nil {
		return nil
	}
	j.tabulated[family] = true
	return comparison
}

func (j *judge) readTable(ctx context.Context, entry *ledger.Entry, output string) *table.Table {
	const largest = 64 << 20
	r, err := j.openResult(ctx, entry, output)
	if err != nil {
		return nil
	}
	defer r.Close()
	data, err := io.ReadAll(io.LimitReader(r, largest))
	if err != nil || len(data) == largest {
		return nil
	}
	parsed, err := table.Parse(output, data)
	if err != nil {
		return nil
	}
	return parsed
}
