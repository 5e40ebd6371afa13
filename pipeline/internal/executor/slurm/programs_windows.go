package slurm

import "os/exec"

func shield(*exec.Cmd) {}
