//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing/fstest"
)

// watchedPython needs numpy, pandas and matplotlib, as Debian's has with their packages.
const watchedPython = "/usr/bin/python3"

const imports = "import numpy, pandas, matplotlib.pyplot\n"

// watchingComparisons time a whole run of one Python task beside that script alone.
func (b *bench) watchingComparisons() []comparison {
	compute := imports + fmt.Sprintf("total = 0\nfor i in range(%d): total += i * i %% 7\n", b.scaled(110_000_000))
	libraries := b.wugTool()
	libraries.name = "libraries"
	large := []*project{{tool: libraries, label: "wug", tasks: b.scaled(2000), scratch: b.scratch}, {tool: makeTool, label: makeTool.name, tasks: b.scaled(2000), scratch: b.scratch}}
	return []comparison{
		b.pythonRow("watched: a task that imports numpy, pandas and pyplot", imports, 1.25),
		b.pythonRow("watched: one that then computes for about 10 s", compute, 1.02),
		engineRow("nothing to do, 2,000 tasks that each read 1,500 library files", large, (*project).nothingToDo, within(makeTool.name, 4)),
	}
}

func (b *bench) pythonRow(title, script string, ratio float64) comparison {
	dir, runs := "", 0
	run := func(args ...string) (sample, error) {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "WUG_STORE="+dir+"-store", "OPENBLAS_NUM_THREADS=1")
		return timeCommand(cmd)
	}
	// A new value each time, so that the task has to run.
	rerun := func() (sample, error) {
		runs++
		got, err := run(b.wug, "run", "--set", fmt.Sprint("s.n=", runs))
		if err == nil && !bytes.HasPrefix(got.stdout, []byte("1 ran")) {
			err = fmt.Errorf("the task did not run: %s", got.stdout)
		}
		return got, err
	}
	prepare := sync.OnceValue(func() (err error) {
		if dir, err = os.MkdirTemp(b.scratch, "python"); err != nil {
			return err
		}
		study := "stages:\n  s: {run: " + watchedPython + " s.py, inputs: [s.py], params: {n: 0}, outputs: []}\n"
		if err := os.CopyFS(dir, fstest.MapFS{"s.py": {Data: []byte(script)}, "experiment.yaml": {Data: []byte(study)}}); err != nil {
			return err
		}
		_, err = rerun() // the first run also hashes the libraries
		return err
	})
	return comparison{title: title, clock: wallTime, target: within("alone", ratio), sides: []side{
		{"wug", false, func() (sample, error) {
			if err := prepare(); err != nil {
				return sample{}, err
			}
			return rerun()
		}},
		{"alone", false, func() (sample, error) { return run(watchedPython, "s.py") }},
	}}
}
