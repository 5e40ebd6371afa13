//go:build linux && (amd64 || arm64)

package trace

import (
	"encoding/binary"
	"fmt"

	"golang.org/x/sys/unix"
)

type registers = unix.PtraceRegs

// seize takes a child that asked to be traced, and so stops after its exec. It gives
// the child the filter, and sets it going with all its future descendants traced.
//
// The child cannot inherit the filter from us, as it does a listener's: with no tracer
// ready, its exec would fail.
func seize(pid int, p program) error {
	const options = unix.PTRACE_O_TRACESECCOMP | unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_EXITKILL |
		unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACEEXEC
	return inTurn(
		func() error { return awaitStop(pid, unix.SIGTRAP) },
		func() error { return inject(pid, p) },
		// Only a tracee that was seized obeys SIGSTOP and SIGCONT, so it is let go and taken again.
		func() error { return ptrace(unix.PTRACE_DETACH, pid, 0, uintptr(unix.SIGSTOP)) },
		func() error { return awaitStop(pid, unix.SIGSTOP) },
		func() error { return ptrace(unix.PTRACE_SEIZE, pid, 0, options) },
		func() error { return unix.Kill(pid, unix.SIGCONT) },
	)
}

// inject makes a stopped tracee install a filter, and puts it back as it was.
func inject(pid int, p program) error {
	var before, during registers
	if err := unix.PtraceGetRegs(pid, &before); err != nil {
		return err
	}
	// Below the stack of a new program nothing is in use. There go a sock_fprog and its filter.
	const header = 16
	address := stackIn(&before) - uint64(header+binary.Size(p))
	data, err := binary.Append(nil, binary.NativeEndian, []uint64{uint64(len(p)), address + header})
	if err == nil {
		data, err = binary.Append(data, binary.NativeEndian, p)
	}
	if err != nil {
		return err
	}
	during = before
	prepareCall(&during, unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, filterFlags, address)
	entry, code := uintptr(before.PC()), make([]byte, len(callAndTrap))
	return inTurn(
		func() error { return moveMemory(unix.ProcessVMWritev, pid, address, data) },
		func() error { _, err := unix.PtracePeekText(pid, entry, code); return err },
		func() error { _, err := unix.PtracePokeText(pid, entry, []byte(callAndTrap)); return err },
		func() error { return unix.PtraceSetRegs(pid, &during) },
		func() error { return unix.PtraceCont(pid, 0) },
		func() error { return awaitStop(pid, unix.SIGTRAP) },
		func() error { return unix.PtraceGetRegs(pid, &during) },
		func() error {
			if result := resultIn(&during); result != 0 {
				return fmt.Errorf("seccomp: %w", unix.Errno(-result))
			}
			return nil
		},
		func() error { _, err := unix.PtracePokeText(pid, entry, code); return err },
		func() error { return unix.PtraceSetRegs(pid, &before) },
	)
}

func awaitStop(pid int, by unix.Signal) error {
	e, err := await(unix.P_PID, pid, unix.WEXITED|unix.WSTOPPED|unix.WNOWAIT)
	if err == nil && (e.code != trapped && e.code != stopped || unix.Signal(e.status) != by) {
		return fmt.Errorf("the command was cut short before it could be traced: %v", unix.Signal(e.status))
	}
	return err
}

// inTurn takes steps until one fails.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
