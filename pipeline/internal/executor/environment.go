package executor

import (
	"os"
	"runtime"
	"slices"
	"strconv"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/spec"
)

// fixed keeps the user's locale and the clock out of outputs. The date is the
// earliest that a zip file can hold.
var fixed = []string{"LANG=C.UTF-8", "LC_ALL=C.UTF-8", "TZ=UTC", "SOURCE_DATE_EPOCH=" + strconv.Itoa(sourceDate)}

const sourceDate = 315532800

var threadVariables = []string{
	"WUG_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS",
	"VECLIB_MAXIMUM_THREADS", "NUMEXPR_NUM_THREADS", "NUMBA_NUM_THREADS", "JULIA_NUM_THREADS", "RAYON_NUM_THREADS",
}

// longestVariable is a little under what Linux allows. A longer parameter is in
// $WUG_PARAMS alone.
const longestVariable = 100_000

// environment is the variables that wug sets, and the names of those that it
// lets in from its own, whose values it never writes down.
type environment struct{ set, letIn []string }

func baseEnvironment(c *spec.Command) environment {
	letIn := slices.Concat([]string{"PATH", "HOME"}, c.Env, c.Pass)
	if runtime.GOOS == "windows" {
		letIn = append(letIn, "SYSTEMROOT", "USERPROFILE", "TEMP", "TMP", "PATHEXT") // little starts without them
	}
	return environment{set: slices.Clip(fixed), letIn: letIn}
}

func jobEnvironment(job *Job) environment {
	env := baseEnvironment(job.Stage.Command)
	for _, name := range threadVariables {
		env.add(name, strconv.Itoa(max(job.Threads, 1)))
	}
	for _, v := range slices.Concat(job.Stage.Command.Variables, job.Variables) {
		env.add(v.Name, v.Value)
	}
	return env
}

func (e *environment) add(name, value string) {
	if len(value) <= longestVariable {
		e.set = append(e.set, name+"="+value)
	}
}

// EnvDigests returns a digest for each variable that a command hashes. An unset
// variable differs from an empty one.
func EnvDigests(c *spec.Command) []ledger.Pair {
	var digests []ledger.Pair
	for _, name := range c.Env {
		text := name
		if value, ok := os.LookupEnv(name); ok {
			text += "=" + value
		}
		digests = append(digests, ledger.Pair{Name: name, Value: artifacts.Sum([]byte(text)).String()})
	}
	return digests
}
