package executor

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/internal/ledger"
)

// taskState is the start of the paths of what a command has until it succeeds.
type taskState string

// UnfinishedName is the folder, in an experiment's state, that holds all that.
const UnfinishedName = "unfinished"

func stateOf(stateDir, id string) taskState {
	return taskState(filepath.Join(stateDir, UnfinishedName, artifacts.Sum([]byte(id)).Short()))
}

// UnfinishedLog returns the path of the log of a task that is running, or whose
// last attempt failed or was stopped.
func UnfinishedLog(stateDir, id string) string { return stateOf(stateDir, id).log() }

func (t taskState) log() string    { return string(t) + ".log" }
func (t taskState) failed() string { return string(t) + ".failed" }

// checkpoint has the key in its name, so that no task resumes from other work.
func (t taskState) checkpoint(key artifacts.Key) string {
	return string(t) + ".checkpoint-" + key.String()[:32]
}

// discard removes paths. Each leaves by one rename, so that no kill leaves half
// a checkpoint to resume from.
func (l *Local) discard(paths ...string) {
	for _, path := range paths {
		if err := os.Remove(path); err == nil || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		bin := filepath.Join(l.Session.TempDir(), filepath.Base(path))
		if os.Rename(path, bin) != nil {
			bin = path
		}
		safefile.Discard(bin) // gc takes what stays
	}
}

// Tidy removes what failed and killed attempts left, of tasks that are settled
// or gone. tasks yields every task's ID, with its entry if it is settled. A
// checkpoint of another key stays if it holds work, since that key may come back.
// Unless allKnown, the experiment may turn out to have further tasks, and none counts as gone.
func (l *Local) Tidy(tasks iter.Seq2[string, *ledger.Entry], allKnown bool) {
	dir := filepath.Join(l.StateDir, UnfinishedName)
	left, _ := os.ReadDir(dir) // there is usually nothing
	if len(left) == 0 {
		return
	}
	entries := map[taskState]*ledger.Entry{}
	for id, entry := range tasks {
		entries[stateOf(l.StateDir, id)] = entry
	}
	for _, file := range left {
		path := filepath.Join(dir, file.Name())
		state := taskState(strings.TrimSuffix(path, filepath.Ext(path)))
		switch entry, isTask := entries[state]; {
		case entry == nil && (isTask || !allKnown):
		case path == state.log(), path == state.failed(), isTask && path == state.checkpoint(entry.Key):
			l.discard(path)
		default:
			_ = os.Remove(path) // only if it is empty
		}
	}
}
