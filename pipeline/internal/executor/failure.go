package executor

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/process"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/internal/spec"
)

// explainFailure returns the whole message for a failure. If keep is set, it moves the
// scratch folder to where the user can look into it.
func (r *commandRun) explainFailure(cause error, keep bool) error {
	if errors.Is(cause, exec.ErrNotFound) {
		cause = problem.Errorf("%v", cause).Hintf("install it, or name another under shell")
	}
	if errors.Is(cause, process.ErrLeftRunning) {
		cause = problem.Errorf("%v", cause).Hintf("its outputs may be incomplete: end the command with wait, or kill that program")
	}
	message := fmt.Errorf("%w%s", cause, QuoteEnd(r.stderr))
	if !keep {
		return message
	}
	kept := r.state.failed()
	env := r.environment(kept, filepath.Join(kept, trialCheckpointName))
	script := filepath.Join(kept, "rerun.sh")
	if err := safefile.RemoveAll(kept); err != nil {
		return message
	}
	if err := os.Rename(r.scratch.dir, kept); err != nil {
		return message
	}
	if err := safefile.Create(script, safefile.Mode(true), safefile.Bytes(rerunScript(r.scratch.mounted.table.Prefix(), r.Stage.Command, env, r.state.checkpoint(r.Entry.Key)))); err != nil {
		return fmt.Errorf("%w\nits folder is kept: %s", message, kept)
	}
	return fmt.Errorf("%w\nits folder is kept; to run it again there: %s", message, shellquote.Join(script))
}

// trialCheckpointName is the rerun script's copy of the checkpoint. The user
// edits files in the kept folder, and what comes of that must not reach the task.
const trialCheckpointName = "checkpoint"

const rerunStart = `#!/bin/sh
cd "$(dirname "$0")/%[1]s" || exit
rm -rf ../%[2]s
cp -Rp %[3]s ../%[2]s || mkdir -p ../%[2]s
exec env -i \
`

func rerunScript(prefix []string, c *spec.Command, env environment, checkpoint string) []byte {
	text := fmt.Appendf(nil, rerunStart, workName, trialCheckpointName, shellquote.Join(checkpoint))
	for _, assignment := range env.set {
		text = fmt.Appendf(text, "  %s \\\n", shellquote.Join(assignment))
	}
	for _, name := range env.letIn {
		text = fmt.Appendf(text, "  ${%[1]s+\"%[1]s=$%[1]s\"} \\\n", name)
	}
	return fmt.Appendf(text, "  %s\n", shellquote.Join(append(slices.Concat(prefix, c.ShellWords), c.Run)...))
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const mostBytes = 4096
	*t = append(*t, p[max(0, len(p)-mostBytes):]...)
	*t = slices.Delete(*t, 0, max(0, len(*t)-mostBytes))
	return len(p), nil
}

// QuoteEnd returns the last lines of an output, each on a new line behind a bar.
func QuoteEnd(output []byte) string {
	const mostLines = 20
	text := strings.TrimSpace(strings.ToValidUTF8(string(output), "?"))
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	var quoted strings.Builder
	for _, line := range lines[max(0, len(lines)-mostLines):] {
		quoted.WriteString("\n  | " + line)
	}
	return quoted.String()
}
