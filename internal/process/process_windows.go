package process

import (
	"os"
	"os/exec"
	"strconv"
	"time"
)

// Guard runs commands. On Windows it cannot end them if this process is killed.
type Guard struct{}

// Close ends the guard.
func (*Guard) Close() {}

type family struct{ leader *os.Process }

func (*Guard) start(cmd *exec.Cmd, begin func() error) (family, error) {
	if err := begin(); err != nil {
		return family{}, err
	}
	return family{cmd.Process}, nil
}

func (*Guard) forget(family) {}

func (family) finish(time.Duration) bool { return false }

func (f family) stop(time.Duration) {
	_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(f.leader.Pid)).Run() // it may have ended
	// If taskkill is missing or refuses, Run would otherwise wait for the command for ever.
	_ = f.leader.Kill()
}
