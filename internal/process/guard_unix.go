//go:build unix

package process

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"
)

// Guard runs commands, and has them killed if this process is. The zero value is
// ready to use, and safe for concurrent use.
type Guard struct {
	once sync.Once
	// mark begins the variable that each command's descendants inherit.
	mark    string
	watcher *exec.Cmd
	pipe    io.WriteCloser

	mu      sync.Mutex
	started int
	running map[int]bool
}

// The watcher is told the running groups on a line after each change. When the
// pipe closes, which no kill can prevent, it kills those of the last line, and
// the groups of all that bears the mark.
const watcherScript = `
read -r mark || exit
while read -r line; do groups=$line; done
[ "$groups" = closed ] && exit
for g in $groups; do kill -s KILL -- "-$g"; done
for round in 1 2 3; do
	for file in $(echo "$mark" | grep -lsFf - /proc/[0-9]*/environ); do
		pid=${file#/proc/}; pid=${pid%/environ}
		kill -s KILL -- "-$pid" "$pid"
	done
done`

func (g *Guard) start(cmd *exec.Cmd, begin func() error) (family, error) {
	g.once.Do(g.startWatcher)
	g.mu.Lock()
	g.started++
	f := family{mark: fmt.Sprint(g.mark, g.started), born: time.Now()}
	g.mu.Unlock()
	cmd.Env = append(cmd.Environ(), f.mark)
	isolate(cmd)
	var held *os.File
	var err error
	if f.token, held, err = os.Pipe(); err != nil {
		return f, err
	}
	defer held.Close()
	cmd.ExtraFiles = append(cmd.ExtraFiles, held)
	if err := begin(); err != nil {
		return f, errors.Join(err, f.token.Close())
	}
	f.leader = cmd.Process.Pid
	g.watch(f.leader, true)
	return f, nil
}

func (g *Guard) forget(f family) {
	g.watch(f.leader, false)
	_ = f.token.Close()
}

// isolate gives the command a session of its own. Its descendants can then be
// told from all else, and one that prompts for a password fails instead of hanging.
func isolate(cmd *exec.Cmd) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid = true
}

func (g *Guard) watch(pid int, running bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.running[pid] = true; !running {
		delete(g.running, pid)
	}
	var line []byte
	for pid := range g.running {
		line = fmt.Append(line, pid, " ")
	}
	g.tell(string(line))
}

func (g *Guard) tell(line string) {
	if g.watcher != nil {
		_, _ = fmt.Fprintln(g.pipe, line) // without a watcher, only a kill -9 leaves commands running
	}
}

func (g *Guard) startWatcher() {
	g.mark, g.running = "WUG_GUARD="+rand.Text()+".", map[int]bool{}
	cmd := exec.Command("/bin/sh", "-c", watcherScript)
	isolate(cmd)
	if pipe, err := cmd.StdinPipe(); err == nil && cmd.Start() == nil {
		g.watcher, g.pipe = cmd, pipe
	}
	g.tell(g.mark)
}

// Close ends the guard, once no command is running.
func (g *Guard) Close() {
	if g.watcher != nil {
		g.tell("closed")
		_ = g.pipe.Close()
		_ = g.watcher.Wait()
	}
}
