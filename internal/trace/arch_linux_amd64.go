package trace

import "golang.org/x/sys/unix"

const nativeArch = unix.AUDIT_ARCH_X86_64

// olderMeanings has the calls that newer architectures do without.
func olderMeanings() map[uint32]meaning {
	second := name{cwd, 1}
	return map[uint32]meaning{
		unix.SYS_OPEN:     opens(plain, 1),
		unix.SYS_CREAT:    does(plain, Write),
		unix.SYS_STAT:     does(plain, Stat),
		unix.SYS_LSTAT:    does(plain, Stat),
		unix.SYS_ACCESS:   does(plain, Stat),
		unix.SYS_READLINK: does(plain, Stat),
		unix.SYS_UNLINK:   does(plain, Write),
		unix.SYS_RMDIR:    does(plain, Write),
		unix.SYS_MKNOD:    does(plain, Write),
		unix.SYS_MKDIR:    does(plain, MakeDir),
		unix.SYS_SYMLINK:  does(second, Symlink),
		unix.SYS_LINK:     both(does(plain, Read), does(second, Write)),
		unix.SYS_RENAME:   renames(plain, second),
	}
}

// callAndTrap is the machine code of "syscall; int3".
const callAndTrap = "\x0f\x05\xcc"

func callIn(r *registers) (number uint32, args [6]uint64) {
	return uint32(r.Orig_rax), [6]uint64{r.Rdi, r.Rsi, r.Rdx, r.R10, r.R8, r.R9}
}

func prepareCall(r *registers, number, a, b, c uint64) { r.Rax, r.Rdi, r.Rsi, r.Rdx = number, a, b, c }

func resultIn(r *registers) int64 { return int64(r.Rax) }

func stackIn(r *registers) uint64 { return r.Rsp }
