package executor

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/process"
	"github.com/wug/wug/internal/trace"
	"github.com/wug/wug/pipeline/internal/mounts"
	"github.com/wug/wug/pipeline/internal/spec"
)

// Launcher starts commands and tools, and sees that none outlives wug. The zero
// value is ready to use, and the caller must Close it.
type Launcher struct{ guard process.Guard }

// Close ends its use, once nothing is running.
func (l *Launcher) Close() { l.guard.Close() }

// launch is a script for a stage's shell.
type launch struct {
	command        *spec.Command
	script, dir    string
	env            environment
	stdout, stderr io.Writer
	mounts         *mounts.Table
	// see, if set, is told of each file access.
	see func(trace.Access)
}

func (l *Launcher) launch(ctx context.Context, what launch) error {
	words := what.command.ShellWords
	shell, err := findShell(words[0])
	if err != nil {
		return err
	}
	cmd := exec.Command(shell, append(slices.Clone(words[1:]), what.script)...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = what.dir, slices.Clone(what.env.set), what.stdout, what.stderr
	for _, name := range what.env.letIn {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	what.mounts.Apply(cmd)
	if what.see != nil {
		return l.guard.Watch(ctx, cmd, what.see)
	}
	return l.guard.Run(ctx, cmd)
}

// AskTool runs one of a command's tools in dir, and returns the digest of what
// it prints. Errors count too, since some programs print their version there.
func (l *Launcher) AskTool(ctx context.Context, c *spec.Command, tool, dir string) (artifacts.Digest, error) {
	var stdout, stderr bytes.Buffer
	if err := l.launch(ctx, launch{command: c, script: tool, dir: dir, env: baseEnvironment(c), stdout: &stdout, stderr: &stderr}); err != nil {
		return artifacts.Digest{}, fmt.Errorf("%w%s", err, QuoteEnd(stderr.Bytes()))
	}
	return artifacts.Sum(fmt.Appendf(stdout.Bytes(), "\x00%s", &stderr)), nil
}
