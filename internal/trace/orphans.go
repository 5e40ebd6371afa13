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
			for child := range strings.FieldsSeq(string(children)) {
				pid, _ := strconv.Atoi(child)
				clearOrphan(pid)
			}
		}
	}()
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// clearOrphan reaps a child if it has ended, and cannot be one that this program started
// and means to wait for. Such a one is in our session, or leads its own.
func clearOrphan(pid int) {
	ours, _ := unix.Getsid(0)
	if session, err := unix.Getsid(pid); err != nil || session == ours || session == pid {
		return
	}
	// A tracee's stop is an event too, and is for its tracer to take.
	if e, err := await(unix.P_PID, pid, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT); err == nil && e.pid != 0 && e.code != trapped {
		_, _ = await(unix.P_PID, pid, unix.WEXITED|unix.WNOHANG)
	}
}
