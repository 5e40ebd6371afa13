package executor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGitsBashComesBeforeWSLs(t *testing.T) {
	root := t.TempDir()
	for _, program := range []string{
		`Windows\System32\bash.exe`, `Microsoft\WindowsApps\bash.exe`, `cygwin\bash.exe`,
		`Git\cmd\git.exe`, `Git\bin\bash.exe`, `Git\bin\sh.exe`,
	} {
		path := filepath.Join(root, program)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("SystemRoot", filepath.Join(root, "WINDOWS"))
	inRoot := strings.NewReplacer("~", root).Replace
	for _, c := range []struct{ path, name, want string }{
		{`~\Windows\system32;~\Git\cmd`, "bash", `~\Git\bin\bash.exe`},
		{`~\Microsoft\WindowsApps;~\Git\cmd`, "bash.exe", `~\Git\bin\bash.exe`},
		{`~\Git\cmd`, "sh", `~\Git\bin\sh.exe`},
		{`~\cygwin;~\Git\cmd`, "bash", `~\cygwin\bash.exe`},
		{`~\Git\cmd`, `~\Windows\System32\bash.exe`, `~\Windows\System32\bash.exe`},
		{`~\Git\cmd`, "python", "python"},
	} {
		t.Setenv("PATH", inRoot(c.path))
		if got, err := findShell(inRoot(c.name)); err != nil || got != inRoot(c.want) {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}

	// Without git on the PATH, only a Git that is installed on this machine will do.
	t.Setenv("PATH", inRoot(`~\Windows\System32`))
	if got, err := findShell("bash"); err == nil && strings.HasPrefix(got, root) {
		t.Errorf("got WSL's launcher, %s", got)
	}
}
