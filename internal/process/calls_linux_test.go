//go:build amd64 || arm64

package process_test

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

func open(path string, flags int) int {
	fd, _ := unix.Open(path, flags, 0o666)
	return fd
}

// raw makes a call whose arguments are numbers and strings.
func raw(number uintptr, args ...any) func() {
	return func() {
		var words [6]uintptr
		var pins runtime.Pinner
		defer pins.Unpin()
		for i, arg := range args {
			switch arg := arg.(type) {
			case int:
				words[i] = uintptr(arg)
			case string:
				text, _ := unix.BytePtrFromString(arg)
				pins.Pin(text)
				words[i] = uintptr(unsafe.Pointer(text))
			}
		}
		_, _, _ = unix.Syscall6(number, words[0], words[1], words[2], words[3], words[4], words[5])
	}
}

// dir is the descriptor under which the first of the calls opens that folder.
const here, dir = unix.AT_FDCWD, 100

type systemCall struct {
	want string
	make func()
}

// calls are made in a folder that has file, dir/deep, and link, which leads to dir/deep.
var calls = append([]systemCall{
	{"List dir", func() { _ = unix.Dup3(open("dir", unix.O_DIRECTORY), dir, 0) }},
	{"Read file", raw(unix.SYS_OPENAT, here, ".//file", 0)},
	{"Read dir/a", raw(unix.SYS_OPENAT, dir, "a", 0)},
	{"Read file, Update file", raw(unix.SYS_OPENAT, here, "file", unix.O_RDWR)},
	{"Write file", raw(unix.SYS_OPENAT, here, "file", unix.O_RDWR|unix.O_TRUNC)},
	{"Update file", raw(unix.SYS_OPENAT, here, "file", unix.O_WRONLY)},
	{"Write file", raw(unix.SYS_OPENAT, here, "file", unix.O_RDWR|unix.O_CREAT|unix.O_EXCL)},
	{"Stat dir", raw(unix.SYS_OPENAT, here, "dir/", unix.O_PATH|unix.O_DIRECTORY)},
	{"Stat dir", raw(unix.SYS_OPENAT, here, "dir", unix.O_TMPFILE|unix.O_RDWR)},
	{"Update dir/a", func() {
		_, _ = unix.Openat2(dir, "/a", &unix.OpenHow{Flags: unix.O_WRONLY, Resolve: unix.RESOLVE_IN_ROOT})
	}},
	{"Stat dir/a", raw(unix.SYS_NEWFSTATAT, dir, "a")},
	{"", raw(unix.SYS_NEWFSTATAT, dir, "", 0, unix.AT_EMPTY_PATH)},
	{"Stat a", raw(unix.SYS_STATX, here, "a", unix.AT_EMPTY_PATH)},
	{"Stat a", raw(unix.SYS_FACCESSAT, here, "a")},
	{"Stat a", raw(unix.SYS_FACCESSAT2, here, "a")},
	{"Stat link", raw(unix.SYS_READLINKAT, here, "link")},
	{"Exec a", raw(unix.SYS_EXECVE, "a")},
	{"Exec dir", raw(unix.SYS_EXECVEAT, dir, "", 0, 0, unix.AT_EMPTY_PATH)},
	{"Write a", raw(unix.SYS_TRUNCATE, "a")},
	{"Write dir/a", raw(unix.SYS_UNLINKAT, dir, "a")},
	{"Write dir/node", raw(unix.SYS_MKNODAT, dir, "node")},
	{"MakeDir dir/new", raw(unix.SYS_MKDIRAT, dir, "new", 0o777)},
	{"Symlink dir/soft", raw(unix.SYS_SYMLINKAT, "a", dir, "soft")},
	{"Read a, Write dir/b", raw(unix.SYS_LINKAT, here, "a", dir, "b")},
	{"Read a, Write a, Write dir/b", raw(unix.SYS_RENAMEAT, here, "a", dir, "b")},
	{"Read dir/b, Read a, Write a, Write dir/b", raw(unix.SYS_RENAMEAT2, here, "a", dir, "b", unix.RENAME_EXCHANGE)},
	{"Debug", raw(unix.SYS_PTRACE, unix.PTRACE_ATTACH, -1)},
	{"Unseen", raw(unix.SYS_CHROOT, "missing")},

	{"Read link/a", func() { open("link/a", 0) }},
	{"Read a", func() { open("dir/deep/../../a", 0) }},
	{"Stat link, Read dir/a", func() { open("link/../a", 0) }},
	{"Stat link, Read dir", func() { open("link/..", 0) }},
	{"Stat missing", func() { open("missing/../file", 0) }},
	{"Read dir/a", func() { open(fmt.Sprint("/dev/fd/", dir, "/a"), 0) }},
	{"Read a", func() { open("/proc/self/cwd/a", 0) }},
	{"Read a\n\xff b", func() { open("a\n\xff b", 0) }},
	{"Read " + strings.Repeat("long/", 700) + "a", func() { open(strings.Repeat("long/", 700)+"a", 0) }},
	{"", func() { open(strings.Repeat("long/", 900), 0) }},
	{"", raw(unix.SYS_OPENAT, here, 0)},
	{"", raw(unix.SYS_OPENAT, dir+1, "a")},
	{"Read a", func() { // the path ends where memory does
		size := os.Getpagesize()
		pages, _ := unix.Mmap(-1, 0, 2*size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
		pages[size-2] = 'a'
		_ = unix.Mprotect(pages[size:], unix.PROT_NONE)
		raw(unix.SYS_OPENAT, here, int(uintptr(unsafe.Pointer(&pages[size-2]))))()
	}},
}, olderCalls...)
