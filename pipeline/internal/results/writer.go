package results

import (
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"sync"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/safefile"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// Writer changes a folder that this process has claimed. Place is safe for
// concurrent use on different tasks.
type Writer struct {
	*Folder
	session    *artifacts.Session
	stamps     *stamps.Cache
	rescuedDir string
	lock       ledger.Ledger
	journal    journal
	// leftOver is what killed runs listed in the journal.
	leftOver []written
	// ours tells which contents under which names are wug's own work.
	ours func() map[written]bool

	// folders keeps one task from removing an empty folder that another is about to fill.
	folders sync.RWMutex

	mu sync.Mutex
	// changes has the new entry of each task that was placed, and nil for each removed.
	changes map[string]*ledger.Entry
	rescued []Rescue
	// stray says that the journal may name files that no entry does.
	stray bool
}

// Write starts changing the folder. Edited results go to rescuedDir. The lock
// tells which files are wug's when the manifest is lost.
func (f *Folder) Write(session *artifacts.Session, cache *stamps.Cache, lock ledger.Ledger, rescuedDir string) *Writer {
	w := &Writer{Folder: f, session: session, stamps: cache, rescuedDir: rescuedDir, lock: lock, changes: map[string]*ledger.Entry{}}
	w.journal.path = f.own(journalName)
	w.leftOver = w.journal.read()
	w.stray = len(w.leftOver) > 0
	w.ours = sync.OnceValue(w.listOurs)
	safefile.Discard(f.own(incomingName)) // what a kill left; Close tries again
	return w
}

func (w *Writer) listOurs() map[written]bool {
	ours := map[written]bool{}
	for _, l := range []ledger.Ledger{w.Manifest, w.lock} {
		for id, entry := range l {
			for _, output := range entry.Outputs {
				ours[written{id + "/" + output.Path, output.Digest}] = true
			}
		}
	}
	for _, file := range w.leftOver {
		ours[file] = true
	}
	return ours
}

// Place makes the task's folder hold the entry's outputs, from the store. If the
// store lacks one, the error is an artifacts.ErrMiss and the folder is unchanged.
func (w *Writer) Place(ctx context.Context, entry *ledger.Entry) error {
	var files []written
	var temps []string
	defer func() {
		for _, temp := range temps {
			_ = os.Remove(temp) // the disk may be full; Close tries again
		}
	}()
	for _, output := range entry.Outputs {
		if found, err := w.stamps.Examine(ctx, w.Path(entry.ID, output.Path)); err == nil && holds(found, output.Content) {
			continue
		}
		temp, err := safefile.Temp(w.own(incomingName), safefile.Mode(output.Executable), func(to io.Writer) error {
			return w.session.Get(ctx, output.Digest, to)
		})
		if err != nil {
			return err
		}
		files, temps = append(files, written{entry.ID + "/" + output.Path, output.Digest}), append(temps, temp)
	}
	// From here the steps are short, and stopping between them would mix two results.
	err := w.swap(context.WithoutCancel(ctx), entry, files, temps)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err != nil {
		w.stray = true
		return err
	}
	w.changes[entry.ID], temps = entry, nil
	return nil
}

func (w *Writer) swap(ctx context.Context, entry *ledger.Entry, files []written, temps []string) error {
	// What needs room on the disk comes before anything is removed.
	if err := w.journal.add(files); err != nil {
		return err
	}
	if old := cmp.Or(w.Manifest[entry.ID], w.lock[entry.ID]); old != nil {
		if err := w.removeOld(ctx, old, entry.Outputs); err != nil {
			return err
		}
	}
	for i, file := range files {
		if err := w.makeWay(ctx, file.name); err != nil {
			return err
		}
		path := w.onDisk(file.name)
		w.folders.RLock()
		err := safefile.Rename(temps[i], path)
		w.folders.RUnlock()
		if err != nil {
			return err
		}
		w.session.SyncLater(path)
		w.stamps.Wrote(path)
	}
	return nil
}

// Close writes the manifest, and returns the files that were rescued.
func (w *Writer) Close() ([]Rescue, error) {
	safefile.Discard(w.own(incomingName))
	err := w.journal.close()
	if len(w.changes) > 0 {
		if err := safefile.Replace(w.onDisk(ManifestName), w.next().Manifest()); err != nil {
			return w.rescued, err
		}
	}
	if !w.stray {
		_ = os.Rename(w.journal.path, w.onDisk(spentJournalName)) // if it stays, the next run reads it to no effect
	}
	return w.rescued, err
}

// next returns the manifest with the changes so far.
func (w *Writer) next() ledger.Ledger {
	next := maps.Clone(w.Manifest)
	for id, entry := range w.changes {
		if next[id] = entry; entry == nil {
			delete(next, id)
		}
	}
	return next
}

// Relist has the manifest say more of a task whose files are in place already.
func (w *Writer) Relist(entry *ledger.Entry) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.changes[entry.ID] = entry
}
