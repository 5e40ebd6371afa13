//go:build unix

package slurm

import (
	"os/exec"
	"syscall"
)

// shield keeps the terminal's Ctrl-C from a program. An sbatch that died of it
// could leave a job that nobody knows to cancel.
func shield(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }
