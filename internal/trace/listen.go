//go:build linux && (amd64 || arm64)

package trace

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// listener is a seccomp listener, with room for one notification and its answer in the
// kernel's layout. See seccomp_unotify(2).
type listener struct {
	fd uintptr
	// starter is our thread that bears the filter.
	starter      uint32
	notification notification
	answer       struct {
		id    uint64
		value int64
		errno int32
		flags uint32
	}
}

type notification struct {
	id           uint64
	pid, flags   uint32
	number, arch uint32
	_            uint64
	args         [6]uint64
}

// listen is the source that uses a listener. It puts the filter on its own thread,
// for the command to inherit, which spares starting a program to install it.
func listen(w *Watcher) error {
	l, err := newListener()
	if err != nil {
		return err
	}
	served := make(chan error, 1)
	go func() {
		defer unix.Close(int(l.fd)) // from then on, each held call fails
		served <- survive(func() error { return l.serve(&w.reporter) })
	}()
	// This call is held, so it returns only once admit is answering.
	_, _, _ = unix.Syscall(unix.SYS_FACCESSAT, 0, 0, 0)
	w.started <- w.cmd.Start()
	close(w.waitable)
	select {
	case err := <-served:
		return err
	case <-w.closing:
		// Nothing but a call wakes the listener. This one fails, having no path.
		_, _, _ = unix.Syscall(unix.SYS_EXECVE, 0, 0, 0)
		return <-served
	}
}

func newListener() (*listener, error) {
	l := &listener{starter: uint32(unix.Gettid())}
	p := filter(unix.SECCOMP_RET_USER_NOTIF, l.exceptions())
	install := func(flags uintptr) (uintptr, unix.Errno) {
		fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER,
			filterFlags|unix.SECCOMP_FILTER_FLAG_NEW_LISTENER|flags,
			uintptr(unsafe.Pointer(&unix.SockFprog{Len: uint16(len(p)), Filter: &p[0]})))
		return fd, errno
	}
	// Since Linux 5.19, signals can be kept from interrupting a call that we have received.
	fd, errno := install(unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV)
	if errno == unix.EINVAL {
		fd, errno = install(0)
	}
	if errno != 0 {
		return nil, errno
	}
	l.fd = fd
	// Before Linux 5.5, a held call cannot be let through, and the flag is invalid.
	if errno := l.letThrough(); errno != unix.ENOENT {
		return nil, errors.Join(errno, unix.Close(int(fd)))
	}
	// Since Linux 6.6 this hands the CPU over at once. Older kernels refuse it, harmlessly.
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, fd, unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return l, nil
}

// exceptions are the listener's own rules for the filter.
func (l *listener) exceptions() program {
	// Go's child resets signals and changes folder before it asks to die with us, so it must
	// not be held there. It is told by where its code and its data lie, which is where ours do.
	code, _, _, _ := runtime.Caller(0)
	ourCode, ourData := is(atAddress+4, uint32(code>>32)), uint32(uintptr(unsafe.Pointer(l))>>32)
	return slices.Concat(
		rule(unix.SECCOMP_RET_ALLOW, is(atNumber, unix.SYS_CHDIR), ourCode, is(arg(0)+4, ourData)),
		rule(unix.SECCOMP_RET_ALLOW, is(atNumber, unix.SYS_RT_SIGACTION), ourCode, is(arg(1)+4, ourData)),
		rule(unix.SECCOMP_RET_USER_NOTIF, is(atNumber, unix.SYS_RT_SIGACTION), is(arg(0), uint32(unix.SIGCHLD))),
	)
}

// restartCalls adds SA_RESTART to the handler of SIGCHLD that a process is about to set.
//
// A signal can interrupt a call that waits for us, even a stat, which no program expects.
// Without this, dash takes "test -e file" to be false if a background job ends just then.
func restartCalls(pid int, address uint64) {
	const ignore, restart = 1, 0x10000000 // SIG_IGN and SA_RESTART
	var action struct{ handler, flags uint64 }
	if readMemory(pid, address, bytesOf(&action)) == nil && action.handler > ignore && action.flags&restart == 0 {
		action.flags |= restart
		_ = moveMemory(unix.ProcessVMWritev, pid, address, bytesOf(&action)) // the caller may have been killed
	}
}

// serve reports calls until the starter's own exec, which is the sign to stop.
func (l *listener) serve(r *reporter) error {
	if errno := l.admit(); errno != 0 {
		return fmt.Errorf("starting it: %w", errno)
	}
	n := &l.notification
	for n.pid != l.starter || n.number != unix.SYS_EXECVE {
		*n = notification{}
		_, _, errno := unix.Syscall(unix.SYS_IOCTL, l.fd, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(n)))
		if errno == 0 {
			if n.number == unix.SYS_RT_SIGACTION && n.arch == nativeArch {
				restartCalls(int(n.pid), n.args[1])
			} else if n.pid != l.starter {
				r.report(&call{int(n.pid), n.number, n.arch, n.args})
			}
			errno = l.letThrough()
		}
		if fatal(errno) {
			return errno
		}
	}
	return nil
}

// admit lets all calls through, up to and including the first exec.
//
// Until that exec, the starter is suspended in vfork, where Go's scheduler can neither
// stop it nor take its processor. A garbage collection would stop every other goroutine
// and then wait for the starter, which waits for us. So to the scheduler, the whole loop
// is one system call. It must not allocate, grow the stack or write a pointer.
//
//go:nosplit
//go:norace
//go:nocheckptr
func (l *listener) admit() (errno unix.Errno) {
	entersyscall()
	for !fatal(errno) {
		l.notification = notification{}
		_, _, errno = syscall.RawSyscall6(unix.SYS_IOCTL, l.fd, unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&l.notification)), 0, 0, 0)
		if errno == 0 {
			if errno = l.letThrough(); errno == 0 && l.notification.number == unix.SYS_EXECVE {
				break
			}
		}
	}
	exitsyscall()
	return errno
}

//go:nosplit
//go:norace
//go:nocheckptr
func (l *listener) letThrough() unix.Errno {
	l.answer.id, l.answer.flags = l.notification.id, unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	for {
		_, _, errno := syscall.RawSyscall6(unix.SYS_IOCTL, l.fd, unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&l.answer)), 0, 0, 0)
		if errno != unix.EINTR {
			return errno
		}
	}
}

// fatal is false where a signal has interrupted us, or the caller.
//
//go:nosplit
//go:norace
func fatal(errno unix.Errno) bool { return errno != 0 && errno != unix.EINTR && errno != unix.ENOENT }

// The runtime keeps these two for outside use: see go.dev/issue/67401.

//go:linkname entersyscall runtime.entersyscall
func entersyscall()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()
