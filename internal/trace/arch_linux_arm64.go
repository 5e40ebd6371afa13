package trace

import "golang.org/x/sys/unix"

const nativeArch = unix.AUDIT_ARCH_AARCH64

// olderMeanings is empty, since arm64 has only the calls that take a folder's descriptor.
func olderMeanings() map[uint32]meaning { return map[uint32]meaning{} }

// callAndTrap is the machine code of "svc #0; brk #0".
const callAndTrap = "\x01\x00\x00\xd4\x00\x00\x20\xd4"

func callIn(r *registers) (number uint32, args [6]uint64) {
	return uint32(r.Regs[8]), [6]uint64(r.Regs[:6])
}

func prepareCall(r *registers, number, a, b, c uint64) {
	r.Regs[8], r.Regs[0], r.Regs[1], r.Regs[2] = number, a, b, c
}

func resultIn(r *registers) int64 { return int64(r.Regs[0]) }

func stackIn(r *registers) uint64 { return r.Sp }
