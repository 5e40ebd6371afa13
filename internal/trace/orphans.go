//go:build linux && (amd64 || arm64)

package trace

import (
	"os"
	"os/signal"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// onlyDescendantsReadable reports whether the Yama security module keeps us from the
// memory of all but our descendants and tracees, as it does by default on Ubuntu.
func onlyDescendantsReadable() bool {
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	return string(scope) == "1\n"
}

// adoptOrphans keeps a process among our descendants when its parent ends, as that of each
// worker of an R cluster does. We then have to clear it away, as init would have.
func adoptOrphans() error {
	// The kernel gives orphans to the main thread.
	list := "/proc/self/task/" + strconv.Itoa(os.Getpid()) + "/children"
	if _, err := os.Stat(list); err != nil {
		return err
	}
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, unix.SIGCHLD)
	go func() {
		for range ended {
			children, _ := os.ReadFile(list)
			ours, _ := unix.Getsid(0)
			for child := range strings.FieldsSeq(string(children)) {
				// A child that this program started, and means to wait for, is in our session or its own.
				pid, _ := strconv.Atoi(child)
				if session, err := unix.Getsid(pid); err == nil && session != ours && session != pid {
					_, _ = await(unix.P_PID, pid, unix.WEXITED|unix.WNOHANG)
				}
			}
		}
	}()
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}
