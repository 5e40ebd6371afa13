//go:build linux && (amd64 || arm64)

package trace

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// reporter turns the arguments of calls into accesses.
type reporter struct {
	see    func(Access)
	buffer [unix.PathMax]byte
}

// named reports ops on the file that a call names. If rooted, even an absolute
// path starts at the folder.
func (r *reporter) named(c *call, n name, rooted bool, ops []Op) {
	path, err := r.readPath(c.pid, c.args[n.path])
	if err != nil {
		r.failed(c.pid, err)
		return
	}
	if path == "" && ops[0] != Exec {
		return // it is about a file that is open already
	}
	if rooted || !filepath.IsAbs(path) {
		link := "cwd"
		if n.folder != cwd && int32(c.args[n.folder]) != unix.AT_FDCWD {
			link = "fd/" + strconv.Itoa(int(int32(c.args[n.folder])))
		}
		folder, err := r.procLink(c.pid, link)
		if err != nil {
			r.failed(c.pid, err)
			return
		}
		path = folder + "/" + path
	}
	path, reachable := r.clean(c.pid, r.throughOwnLinks(c.pid, path))
	if !reachable {
		return
	}
	for _, op := range ops {
		r.see(Access{op, path, c.pid})
	}
	if ops[0] == Exec {
		r.interpreters(c.pid, path, "")
	}
}

// failed reports a call that could not be read, unless it reaches no file anyway: the
// caller has been killed, or gave a bad address or descriptor.
func (r *reporter) failed(pid int, err error) {
	if errors.Is(err, unix.EFAULT) || errors.Is(err, unix.ENOENT) || errors.Is(readMemory(pid, 0, r.buffer[:1]), unix.ESRCH) {
		return
	}
	r.see(Access{Op: Unseen, PID: pid})
}

// procLink returns the file behind a process's "cwd", "root" or "fd/3".
func (r *reporter) procLink(pid int, link string) (string, error) {
	n, err := unix.Readlink("/proc/"+strconv.Itoa(pid)+"/"+link, r.buffer[:])
	if err != nil {
		return "", err
	}
	if r.buffer[0] != '/' {
		return "", unix.ENOENT // a pipe or a socket
	}
	return string(r.buffer[:n]), nil
}

var ownLink = regexp.MustCompile(`^(?:/dev/(fd/\d+)|/proc/(?:self|thread-self)/(fd/\d+|cwd|root))(/.*)?$`)

// throughOwnLinks follows the links that would lead elsewhere for any other process.
func (r *reporter) throughOwnLinks(pid int, path string) string {
	if !strings.HasPrefix(path, "/proc/") && !strings.HasPrefix(path, "/dev/fd/") {
		return path
	}
	if m := ownLink.FindStringSubmatch(path); m != nil {
		if target, err := r.procLink(pid, m[1]+m[2]); err == nil && !strings.HasSuffix(target, " (deleted)") {
			return target + m[3]
		}
	}
	return path
}

// clean cleans an absolute path as the kernel walks it: "link/.." is the folder above the
// link's target, and "missing/.." leads nowhere. Either name decides which file is
// meant, so it is reported.
func (r *reporter) clean(pid int, path string) (cleaned string, reachable bool) {
	for path += "/"; ; {
		before, after, found := strings.Cut(path, "/../")
		if !found {
			return filepath.Clean(path), true
		}
		before = filepath.Clean(before + "/")
		if info, err := os.Lstat(before); err != nil || !info.IsDir() {
			r.see(Access{Stat, before, pid})
			if before, err = filepath.EvalSymlinks(before + "/"); err != nil {
				return "", false
			}
		}
		path = filepath.Dir(before) + "/" + after
	}
}

// firstProgram reports the exec that starts cmd, which neither source can hold.
func (r *reporter) firstProgram(cmd *exec.Cmd) error {
	if cmd.Err != nil {
		return cmd.Err
	}
	dir, err := filepath.Abs(cmd.Dir)
	if err != nil {
		return err
	}
	return survive(func() error {
		if path, reachable := r.clean(0, under(dir, cmd.Path)); reachable {
			r.see(Access{Exec, path, 0})
			r.interpreters(0, path, dir)
		}
		return nil
	})
}

func under(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return dir + "/" + path
}

// interpreters reports the programs that the kernel itself opens to run a script.
// An empty dir stands for the process's working folder.
func (r *reporter) interpreters(pid int, path, dir string) {
	const deepest = 5 // an interpreter may be a script too, up to the kernel's limit
	for range deepest {
		next := r.interpreter(path)
		if next == "" {
			return
		}
		var err error
		if dir == "" && !filepath.IsAbs(next) {
			if dir, err = r.procLink(pid, "cwd"); err != nil {
				r.failed(pid, err)
				return
			}
		}
		var reachable bool
		if path, reachable = r.clean(pid, under(dir, next)); !reachable {
			return
		}
		r.see(Access{Exec, path, pid})
	}
}

// interpreter returns the first word of a program's #! line, if it has one.
func (r *reporter) interpreter(path string) string {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil || info.Mode&unix.S_IFMT != unix.S_IFREG || info.Mode&0o111 == 0 {
		return ""
	}
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "" // nor could an interpreter read it
	}
	defer unix.Close(file)
	const longest = 256 // BINPRM_BUF_SIZE
	n, _ := unix.Read(file, r.buffer[:longest])
	line, isScript := bytes.CutPrefix(r.buffer[:max(n, 0)], []byte("#!"))
	if !isScript {
		return ""
	}
	line = bytes.TrimLeft(line, " \t")
	if end := bytes.IndexAny(line, " \t\n\x00"); end >= 0 {
		line = line[:end]
	}
	return string(line)
}
