package executor

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows/registry"

	"github.com/wug/wug/internal/problem"
)

// findShell returns the program to start for the first word of a stage's shell.
//
// Git for Windows keeps its bash and sh off the PATH by default, and the bash that
// is there is often WSL's launcher. That one runs the command in Linux, where the
// task's variables do not arrive, so it is used only if it is named by its path.
func findShell(name string) (string, error) {
	if plain := strings.TrimSuffix(strings.ToLower(name), ".exe"); plain != "bash" && plain != "sh" {
		return name, nil
	}
	if path, err := exec.LookPath(name); err == nil && !isWSLLauncher(path) {
		return path, nil
	}
	for _, dir := range gitFolders() {
		// Unlike the shells in usr\bin, those in bin put Git's sort, find and so on first on the PATH.
		if path, err := exec.LookPath(filepath.Join(dir, "bin", name)); err == nil {
			return path, nil
		}
	}
	return name, problem.Errorf("cannot find %s, and WSL's will not do: a task's variables do not reach it", name).
		Hintf("install Git for Windows, or name another program under shell")
}

// isWSLLauncher knows the two places where Windows puts it: System32, and
// WindowsApps for WSL from the Microsoft Store.
func isWSLLauncher(path string) bool {
	dir := filepath.Dir(path)
	return strings.EqualFold(dir, filepath.Join(os.Getenv("SystemRoot"), "System32")) || strings.EqualFold(filepath.Base(dir), "WindowsApps")
}

// gitFolders lists where Git for Windows may be: above the cmd\git.exe on the
// PATH, and where its installer noted that it put it.
func gitFolders() (dirs []string) {
	if git, err := exec.LookPath("git"); err == nil {
		dirs = append(dirs, filepath.Dir(filepath.Dir(git)))
	}
	for _, root := range []registry.Key{registry.CURRENT_USER, registry.LOCAL_MACHINE} {
		key, err := registry.OpenKey(root, `Software\GitForWindows`, registry.QUERY_VALUE)
		if err != nil {
			continue
		}
		if dir, _, err := key.GetStringValue("InstallPath"); err == nil {
			dirs = append(dirs, dir)
		}
		_ = key.Close() // it was only read
	}
	return dirs
}
