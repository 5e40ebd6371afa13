//go:build amd64 || arm64

package process_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sys/unix"

	"github.com/wug/wug/internal/process"
	"github.com/wug/wug/internal/testenv"
	"github.com/wug/wug/internal/trace"
)

// sources gives the value of WUG_WATCH for each source.
var sources = map[string]string{"best": "", "ptrace": "ptrace"}

// lab is a folder in which to watch commands.
type lab struct {
	*testing.T
	dir   string
	guard *process.Guard
}

func onEachSource(t *testing.T, test func(lab)) {
	for name, choice := range sources {
		t.Run(name, func(t *testing.T) {
			t.Setenv("WUG_WATCH", choice)
			if err := process.CanWatch(); err != nil && !testenv.CI() {
				t.Skip(err)
			}
			l := lab{T: t, guard: new(process.Guard)}
			defer l.guard.Close()
			var err error
			l.dir, err = filepath.EvalSymlinks(t.TempDir())
			l.must(err)
			test(l)
		})
	}
}

func (l lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l lab) sh(script string) *exec.Cmd { return l.command("/bin/sh", "-c", script) }

func (l lab) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = l.dir
	return cmd
}

// act returns the test binary, which is a static Go program, in one of its roles.
func (l lab) act(role string) *exec.Cmd {
	cmd := act(l.T, role)
	cmd.Dir = l.dir
	return cmd
}

// watch runs a command that must succeed. It returns the accesses that have no path or
// one inside the lab, as "Read a/b", and what the command printed.
func (l lab) watch(cmd *exec.Cmd) (seen []string, printed string) {
	l.Helper()
	var out bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &out
	if err := l.guard.Watch(l.Context(), cmd, func(a trace.Access) {
		if name, inside := strings.CutPrefix(a.Path, l.dir+"/"); inside || a.Path == "" {
			seen = append(seen, strings.TrimSpace(a.Op.String()+" "+name))
		}
	}); err != nil {
		l.Fatalf("%v\n%s", err, &out)
	}
	return seen, out.String()
}

func (l lab) sees(cmd *exec.Cmd, want ...string) (printed string) {
	l.Helper()
	seen, printed := l.watch(cmd)
	for _, access := range want {
		if !slices.Contains(seen, access) {
			l.Errorf("%s is not in %q\n%s", access, seen, printed)
		}
	}
	return printed
}

// roles are what the test binary does when it is the command.
var roles = map[string]func(){
	"calls": func() {
		for _, c := range calls {
			c.make()
		}
	},
	"trampoline": func() {
		if err := unix.Mount("from", "onto", "", unix.MS_BIND, ""); err != nil {
			panic(err)
		}
		panic(unix.Exec("/bin/sh", []string{"sh", "-c", ": <onto/file"}, nil))
	},
	"secretive": func() {
		_ = unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0)
		open("secret", 0)
	},
	"ring": func() {
		_, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, 0, 0)
		fmt.Print(unix.ErrnoName(errno))
	},
	"watcher": func() {
		var guard process.Guard
		defer guard.Close()
		fmt.Print(guard.Watch(context.Background(), exec.Command("/bin/sh", "-c", "true <inner & wait"), func(a trace.Access) {
			if filepath.Base(a.Path) == "inner" {
				fmt.Println(a.Op)
			}
		}))
	},
	"starter": func() {
		var guard process.Guard
		for range 8 {
			go func() {
				for {
					cmd := exec.Command("/bin/sh", "-c", "echo")
					cmd.Dir, cmd.Stdout = "/", os.Stdout
					_ = guard.Watch(context.Background(), cmd, func(trace.Access) {})
				}
			}()
		}
		select {}
	},
}

func playRole(name string) bool {
	role, found := roles[name]
	if found {
		role()
	}
	return found
}

func TestWatchTellsEachKindOfCall(t *testing.T) {
	onEachSource(t, func(l lab) {
		l.must(l.sh("mkdir -p dir/deep; ln -s dir/deep link; : >file").Run())
		var want []string
		for _, c := range calls {
			if c.want != "" {
				want = append(want, strings.Split(c.want, ", ")...)
			}
		}
		seen, _ := l.watch(l.act("calls"))
		if diff := cmp.Diff(want, seen); diff != "" {
			l.Error(diff)
		}
	})
}

func TestWatchFollowsTheWorkingFolder(t *testing.T) {
	onEachSource(t, func(l lab) {
		l.must(l.sh("mkdir dir").Run())
		l.sees(l.sh("test -e a; cd dir; test ! -e a"), "Stat a", "Stat dir", "Stat dir/a")
	})
}

func TestWatchTellsInterpreters(t *testing.T) {
	onEachSource(t, func(l lab) {
		l.must(l.sh(`ln -s /bin/sh shell; echo "#! $PWD/shell -e" >middle; echo '#!middle' >script; chmod +x middle script`).Run())
		for _, cmd := range []*exec.Cmd{l.command("./script"), l.sh("./script; :")} {
			seen, _ := l.watch(cmd)
			if diff := cmp.Diff([]string{"Exec script", "Exec middle", "Exec shell", "Read middle"}, seen); diff != "" {
				l.Error(diff)
			}
		}
	})
}

func TestWatchHoldsTheCallerAndNeverOverlaps(t *testing.T) {
	onEachSource(t, func(l lab) {
		var inside atomic.Int32
		cmd := l.sh(`for i in 1 2 3 4 5 6 7 8; do cat late$i & done; wait`)
		var out bytes.Buffer
		cmd.Stdout = &out
		l.must(l.guard.Watch(l.Context(), cmd, func(a trace.Access) {
			if inside.Add(1) != 1 {
				l.Error("calls of see overlap")
			}
			defer inside.Add(-1)
			if strings.HasPrefix(a.Path, l.dir+"/late") {
				_ = os.WriteFile(a.Path, []byte("x"), 0o666)
			}
		}))
		if out.String() != "xxxxxxxx" {
			l.Errorf("the command read %q", &out)
		}
	})
}

func TestWatchFollowsPythonsThreadsAndProcesses(t *testing.T) {
	python := testenv.Python(t)
	onEachSource(t, func(l lab) {
		l.sees(l.command(python, "-c", `
import multiprocessing as mp, os, subprocess, threading
t = threading.Thread(target=os.path.exists, args=["thread"]); t.start(); t.join()
for how in "fork", "spawn", "forkserver":
    p = mp.get_context(how).Process(target=os.path.exists, args=[how]); p.start(); p.join()
subprocess.run(["cat", "vfork"])
threading.Thread(target=os.execv, args=["/bin/sh", ["sh", "-c", "test ! -e exec"]]).start()
threading.Event().wait()`), "Stat thread", "Stat fork", "Stat spawn", "Stat forkserver", "Read vfork", "Stat exec")
	})
}

func TestWatchFollowsWorkLeftInTheBackground(t *testing.T) {
	onEachSource(t, func(l lab) {
		l.sees(l.sh(`(while kill -0 $$; do :; done; test -e late) &`), "Stat late")
	})
}

// The workers of an R cluster are such orphans. Where Yama is on, wug has to adopt them.
func TestWatchFollowsAnOrphanAndLetsItEnd(t *testing.T) {
	onEachSource(t, func(l lab) {
		l.must(unix.Mkfifo(filepath.Join(l.dir, "orphaned"), 0o666))
		l.sees(l.sh(`(read -r pid <orphaned && test -e late & echo $! >pid); read -r pid <pid; echo >orphaned
			while grep -qs "^$pid ([^)]*) \([^Z]\|Z $PPID \)" /proc/$pid/stat; do :; done`), "Stat late")
	})
}

func TestWatchEndsDaemons(t *testing.T) {
	testenv.Need(t, "setsid")
	onEachSource(t, func(l lab) {
		l.must(unix.Mkfifo(filepath.Join(l.dir, "ready"), 0o666))
		_, pid := l.watch(l.sh(`(setsid sh -c 'echo $$ >ready; exec sleep 600' >/dev/null 2>&1 &); read -r pid <ready; printf $pid`))
		if stat, err := os.ReadFile("/proc/" + pid + "/stat"); err == nil && !bytes.Contains(stat, []byte(") Z ")) {
			l.Errorf("it lives: %s", stat)
		}
	})
}

func TestWatchKeepsStatusesAndSignals(t *testing.T) {
	onEachSource(t, func(l lab) {
		for script, want := range map[string]string{
			"exit 3":                              "exit status 3",
			"kill $$":                             "signal: terminated",
			"kill -9 $$":                          "signal: killed",
			"trap 'exit 4' TRAP; kill -s TRAP $$": "exit status 4",
			"sh -c 'kill $$'; exit $?":            "exit status 143",
			`(until grep -q ') [Tt] ' /proc/$$/stat; do :; done; cat /dev/null; : >woken; while kill -s CONT $$; do :; done) &
			kill -s STOP $$; test -e woken && exit 5`: "exit status 5",
		} {
			err := l.guard.Watch(l.Context(), l.sh(script), func(trace.Access) {})
			if exit, _ := errors.AsType[*exec.ExitError](err); exit == nil || exit.Error() != want {
				l.Errorf("%s: got %v, want %s", script, err, want)
			}
		}
	})
}

// A shell takes an interrupted stat for a missing file, and the end of a child interrupts.
func TestWatchDoesNotLetAChildsEndFailACall(t *testing.T) {
	onEachSource(t, func(l lab) {
		_, printed := l.watch(l.sh(`
for round in $(seq 200); do
	: & : & : &
	for i in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20; do test -d / || echo missed; done
done; wait`))
		if printed != "" {
			l.Errorf("%d calls failed", strings.Count(printed, "\n"))
		}
	})
}

func TestWatchCanBeCancelled(t *testing.T) {
	onEachSource(t, func(l lab) {
		ctx, cancel := context.WithCancel(l.Context())
		defer cancel()
		err := l.guard.Watch(ctx, l.sh("sleep 600 & while :; do test -e ready; done"), func(a trace.Access) {
			if filepath.Base(a.Path) == "ready" {
				cancel()
			}
		})
		if !errors.Is(err, context.Canceled) {
			l.Error(err)
		}
	})
}

func TestWatchReturnsAFailureToStart(t *testing.T) {
	onEachSource(t, func(l lab) {
		nowhere := l.sh(":")
		nowhere.Dir = filepath.Join(l.dir, "missing")
		for _, cmd := range []*exec.Cmd{l.command("./missing"), nowhere} {
			if err := l.guard.Watch(l.Context(), cmd, func(trace.Access) {}); !errors.Is(err, os.ErrNotExist) {
				l.Error(err)
			}
		}
	})
}

func TestWatchFailsIfTheWatcherDies(t *testing.T) {
	onEachSource(t, func(l lab) {
		err := l.guard.Watch(l.Context(), l.sh("test -e fatal; exit 0"), func(a trace.Access) {
			if filepath.Base(a.Path) == "fatal" {
				panic("broken")
			}
		})
		if err == nil || !strings.Contains(err.Error(), "watching the command failed") {
			l.Error(err)
		}
	})
}

// inNamespaces makes a command root of a user and a mount namespace of its own.
func (l lab) inNamespaces(cmd *exec.Cmd) *exec.Cmd {
	trial := l.sh(":")
	for _, c := range []*exec.Cmd{trial, cmd} {
		c.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  unix.CLONE_NEWUSER | unix.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
	}
	if err := trial.Run(); err != nil {
		l.Skip("no user namespaces: ", err)
	}
	return cmd
}

func TestWatchFollowsATrampolineIntoNamespaces(t *testing.T) {
	onEachSource(t, func(l lab) {
		l.must(l.sh("mkdir from onto; : >from/file").Run())
		cmd := l.inNamespaces(l.act("trampoline"))
		cmd.Path = "/proc/self/exe"
		l.sees(cmd, "Read onto/file")
	})
}

func TestWatchOwnsUpToAProcessThatItCannotRead(t *testing.T) {
	onEachSource(t, func(l lab) {
		want := "Unseen"
		if os.Getuid() == 0 {
			want = "Read secret"
		}
		l.sees(l.act("secretive"), want)
	})
}

func TestWatchOwnsUpToForeignCalls(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("few arm64 machines run 32-bit programs")
	}
	testenv.Need(t, "go")
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "old.go"), []byte("package main\nfunc main() {}"), 0o666); err != nil {
		t.Fatal(err)
	}
	testenv.Go(t, dir, []string{"GOARCH=386"}, "build", "old.go")
	old := filepath.Join(dir, "old")
	if err := exec.Command(old).Run(); err != nil {
		t.Skip("this kernel runs no 32-bit programs: ", err)
	}
	onEachSource(t, func(l lab) { l.sees(l.sh(old), "Unseen") })
}

func TestWatchRefusesRings(t *testing.T) {
	onEachSource(t, func(l lab) {
		if printed := l.sees(l.act("ring")); printed != "ENOSYS" {
			l.Error(printed)
		}
	})
}

func TestWatchInsideWatch(t *testing.T) {
	onEachSource(t, func(l lab) {
		l.must(l.sh(": >inner").Run())
		status := l.sees(l.command("cat", "/proc/self/status"))
		cmd := l.act("watcher")
		cmd.Env = append(cmd.Environ(), "WUG_WATCH=")
		if strings.Contains(status, "TracerPid:\t0") {
			if printed := l.sees(cmd, "Read inner"); printed != "Read\n<nil>" {
				l.Error(printed)
			}
		} else if seen, printed := l.watch(cmd); !strings.Contains(printed, "an outer wug") || len(seen) > 0 {
			l.Error(seen, printed)
		}
	})
}

func TestWatchCanBeSwitchedOff(t *testing.T) {
	for _, choice := range []string{"off", "of"} {
		t.Setenv("WUG_WATCH", choice)
		if err := process.CanWatch(); err == nil || !strings.Contains(err.Error(), "WUG_WATCH") {
			t.Errorf("%s: %v", choice, err)
		}
	}
}

func TestWatchStartsCommandsDuringGarbageCollection(t *testing.T) {
	onEachSource(t, func(l lab) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
		ctx, cancel := context.WithCancel(l.Context())
		defer cancel()
		go func() {
			for ctx.Err() == nil {
				runtime.GC()
				runtime.Gosched()
			}
		}()
		for _, processors := range []int{1, 4} {
			runtime.GOMAXPROCS(processors)
			var all sync.WaitGroup
			for i := range 4 {
				all.Go(func() {
					for range 10 {
						name, reads := fmt.Sprint(l.dir, "/", i), 0
						if err := l.guard.Watch(ctx, l.sh("test ! -e "+name), func(a trace.Access) {
							if a.Path == name {
								reads++
							}
						}); err != nil || reads != 1 {
							l.Error(err, reads)
						}
					}
				})
			}
			all.Wait()
		}
	})
}

// A child that is caught before its exec must not wait for a dead listener.
func TestKillingTheWatcherLeavesNothing(t *testing.T) {
	onEachSource(t, func(l lab) {
		for range 10 {
			cmd := l.act("starter")
			out, err := cmd.StdoutPipe()
			l.must(err)
			l.must(cmd.Start())
			_, err = out.Read(make([]byte, 1))
			l.must(errors.Join(err, cmd.Process.Kill()))
			_, err = new(bytes.Buffer).ReadFrom(out) // it ends when nothing is left to write
			l.must(err)
			_ = cmd.Wait()
		}
	})
}

// BenchmarkWatch runs each command alone and watched by turns, so that both meet the same load.
func BenchmarkWatch(b *testing.B) {
	stage := filepath.Join(b.TempDir(), "stage.sh")
	if err := os.WriteFile(stage, []byte(`echo "$1" >"$0.out"`), 0o666); err != nil {
		b.Fatal(err)
	}
	var guard process.Guard
	defer guard.Close()
	for work, words := range map[string][]string{
		"trivial": {"bash", "-euo", "pipefail", "-c", "sh stage.sh 1"},
		"imports": {testenv.Python(b, "pandas", "matplotlib"), "-c", "import numpy, pandas, matplotlib.pyplot"},
	} {
		for name, choice := range sources {
			b.Run(work+"/"+name, func(b *testing.B) {
				b.Setenv("WUG_WATCH", choice)
				timed := func(run func(context.Context, *exec.Cmd) error) float64 {
					cmd := exec.Command(words[0], words[1:]...)
					cmd.Dir = filepath.Dir(stage)
					began := time.Now()
					if err := run(b.Context(), cmd); err != nil {
						b.Fatal(err)
					}
					return time.Since(began).Seconds() * 1000
				}
				var alone, watched []float64
				calls := 0
				for b.Loop() {
					alone = append(alone, timed(guard.Run))
					watched = append(watched, timed(func(ctx context.Context, cmd *exec.Cmd) error {
						return guard.Watch(ctx, cmd, func(trace.Access) { calls++ })
					}))
				}
				median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(median(alone), "ms-alone")
				b.ReportMetric(median(watched), "ms-watched")
				b.ReportMetric(median(watched)/median(alone), "ratio")
				b.ReportMetric(float64(calls/b.N), "accesses")
			})
		}
	}
}
