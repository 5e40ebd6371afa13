//go:build linux && (amd64 || arm64)

package trace

import (
	"maps"
	"slices"

	"golang.org/x/sys/unix"
)

// Offsets in the kernel's seccomp_data. That of a 64-bit field gives its low half.
const (
	atNumber  = 0
	atArch    = 4
	atAddress = 8
	atArgs    = 16
)

// foreign marks the verdict on a call of another architecture, for ptrace to read.
const foreign = 1

type program = []unix.SockFilter

// A condition tests a word of seccomp_data.
type condition struct {
	offset uint32
	test   uint16
	value  uint32
	not    bool
}

func is(offset, value uint32) condition    { return condition{offset, unix.BPF_JEQ, value, false} }
func isNot(offset, value uint32) condition { return condition{offset, unix.BPF_JEQ, value, true} }
func hasBit(offset, bit uint32) condition  { return condition{offset, unix.BPF_JSET, bit, false} }
func arg(i uint32) uint32                  { return atArgs + 8*i }

func load(offset uint32) unix.SockFilter {
	return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
}

func give(verdict uint32) unix.SockFilter { return unix.SockFilter{Code: unix.BPF_RET, K: verdict} }

// rule gives a verdict if all the conditions hold, and otherwise goes on.
func rule(verdict uint32, conditions ...condition) program {
	var p program
	for i, c := range conditions {
		jump := unix.SockFilter{Code: unix.BPF_JMP | c.test, K: c.value, Jf: uint8(2*(len(conditions)-i) - 1)}
		if c.not {
			jump.Jt, jump.Jf = jump.Jf, 0
		}
		p = append(p, load(c.offset), jump)
	}
	return append(p, give(verdict))
}

// filter gives the verdict hold to the calls that have a meaning, unless one of
// the exceptions decides first.
func filter(hold uint32, exceptions program) program {
	const allow, refuse = unix.SECCOMP_RET_ALLOW, unix.SECCOMP_RET_ERRNO
	const atCwd = 1<<32 + unix.AT_FDCWD
	p := slices.Concat(
		rule(hold|foreign, isNot(atArch, nativeArch)),
		rule(hold, hasBit(atNumber, x32)),
		// A ring opens files with no system call. Its users fall back, as on an old kernel.
		rule(refuse|uint32(unix.ENOSYS), is(atNumber, unix.SYS_IO_URING_SETUP)),
		// A listener outranks ptrace, and would take our calls. Under a listener, the kernel says the same.
		rule(refuse|uint32(unix.EBUSY), is(atNumber, unix.SYS_SECCOMP), is(arg(0), unix.SECCOMP_SET_MODE_FILTER),
			hasBit(arg(1), unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)),
		// These are how glibc and Rust write fstat, which follows nearly every open.
		rule(allow, is(atNumber, unix.SYS_NEWFSTATAT), hasBit(arg(3), unix.AT_EMPTY_PATH), isNot(arg(0), atCwd)),
		rule(allow, is(atNumber, unix.SYS_STATX), hasBit(arg(2), unix.AT_EMPTY_PATH), isNot(arg(0), atCwd)),
		exceptions,
		program{load(atNumber)},
	)
	for i, number := range slices.Sorted(maps.Keys(meanings)) {
		p = append(p, unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JEQ, K: number, Jt: uint8(len(meanings) - i)})
	}
	return append(p, give(allow), give(hold))
}

// filterFlags keeps kernels before 5.16 from slowing the command with the defences
// against speculation that are meant for sandboxes.
const filterFlags = unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
