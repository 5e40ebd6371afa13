//go:build linux && (amd64 || arm64)

package trace

import "golang.org/x/sys/unix"

// call is a system call that is being held.
type call struct {
	pid    int
	number uint32
	arch   uint32
	args   [6]uint64
}

// x32 is set in the numbers of amd64's calls with 32-bit pointers.
const x32 = 0x40000000

// A name says which arguments of a call name a file: a folder's descriptor, and a path.
type name struct{ folder, path int }

// cwd stands for the folder in a call that takes none.
const cwd = -1

var (
	plain    = name{cwd, 0}
	inFolder = name{0, 1}
)

// A meaning reports the accesses of a call.
type meaning func(*reporter, *call)

// meanings has the calls that the filter holds, with those of olderMeanings.
var meanings = func() map[uint32]meaning {
	all := olderMeanings()
	for number, m := range map[uint32]meaning{
		unix.SYS_OPENAT:     opens(inFolder, 2),
		unix.SYS_OPENAT2:    openat2,
		unix.SYS_EXECVE:     does(plain, Exec),
		unix.SYS_EXECVEAT:   does(inFolder, Exec),
		unix.SYS_NEWFSTATAT: does(inFolder, Stat),
		unix.SYS_STATX:      does(inFolder, Stat),
		unix.SYS_FACCESSAT:  does(inFolder, Stat),
		unix.SYS_FACCESSAT2: does(inFolder, Stat),
		unix.SYS_READLINKAT: does(inFolder, Stat),
		unix.SYS_CHDIR:      does(plain, Stat),
		unix.SYS_TRUNCATE:   does(plain, Write),
		unix.SYS_UNLINKAT:   does(inFolder, Write),
		unix.SYS_MKNODAT:    does(inFolder, Write),
		unix.SYS_MKDIRAT:    does(inFolder, MakeDir),
		unix.SYS_SYMLINKAT:  does(name{1, 2}, Symlink),
		unix.SYS_LINKAT:     both(does(inFolder, Read), does(name{2, 3}, Write)),
		unix.SYS_RENAMEAT:   renames(inFolder, name{2, 3}),
		unix.SYS_RENAMEAT2:  renameat2,
		unix.SYS_PTRACE:     debugs,

		// After these, a path may mean another file to the caller than to us.
		unix.SYS_CHROOT:     unseen,
		unix.SYS_PIVOT_ROOT: unseen,
		unix.SYS_SETNS:      unseen,

		unix.SYS_OPEN_BY_HANDLE_AT: unseen,
	} {
		all[number] = m
	}
	return all
}()

func (r *reporter) report(c *call) {
	if c.arch != nativeArch || c.number&x32 != 0 && int32(c.number) >= 0 {
		unseen(r, c)
	} else if m := meanings[c.number]; m != nil {
		m(r, c)
	}
}

func does(n name, ops ...Op) meaning {
	return func(r *reporter, c *call) { r.named(c, n, false, ops) }
}

func both(first, second meaning) meaning {
	return func(r *reporter, c *call) {
		first(r, c)
		second(r, c)
	}
}

func renames(from, to name) meaning { return both(does(from, Read, Write), does(to, Write)) }

func renameat2(r *reporter, c *call) {
	to := name{2, 3}
	if c.args[4]&unix.RENAME_EXCHANGE != 0 {
		does(to, Read)(r, c)
	}
	renames(inFolder, to)(r, c)
}

func opens(n name, flags int) meaning {
	return func(r *reporter, c *call) { r.named(c, n, false, opsOfOpen(c.args[flags])) }
}

func openat2(r *reporter, c *call) {
	var how unix.OpenHow
	if err := readMemory(c.pid, c.args[2], bytesOf(&how)); err != nil {
		r.failed(c.pid, err)
		return
	}
	r.named(c, inFolder, how.Resolve&unix.RESOLVE_IN_ROOT != 0, opsOfOpen(how.Flags))
}

func opsOfOpen(flags uint64) []Op {
	has := func(all uint64) bool { return flags&all == all }
	switch {
	case has(unix.O_PATH), has(unix.O_TMPFILE): // the second names a folder, and makes a file with no name
		return []Op{Stat}
	case has(unix.O_DIRECTORY):
		return []Op{List}
	case has(unix.O_TRUNC), has(unix.O_CREAT | unix.O_EXCL):
		return []Op{Write}
	case flags&unix.O_ACCMODE == unix.O_WRONLY:
		return []Op{Update}
	case has(unix.O_RDWR), has(unix.O_CREAT):
		return []Op{Read, Update}
	}
	return []Op{Read}
}

func debugs(r *reporter, c *call) {
	switch c.args[0] {
	case unix.PTRACE_TRACEME, unix.PTRACE_ATTACH, unix.PTRACE_SEIZE:
		r.see(Access{Op: Debug, PID: c.pid})
	}
}

func unseen(r *reporter, c *call) { r.see(Access{Op: Unseen, PID: c.pid}) }
