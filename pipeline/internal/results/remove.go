package results

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/internal/ledger"
)

// Rescue is a file that was not as wug wrote it, and was moved out of the way.
type Rescue struct {
	// From is below the results folder, and To below the rescued one.
	From string `json:"from"`
	To   string `json:"to"`
}

// Prune removes the results of each task for which isTask is false, and whatever
// a killed run placed that no task owns. It returns how many tasks it removed.
func (w *Writer) Prune(ctx context.Context, isTask func(id string) bool) (removed int, err error) {
	var orphans []*ledger.Entry
	for id, entry := range w.Manifest {
		if !isTask(id) {
			orphans, w.changes[id] = append(orphans, entry), nil
		}
	}
	removed = len(orphans)
	for id, entry := range w.lock {
		if !isTask(id) && w.Manifest[id] == nil {
			orphans = append(orphans, entry)
		}
	}
	if len(orphans) == 0 && len(w.leftOver) == 0 {
		return 0, nil
	}
	names := make([]string, 0, len(orphans))
	for _, entry := range orphans {
		if err := entry.Store(ctx, w.session); err != nil {
			return 0, err
		}
		for _, output := range entry.Outputs {
			names = append(names, entry.ID+"/"+output.Path)
		}
	}
	for _, file := range w.leftOver {
		names = append(names, file.name)
	}
	owned := map[string]bool{}
	for id, entry := range w.next() {
		for _, output := range entry.Outputs {
			owned[id+"/"+output.Path] = true
		}
	}
	for _, name := range names {
		if !owned[name] {
			if err := w.remove(ctx, name); err != nil {
				return 0, err
			}
		}
	}
	w.stray = false
	return removed, nil
}

// removeOld removes the outputs of a task's old entry that have no successor.
func (w *Writer) removeOld(ctx context.Context, old *ledger.Entry, successors []artifacts.File) error {
	// A copied experiment has results that its store has no record of.
	if err := old.Store(ctx, w.session); err != nil {
		return err
	}
	for _, output := range old.Outputs {
		if _, stays := ledger.Lookup(successors, output.Path); !stays {
			if err := w.remove(ctx, old.ID+"/"+output.Path); err != nil {
				return err
			}
		}
	}
	return nil
}

// remove takes a file out of the folder, and with it each folder that it leaves empty.
func (w *Writer) remove(ctx context.Context, name string) error {
	if info, err := os.Lstat(w.onDisk(name)); err == nil && !info.IsDir() && w.isInside(name) {
		if err := w.clear(ctx, name); err != nil {
			return err
		}
	}
	// A kill may have left the folders of a file that is gone.
	w.folders.Lock()
	defer w.folders.Unlock()
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if w.isInside(dir) && syscall.Rmdir(w.onDisk(dir)) != nil {
			break
		}
	}
	return nil
}

// isInside reports whether a name stays in the folder. A received manifest could
// otherwise name any file of the user's, through a link.
func (w *Writer) isInside(name string) bool {
	root, err := os.OpenRoot(w.Dir)
	if err != nil {
		return false
	}
	defer root.Close()
	_, err = root.Lstat(filepath.FromSlash(name))
	return err == nil
}

// makeWay clears whatever would keep a file from being put at name.
func (w *Writer) makeWay(ctx context.Context, name string) error {
	info, err := os.Lstat(w.onDisk(name))
	if err != nil {
		if file, found := safefile.Obstacle(w.Dir, name); found {
			return w.clear(ctx, file)
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.IsDir():
		return w.clear(ctx, name)
	}
	entries, err := os.ReadDir(w.onDisk(name))
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := w.makeWay(ctx, name+"/"+entry.Name()); err != nil {
			return err
		}
	}
	return os.Remove(w.onDisk(name))
}

// clear deletes a file that is as wug wrote it, once the store is known to hold
// it, and rescues any other.
func (w *Writer) clear(ctx context.Context, name string) error {
	onDisk := w.onDisk(name)
	found, err := w.stamps.Examine(ctx, onDisk)
	if err != nil || !w.ours()[written{name, found.Digest}] {
		return w.rescue(name)
	}
	if w.session.Get(ctx, found.Digest, io.Discard) != nil {
		if _, err := w.session.PutFile(ctx, onDisk); err != nil {
			return err
		}
	}
	return os.Remove(onDisk)
}

func (w *Writer) rescue(name string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	to := w.freeName(name)
	if err := safefile.Move(w.onDisk(name), filepath.Join(w.rescuedDir, filepath.FromSlash(to))); err != nil {
		return fmt.Errorf("cannot move the edited %s out of the way: %w", name, err)
	}
	w.rescued = append(w.rescued, Rescue{From: name, To: to})
	return nil
}

// freeName returns name, or else that with a number after its stage, such that
// nothing rescued earlier is in the way.
func (w *Writer) freeName(name string) string {
	stage, rest, _ := strings.Cut(name, "/")
	for n := 2; ; n++ {
		_, err := os.Lstat(filepath.Join(w.rescuedDir, filepath.FromSlash(name)))
		if _, blocked := safefile.Obstacle(w.rescuedDir, name); err != nil && !blocked {
			return name
		}
		name = path.Join(fmt.Sprintf("%s.%d", stage, n), rest)
	}
}
