package worker

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/ledger"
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

// takeCheckpoint makes sure of a checkpoint folder. To move a spare one costs
// much less than to make and remove one for each brief task.
func (w *Worker) takeCheckpoint(path string) error {
	select {
	case spare := <-w.spare:
		if os.Rename(spare, path) == nil { // it replaces no folder
			return nil
		}
	default:
	}
	return os.MkdirAll(path, 0o777)
}

// returnCheckpoint keeps a folder that is as good as new, and discards any other.
func (w *Worker) returnCheckpoint(path string) {
	spare := filepath.Join(w.session.TempDir(), filepath.Base(path))
	if !isLikeNew(path, w.session.TempDir()) || os.Rename(path, spare) != nil {
		w.discard(path)
		return
	}
	select {
	case w.spare <- spare:
	default: // it goes with the session
	}
}

// isLikeNew reports whether path is an empty folder with the permissions of fresh.
func isLikeNew(path, fresh string) bool {
	info, err := os.Lstat(path)
	model, modelErr := os.Lstat(fresh)
	if err != nil || modelErr != nil || info.Mode() != model.Mode() {
		return false
	}
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 0
}

// discard removes paths. Each leaves by one rename, so that no kill leaves half
// a checkpoint to resume from.
func (w *Worker) discard(paths ...string) {
	for _, path := range paths {
		if err := os.Remove(path); err == nil || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		bin := filepath.Join(w.session.TempDir(), filepath.Base(path))
		if os.Rename(path, bin) != nil {
			bin = path
		}
		safefile.Discard(bin) // gc takes what stays
	}
}

// Tidy removes what failed and killed attempts left, of tasks that are settled
// or gone. tasks yields every task's ID, with its entry if it is settled. A
// checkpoint of another key stays if it holds work, since that key may come back.
func (w *Worker) Tidy(tasks iter.Seq2[string, *ledger.Entry]) {
	dir := filepath.Join(w.stateDir, UnfinishedName)
	left, _ := os.ReadDir(dir) // there is usually nothing
	if len(left) == 0 {
		return
	}
	entries := map[taskState]*ledger.Entry{}
	for id, entry := range tasks {
		entries[stateOf(w.stateDir, id)] = entry
	}
	for _, file := range left {
		path := filepath.Join(dir, file.Name())
		state := taskState(strings.TrimSuffix(path, filepath.Ext(path)))
		switch entry, isTask := entries[state]; {
		case isTask && entry == nil:
		case path == state.log(), path == state.failed(), isTask && path == state.checkpoint(entry.Key):
			w.discard(path)
		default:
			_ = os.Remove(path) // only if it is empty
		}
	}
}
