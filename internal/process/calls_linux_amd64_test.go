package process_test

import "golang.org/x/sys/unix"

var olderCalls = []systemCall{
	{"Read a, Update a", raw(unix.SYS_OPEN, "a", unix.O_RDWR)},
	{"Write file", raw(unix.SYS_CREAT, "file")},
	{"Stat a", raw(unix.SYS_STAT, "a")},
	{"Stat a", raw(unix.SYS_LSTAT, "a")},
	{"Stat a", raw(unix.SYS_ACCESS, "a")},
	{"Stat a", raw(unix.SYS_READLINK, "a")},
	{"Write a", raw(unix.SYS_UNLINK, "a")},
	{"Write a", raw(unix.SYS_RMDIR, "a")},
	{"Write node", raw(unix.SYS_MKNOD, "node")},
	{"MakeDir new", raw(unix.SYS_MKDIR, "new", 0o777)},
	{"Symlink soft", raw(unix.SYS_SYMLINK, "a", "soft")},
	{"Read a, Write b", raw(unix.SYS_LINK, "a", "b")},
	{"Read a, Write a, Write b", raw(unix.SYS_RENAME, "a", "b")},
	{"Unseen", raw(0x40000000|unix.SYS_OPEN, "a")}, // x32
}
