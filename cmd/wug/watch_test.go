//go:build linux

package main_test

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wug/wug/internal/testenv"
)

// TestWatching runs testdata/watch once on each source of events. PATH has only $WORK/bin,
// the system's folders and wug. Besides the commands of TestScripts, a script has:
//
//	sh LINE             run a line of bash
//	runs DIR [TASK...]  wug run must run just these tasks, and leave nothing to do
//	stale DIR TEXT      wug status must find something stale, and say this
func TestWatching(t *testing.T) {
	bin := filepath.Dir(testenv.Wug(t))
	testdata := filepath.Join(testenv.Root(t), "cmd", "wug", "testdata")
	for name, source := range map[string]string{"listener": "", "ptrace": "ptrace"} {
		t.Run(name, func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir: filepath.Join("testdata", "watch"),
				Setup: func(env *testscript.Env) error {
					env.Setenv("OUTER_PATH", env.Getenv("PATH"))
					env.Setenv("PATH", filepath.Join(env.WorkDir, "bin")+":/usr/bin:/bin:"+bin)
					env.Setenv("HOME", filepath.Join(env.WorkDir, "alice"))
					env.Setenv("TESTDATA", testdata)
					env.Setenv("WUG_WATCH", source)
					env.Values[tKey{}] = env.T()
					return os.MkdirAll(env.Getenv("HOME"), 0o777)
				},
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"exits": exits, "need": need, "append": appendLine, "sh": bashLine, "runs": runsJust, "stale": isStale,
				},
			})
		})
	}
}

func bashLine(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("bash", "-euo", "pipefail", "-c", args[0]))
}

var taskRan = regexp.MustCompile(`"id":"([^"]+)","outcome":"ran"`)

func runsJust(ts *testscript.TestScript, _ bool, args []string) {
	_ = ts.Exec("wug", "status", args[0]) // a failure's log then has the reasons
	ts.Check(ts.Exec("wug", "run", args[0], "--json", "--accept"))
	var ran []string
	for _, match := range taskRan.FindAllStringSubmatch(ts.ReadFile("stdout"), -1) {
		ran = append(ran, match[1])
	}
	slices.Sort(ran)
	if want := slices.Sorted(slices.Values(args[1:])); !slices.Equal(slices.Compact(ran), want) {
		ts.Fatalf("ran %v, want %v", ran, want)
	}
	ts.Check(ts.Exec("wug", "status", args[0]))
}

func isStale(ts *testscript.TestScript, _ bool, args []string) {
	exits(ts, false, []string{"1", "wug", "status", args[0]})
	if !strings.Contains(ts.ReadFile("stdout"), args[1]) {
		ts.Fatalf("the status does not say %q", args[1])
	}
}

// workers has threads that keep the watcher busy, and processes of each kind. Each adds its
// number to $LAB/pids, unless the checkpoint says that this is the second attempt.
const workers = `import multiprocessing, os, pathlib, threading

def work():
    with open(os.environ["LAB"] + "/pids", "a") as pids:
        print(os.getpid(), file=pids)
    while True:
        os.stat("/usr")

if __name__ == "__main__":
    saved = pathlib.Path(os.environ["CHECKPOINT"], "saved")
    if not saved.exists():
        saved.touch()
        for kind in "fork", "spawn":
            multiprocessing.get_context(kind).Process(target=work).start()
        threading.Thread(target=work).start()
        work()
    pathlib.Path("out").write_text("resumed")
`

func TestPromise07And08WhileWatching(t *testing.T) {
	const direct = `CHECKPOINT=$WUG_CHECKPOINT /usr/bin/python3 workers.py`
	const nested = `mv inner.yaml experiment.yaml; CHECKPOINT=$WUG_CHECKPOINT "$WUG" run; cp results/s/out out`
	testenv.Need(t, "/usr/bin/python3")
	for _, source := range []string{"", "ptrace"} {
		for name, run := range map[string]string{"workers": direct, "nested": nested} {
			for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
				t.Run(cmp.Or(source, "listener")+"/"+name+"/"+signal.String(), func(t *testing.T) {
					v := newVictim(t, "stages: {s: {inputs: [workers.py, inner.yaml], pass: [LAB, WUG], outputs: [out], run: '"+run+"'}}")
					v.write("inner.yaml", "stages: {s: {inputs: [workers.py], pass: [LAB, CHECKPOINT], outputs: [out], run: /usr/bin/python3 workers.py}}")
					v.write("workers.py", workers)
					t.Setenv("WUG_WATCH", source)
					t.Setenv("WUG", v.bin)
					cmd, out := v.start(v.bin, "run")
					v.await(time.Minute, "the workers", func() bool { return len(v.lines("pids")) == 4 })
					v.must(cmd.Process.Signal(signal))
					v.awaitNoSleepers(10 * time.Second)
					if cmd.Wait() == nil || v.read("results/s/out") != "" {
						t.Fatalf("%s, want a failure and no result\n%s", cmd.ProcessState, out)
					}
					if v.run(); v.read("results/s/out") != "resumed" {
						t.Errorf("the second run gave %q", v.read("results/s/out"))
					}
				})
			}
		}
	}
}
