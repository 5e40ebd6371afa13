//go:build linux && (amd64 || arm64)

package trace

import (
	"errors"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// tracer follows a command with ptrace.
type tracer struct {
	*Watcher
	// everyCall stops the command at each system call, and not only where the filter says.
	everyCall bool
	// tracees holds the ID of each live thread that has stopped so far.
	tracees     sync.Map
	leaderEnded bool
}

// traceFiltered is the source that uses ptrace behind the filter.
func traceFiltered(w *Watcher) error { return (&tracer{Watcher: w}).run() }

// traceEveryCall is the slowest source. It is for use under another's listener for the
// same calls, such as an outer wug's, whose verdict outranks our filter's.
func traceEveryCall(w *Watcher) error { return (&tracer{Watcher: w, everyCall: true}).run() }

func (t *tracer) run() error {
	t.cmd.SysProcAttr.Ptrace = true
	if err := t.cmd.Start(); err != nil {
		t.started <- err
		return nil
	}
	hold := uint32(unix.SECCOMP_RET_TRACE)
	if t.everyCall {
		hold = unix.SECCOMP_RET_ALLOW
	}
	if err := seize(t.cmd.Process.Pid, filter(hold, nil)); err != nil {
		_ = t.cmd.Process.Kill()
		_ = t.cmd.Wait()
		return err
	}
	t.started <- nil
	go func() {
		// The death of any tracee wakes follow. The rest die with its thread.
		<-t.closing
		t.tracees.Range(func(pid, _ any) bool { return unix.Kill(pid.(int), unix.SIGKILL) != nil })
	}()
	return t.follow()
}

// follow resumes each tracee that stops, until none is left or the watcher closes.
func (t *tracer) follow() error {
	defer t.tracees.Clear()
	for {
		// Other threads' children are other commands.
		e, err := await(unix.P_ALL, 0, unix.WEXITED|unix.WNOWAIT|unix.WNOTHREAD)
		if errors.Is(err, unix.ECHILD) {
			return nil
		} else if err != nil {
			return err
		}
		if e.code == trapped {
			t.tracees.Store(int(e.pid), nil)
		}
		select {
		case <-t.closing:
			return nil
		default:
		}
		if e.code != trapped {
			t.bury(int(e.pid))
		} else if err := t.resume(int(e.pid), e.status); err != nil && !errors.Is(err, unix.ESRCH) { // it may have been killed
			return err
		}
	}
}

// bury clears away a thread that has ended, so that its parent can learn of it.
func (t *tracer) bury(pid int) {
	t.tracees.Delete(pid)
	if pid != t.cmd.Process.Pid || t.leaderEnded {
		_, _ = await(unix.P_PID, pid, unix.WEXITED|unix.WNOHANG)
		return
	}
	// The command's own status is for cmd.Wait to take. Until then it hides all other events.
	t.leaderEnded = true
	close(t.waitable)
	// Nothing signals the taking. The pauses grow, or they could keep cmd.Wait from a processor.
	for pause := 20 * time.Microsecond; ; pause = min(2*pause, time.Second/10) {
		if _, err := await(unix.P_PID, pid, unix.WEXITED|unix.WNOWAIT|unix.WNOHANG|unix.WNOTHREAD); err != nil {
			return
		}
		time.Sleep(pause)
	}
}

// resume deals with a stop. See "Stopped states" in ptrace(2).
func (t *tracer) resume(pid int, status int32) error {
	signal, kind := unix.Signal(status&0xff), status>>8
	var pass unix.Signal
	var err error
	switch {
	case kind == unix.PTRACE_EVENT_SECCOMP:
		err = t.heldByFilter(pid)
	case signal == unix.SIGTRAP|0x80:
		err = t.atAnyCall(pid)
	case kind == unix.PTRACE_EVENT_STOP && signal != unix.SIGTRAP:
		return ptrace(unix.PTRACE_LISTEN, pid, 0, 0) // it stays stopped until SIGCONT
	case kind == unix.PTRACE_EVENT_EXEC:
		// A thread that execs takes the ID of its process, and its own ends with no event.
		// The kernel refuses all requests until we have taken this stop, and not just looked at it.
		_, _ = await(unix.P_PID, pid, unix.WSTOPPED|unix.WNOHANG)
		if former, err := unix.PtraceGetEventMsg(pid); err == nil && int(former) != pid {
			t.tracees.Delete(int(former))
		}
	case kind == 0:
		pass = signal
	}
	if err != nil {
		return err
	}
	if t.everyCall {
		return unix.PtraceSyscall(pid, int(pass))
	}
	return unix.PtraceCont(pid, int(pass))
}

// heldByFilter reads the call from the registers, since Linux 4.18 has no better way.
func (t *tracer) heldByFilter(pid int) error {
	mark, err := unix.PtraceGetEventMsg(pid)
	if err != nil {
		return err
	}
	c := call{pid: pid}
	if mark != foreign {
		var r registers
		if err := unix.PtraceGetRegs(pid, &r); err != nil {
			return err
		}
		c.arch = nativeArch
		c.number, c.args = callIn(&r)
	}
	t.report(&c)
	return nil
}

func (t *tracer) atAnyCall(pid int) error {
	var info struct { // ptrace_syscall_info
		op     uint8
		arch   uint32
		_      [2]uint64
		number uint64
		args   [6]uint64
	}
	_, _, errno := unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(pid), unsafe.Sizeof(info), uintptr(unsafe.Pointer(&info)), 0, 0)
	if errno != 0 {
		return errno
	}
	if info.op == unix.PTRACE_SYSCALL_INFO_ENTRY {
		t.report(&call{pid, uint32(info.number), info.arch, info.args})
	}
	return nil
}

// event is the siginfo_t that waitid fills.
type event struct {
	_, _, code, _  int32
	pid, _, status int32
	_              [100]byte
}

// Values of an event's code: CLD_TRAPPED and CLD_STOPPED.
const trapped, stopped = 4, 5

func await(which, pid, options int) (e event, err error) {
	for {
		err = unix.Waitid(which, pid, (*unix.Siginfo)(unsafe.Pointer(&e)), unix.WALL|options, nil)
		if !errors.Is(err, unix.EINTR) {
			return e, err
		}
	}
}

func ptrace(request, pid int, address, data uintptr) error {
	if _, _, errno := unix.Syscall6(unix.SYS_PTRACE, uintptr(request), uintptr(pid), address, data, 0, 0); errno != 0 {
		return errno
	}
	return nil
}
