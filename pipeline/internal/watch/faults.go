package watch

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/trace"
	"github.com/wug/wug/pipeline/internal/readset"
)

// noteForgotten looks out for a name that the command opens in its scratch folder, which
// has none such, although the experiment has.
func (r *Recorder) noteForgotten(a trace.Access, name string) {
	if a.Op != trace.Read && a.Op != trace.List || name == "" || r.task.IsDeclared(name) {
		return
	}
	original := filepath.Join(r.task.Dir, filepath.FromSlash(name))
	if _, err := os.Lstat(a.Path); err == nil || look(original).is == readset.Missing {
		return
	}
	parts := strings.Split(name, "/")
	switch {
	case slices.ContainsFunc(parts, glob.IsLitter), isBelow(original, r.Results), parts[0] == "rescued", name == "experiment.lock":
	case strings.HasPrefix(parts[0], "."):
		if note := fmt.Sprintf("it looked for %s, which is not among its inputs; add that if it should count", name); !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	default:
		r.forgotten = cmp.Or(r.forgotten, name)
	}
}

// Fault returns what the command did that no key could cover, even though it succeeded.
func (r *Recorder) Fault() error {
	if r.forgotten != "" {
		return problem.Errorf("the command tried to read %s, which is in the experiment but not among its inputs", r.forgotten).
			Hintf("add it to the stage's inputs")
	}
	if r.ownResult != "" {
		name, _ := cutDir(r.ownResult, r.Results)
		stage, _, _ := strings.Cut(name, "/")
		return problem.Errorf("the command read %s by its absolute path, and that may not be up to date", path.Join("results", name)).
			Hintf("add %s to the stage's inputs, and read it under that name", cmp.Or(stage, "the stages that it needs"))
	}
	return nil
}

// Explain adds to a command's failure that watching may have caused it.
func (r *Recorder) Explain(failure error) error {
	switch {
	case r.setuid != "":
		return problem.WithHint(failure, "%s is setuid, which has no effect while wug watches; give the stage watch: false", r.setuid)
	case r.debugged:
		return problem.WithHint(failure, "a debugger may not work while wug watches; give the stage watch: false")
	}
	return failure
}
