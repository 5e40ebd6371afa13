package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/pipeline/internal/executor"
	"github.com/wug/wug/pipeline/internal/layout"
)

// withHint adds to a task's failure the commonest causes that only the engine can see.
func (e *Experiment) withHint(n *node, failure error) error {
	var hint string
	var exit *exec.ExitError
	if n.Stage.Uses != nil {
		hint = gatherHint(n.Stage, failure.Error())
	} else if errors.As(failure, &exit) {
		hint = e.commandHint(&n.job, failure.Error())
	}
	if hint == "" {
		return failure
	}
	return problem.WithHint(failure, "%s", hint)
}

// gatherHint is for a built-in stage that looks in its data for one of its own axes.
func gatherHint(s *Stage, message string) string {
	for _, axis := range s.Axes {
		if strings.Contains(message, strconv.Quote(axis.Name)) && !slices.Contains(s.Each, axis) {
			return fmt.Sprintf("%s runs once for each %s; to see them all together, add gather: [%[2]s]", s.Name, axis.Name)
		}
	}
	return ""
}

// commandHint is for a command that uses another tool's templates, or that names,
// itself or in its message, a file which is in the experiment but not among its inputs.
func (e *Experiment) commandHint(job *executor.Job, message string) string {
	for _, p := range job.Entry.AllParams() {
		if template := "{" + p.Name + "}"; strings.Contains(strings.ReplaceAll(job.Entry.Run, "$"+template, ""), template) {
			return fmt.Sprintf(`there are no templates: for %s, write "$%s"`, template, p.Name)
		}
	}
	words := strings.FieldsFunc(job.Entry.Run+"\n"+message, func(r rune) bool {
		return strings.ContainsRune(" \t\n'\"`‘’<>|;:,()=", r)
	})
	for _, word := range words {
		// Python names a missing module without its extension.
		if hint := cmp.Or(e.hintAt(job, path.Clean(word)), e.hintAt(job, path.Clean(word+".py"))); hint != "" {
			return hint
		}
	}
	return ""
}

func (e *Experiment) hintAt(job *executor.Job, name string) string {
	if rest, ok := strings.CutPrefix(name, layout.ResultsName+"/"); ok {
		from, _, _ := strings.Cut(rest, "/")
		if _, err := e.Spec.Stage(from); err == nil && from != job.Stage.Name {
			return fmt.Sprintf("a command does not see results/: with %s among its inputs, it finds that stage's outputs under %s/", from, from)
		}
	}
	if _, _, isInput := job.Source(name); isInput || slices.Contains(job.Entry.Writes, name) || path.IsAbs(name) {
		return ""
	}
	if info, err := os.Stat(e.Path(name)); err != nil || info.IsDir() {
		return ""
	}
	return fmt.Sprintf("a command sees only its inputs; if it needs %s, add that to the inputs of %s", name, job.Stage.Name)
}
