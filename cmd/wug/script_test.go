package main_test

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wug/wug/internal/testenv"
)

// TestScripts runs testdata/script against the real binary. Besides the usual
// commands, a script has:
//
//	exits N COMMAND...   run a command, which must end with that status
//	need PROGRAM         skip the script if the program is missing, or fail under CI
//	append FILE LINE     add a line to a file
//	copy FOLDER NEW      copy a folder
func TestScripts(t *testing.T) {
	bin := filepath.Dir(testenv.Wug(t))
	released := filepath.Join(testenv.Root(t), "cmd", "wug", "testdata", "released")
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("RELEASED", released)
			env.Values[tKey{}] = env.T()
			if runtime.GOOS == "windows" {
				needUnixPrograms(env.T().(testing.TB))
			}
			return os.Mkdir(env.Getenv("HOME"), 0o777)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "need": need, "append": appendLine, "copy": copyFolder},
	})
}

type tKey struct{}

var (
	started    = regexp.MustCompile(`(?m)^(?:! )?(?:exec|exits \d+) (\w\S*)`)
	runsAStage = regexp.MustCompile(`\brun: `)
)

// needUnixPrograms is need for what a script takes for granted: each program that
// it starts, bash if a stage of it runs a command, and symbolic links.
func needUnixPrograms(t testing.TB) {
	script, err := os.ReadFile(filepath.Join("testdata", "script", path.Base(t.Name())+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	if runsAStage.Match(script) {
		testenv.Need(t, "bash")
	}
	if bytes.Contains(script, []byte("\nsymlink ")) {
		testenv.NeedLinks(t)
	}
	for _, match := range started.FindAllSubmatch(script, -1) {
		if program := string(match[1]); program != "wug" && path.Dir(program) == "." {
			testenv.Need(t, program)
		}
	}
}

func appendLine(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(ts.ReadFile(args[0])+args[1]+"\n"), 0o666))
}

func copyFolder(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}

func need(ts *testscript.TestScript, _ bool, args []string) {
	testenv.Need(ts.Value(tKey{}).(testing.TB), args[0])
}
