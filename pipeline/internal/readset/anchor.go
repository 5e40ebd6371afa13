package readset

import (
	"bytes"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/wug/wug/artifacts"
)

// Anchor is the folder that a read's path starts from. It lets the same read be checked
// in a moved experiment or another environment, and travel without an absolute path.
type Anchor struct {
	From string `json:"from"`
	// Dir is where that was, or "" once the set has left its machine.
	Dir string `json:"dir,omitempty"`
}

// The anchors.
const (
	Experiment = "experiment"
	Home       = "home"
	// System is the root, for paths that are alike on every machine, and Elsewhere for all others.
	System    = "system"
	Elsewhere = "elsewhere"
	// OnPath is for a program's name, which is looked for on PATH.
	OnPath = "PATH"
	// Prefix and a program's name is the installation that PATH finds it in.
	Prefix = "prefix of "
	// Named and a number is an absolute path that the task's key holds.
	Named = "named "
)

// Place is where a task's anchors lead.
type Place struct {
	// Dir is the experiment's folder.
	Dir string
	// Texts returns the task's command, parameters and hashed variables, in a fixed order.
	Texts func() []string
}

var absolutePath = regexp.MustCompile("(?:^|[\\s'\"`=:,;<>(\\[])(/[^\\s'\"`:,;<>|&()\\[\\]{}$*?\\\\]+)")

// NamedPaths returns the absolute paths in the task's texts.
func (p Place) NamedPaths() (paths []string) {
	for _, text := range p.Texts() {
		if strings.Contains(text, "/") {
			for _, match := range absolutePath.FindAllStringSubmatch(text, -1) {
				paths = append(paths, filepath.Clean(match[1]))
			}
		}
	}
	return paths
}

// Find returns where an anchor is now, or "" if nowhere.
func (p Place) Find(a Anchor) string {
	if name, ok := strings.CutPrefix(a.From, Prefix); ok {
		return PrefixOf(LookPath(name))
	}
	if number, ok := strings.CutPrefix(a.From, Named); ok {
		paths := p.NamedPaths()
		if i, err := strconv.Atoi(number); err == nil && i >= 0 && i < len(paths) {
			return paths[i]
		}
	}
	switch a.From {
	case Experiment:
		return p.Dir
	case Home:
		home, _ := os.UserHomeDir() // "" if there is none
		return home
	case System:
		return string(filepath.Separator)
	case Elsewhere:
		return a.Dir
	}
	return ""
}

// LookPath returns the program that a name means, or "".
func LookPath(name string) string {
	found, err := exec.LookPath(name)
	if err != nil || !filepath.IsAbs(found) {
		return ""
	}
	return found
}

// PrefixOf returns the installation that a program is in: the folder above its bin.
func PrefixOf(program string) string {
	if program == "" {
		return ""
	}
	dir := filepath.Dir(program)
	if filepath.Base(dir) == "bin" {
		return filepath.Dir(dir)
	}
	return dir
}

// OnDisk returns where an item was, or "" if that is not known.
func (i Item) OnDisk() string {
	if i.Dir == "" {
		return ""
	}
	return filepath.Join(i.Dir, filepath.FromSlash(i.Path))
}

// Name is what to call an item, in words that give away nothing of the machine's
// layout that its path does not.
func (i Item) Name() string {
	switch {
	case i.Path == "" || i.Path == ".":
		return "a file outside the experiment"
	case i.From == Experiment || i.From == OnPath:
		return i.Path
	case i.From == Home:
		return "~/" + i.Path
	case i.From == System:
		return "/" + i.Path
	}
	return "…/" + path.Base(i.Path)
}

// IsSystem reports whether a path is below a folder that the operating system fills.
func IsSystem(onDisk string) bool {
	top, rest, _ := strings.Cut(strings.TrimPrefix(onDisk, "/"), "/")
	switch top {
	case "usr": // containers keep a project in /usr/src, and some systems their users' homes
		second, _, _ := strings.Cut(rest, "/")
		return !slices.Contains([]string{"src", "app", "data", "home", "people", "users"}, second)
	case "etc", "bin", "sbin", "lib", "lib32", "lib64":
		return true
	}
	return strings.HasPrefix(onDisk, "/var/lib/")
}

// installedParts are in the paths of software that lies outside the system's folders.
var installedParts = []string{"/site-packages/", "/dist-packages/", "/lib/python3", "/lib/R/", "/conda-meta/", "-library/", "/renv/library/"}

// IsInstalled tells from its path alone whether a file or folder is part of some software.
func IsInstalled(onDisk string) bool {
	slashed := filepath.ToSlash(onDisk) + "/"
	return IsSystem(slashed) || slices.ContainsFunc(installedParts, func(part string) bool { return strings.Contains(slashed, part) })
}

// baseProgram has the shells and GNU's coreutils.
const baseProgram = " sh bash dash [ arch b2sum base32 base64 basename basenc cat chcon chgrp chmod chown chroot cksum comm cp csplit" +
	" cut date dd df dir dircolors dirname du echo env expand expr factor false fmt fold groups head hostid id install join kill link" +
	" ln logname ls md5sum mkdir mkfifo mknod mktemp mv nice nl nohup nproc numfmt od paste pathchk pinky pr printenv printf ptx pwd" +
	" readlink realpath rm rmdir runcon seq sha1sum sha224sum sha256sum sha384sum sha512sum shred shuf sleep sort split stat stdbuf" +
	" stty sum sync tac tail tee test timeout touch tr true truncate tsort tty uname unexpand uniq unlink users vdir wc which who whoami yes "

// IsBaseProgram reports whether a path is that of the system's own shell or core utilities.
func IsBaseProgram(onDisk string) bool {
	switch dir, name := path.Split(onDisk); dir {
	case "/bin/", "/usr/bin/", "/sbin/", "/usr/sbin/":
		return strings.Contains(baseProgram, " "+name+" ")
	}
	return false
}

// ThisMachine stands for this machine, and does not name it.
var ThisMachine = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/etc/machine-id") // many containers have none
	if len(bytes.TrimSpace(id)) == 0 {
		host, _ := os.Hostname()
		id = []byte(host)
	}
	return artifacts.Sum(append([]byte("wug machine "), id...)).Short()
})

// IsNamed reports whether the set depends on the paths that its task names.
func (s *Set) IsNamed() bool {
	return slices.ContainsFunc(s.Groups, func(g Group) bool { return strings.HasPrefix(g.From, Named) })
}

// Rename returns the set for a task with another command, in which its paths may come in another order or not at all.
func (s *Set) Rename(place Place) *Set {
	paths := place.NamedPaths()
	items := slices.Collect(Sets{s}.Items)
	for i, item := range items {
		if !strings.HasPrefix(item.From, Named) {
			continue
		}
		if at := slices.Index(paths, item.Dir); at >= 0 {
			items[i].From = Named + strconv.Itoa(at)
		} else {
			items[i].Anchor, items[i].Path = Absolute(item.OnDisk())
		}
	}
	return New(s.About, items)
}

// Absolute returns the anchor and path for a file that has no nearer anchor.
func Absolute(onDisk string) (Anchor, string) {
	volume := filepath.VolumeName(onDisk)
	anchor := Anchor{Elsewhere, volume + string(filepath.Separator)}
	if IsSystem(onDisk) {
		anchor.From = System
	}
	return anchor, strings.TrimPrefix(filepath.ToSlash(onDisk[len(volume):]), "/")
}
