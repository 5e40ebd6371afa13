// Package trace reports the file accesses of a command and of all its descendants.
//
// A seccomp filter, which no descendant can shed, holds each call that names a
// file. The held calls come from one of two sources: the kernel's listener, which
// is fast, or ptrace, which needs no recent kernel. The package guards against
// oversight, and is no sandbox: a command that wants to can mislead it.
package trace

import "strconv"

// Op is what a command is about to do. The attempt may yet fail.
type Op int

const (
	// Read is an open that can read the old contents, or the source of a link or rename.
	Read Op = iota
	// List is an open with O_DIRECTORY. A folder opened without that flag is a Read.
	List
	// Exec is the start of a program, or of the interpreter on its #! line.
	Exec
	// Stat is a look at a name: stat, access, readlink, chdir, or an open with O_PATH.
	Stat
	// Update is an open that may write or create the file, and keeps its contents. If it
	// can read too, it follows a Read.
	Update
	// Write is an open that leaves no old contents, or a call that truncates,
	// removes or replaces the name. The source of a rename is one, after its Read.
	Write
	// MakeDir is the making of a folder.
	MakeDir
	// Symlink is the making of a link. The path is the link's own.
	Symlink
	// Debug is a call of ptrace to attach or to be traced. It has no path.
	Debug
	// Unseen is an access whose file cannot be told: the process forbids reading its
	// memory, makes 32-bit calls, or changes its root folder. It has no path.
	Unseen
)

func (op Op) String() string {
	names := [...]string{"Read", "List", "Exec", "Stat", "Update", "Write", "MakeDir", "Symlink", "Debug", "Unseen"}
	if op < 0 || int(op) >= len(names) {
		return "Op(" + strconv.Itoa(int(op)) + ")"
	}
	return names[op]
}

// Access is one use of a file.
type Access struct {
	Op Op
	// Path is absolute and clean. Links are followed only before a "..", which is
	// then reported as a Stat of the link, and where they stand for the caller's own
	// descriptors and folders, as /dev/fd/3 and /proc/self/cwd do.
	Path string
	// PID is the calling thread. It is 0 for the command's first program, which is
	// reported before there is a process.
	PID int
}
