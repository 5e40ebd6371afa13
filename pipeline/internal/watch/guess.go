package watch

import (
	"path/filepath"
	"strings"

	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/internal/trace"
)

// searchPaths are the variables that say where programs and modules are looked for.
var searchPaths = []string{"PATH", "PYTHONPATH", "R_LIBS", "R_LIBS_USER", "PERL5LIB", "JULIA_LOAD_PATH"}

// Guess stands in for watching where that cannot be had. It takes the command to run the
// programs that it names, and to read the experiment's folders that are on its search paths.
// lookupEnv gives the variables as the command has them.
func (r *Recorder) Guess(command string, lookupEnv func(string) string) {
	r.partial = true
	for _, word := range strings.FieldsFunc(command, func(c rune) bool { return strings.ContainsRune(" \t\n'\"`<>|&;()=", c) }) {
		if filepath.IsAbs(word) || !strings.ContainsAny(word, `/\$`) {
			r.search(word)
		}
	}
	for _, variable := range searchPaths {
		for _, dir := range filepath.SplitList(lookupEnv(variable)) {
			if dir = realpath.Of(dir); isBelow(dir, r.task.Dir) {
				r.guessFolder(dir)
			}
		}
	}
}

func (r *Recorder) guessFolder(dir string) {
	skips := func(onDisk string) bool {
		return glob.IsLitter(filepath.Base(onDisk)) || onDisk == r.Results || filepath.Dir(onDisk) == r.task.Dir && strings.HasPrefix(filepath.Base(onDisk), "experiment.")
	}
	files, _ := glob.Expand(dir, ".", skips) // what cannot be listed, the command cannot read either
	r.See(trace.Access{Op: trace.List, Path: dir})
	for _, name := range files {
		r.See(trace.Access{Op: trace.Read, Path: filepath.Join(dir, filepath.FromSlash(name))})
	}
}
