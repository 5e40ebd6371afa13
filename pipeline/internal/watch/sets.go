package watch

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/packages"
	"github.com/wug/wug/internal/parallel"
	"github.com/wug/wug/pipeline/internal/readset"
)

// Sets returns what the command read, once it has ended.
func (r *Recorder) Sets() (readset.Sets, error) {
	asked, modules := r.questions()
	items := make([]readset.Item, len(asked))
	err := parallel.For(r.ctx, len(asked), func(i int) error {
		items[i].Read = readset.Read{Question: asked[i].Question, Answer: r.answer(asked[i], modules), Ran: asked[i].ran}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var installed, others []readset.Item
	anchors := r.anchors(asked)
	for i, q := range asked {
		switch {
		case items[i].Is == readset.Unknown:
			r.Notes = append(r.Notes, q.onDisk+" changed while the task ran, so its result is already stale")
		case items[i].Is == readset.Missing && q.written:
			continue
		case q.written && q.first.is == readset.File && look(q.onDisk) != q.first:
			r.Notes = append(r.Notes, "it read and then changed "+q.onDisk+", so tasks that share that file make each other stale")
		}
		if placed := anchors.place(q, items[i]); q.program == "" && readset.IsInstalled(q.onDisk) {
			installed = append(installed, placed...)
		} else {
			others = append(others, placed...)
		}
	}
	sets := readset.Sets{r.intern(others, readset.About{Machine: readset.ThisMachine(), Partial: r.partial}, modules)}
	if len(installed) > 0 {
		sets = append(sets, r.intern(installed, readset.About{Machine: readset.ThisMachine()}, modules))
	}
	return sets, r.ctx.Err()
}

// answer is what the command was told, or Unknown if another process changed that meanwhile.
func (r *Recorder) answer(q question, modules []string) readset.Answer {
	if q.How == readset.Listing && q.names != nil {
		return r.List(q.Question, q.onDisk, r.namesAsLeft(q), modules)
	}
	if q.first.is == readset.Missing && !q.written {
		return readset.Answer{Is: readset.Missing} // if it has appeared since, the next check says so
	}
	answer := r.Ask(r.ctx, q.Question, q.onDisk, modules)
	editedEarly := q.early != artifacts.Digest{} && q.early != answer.Digest && answer.Size > 0
	if !r.mayHaveChanged(q) && answer.Is != readset.Base && (editedEarly || look(q.onDisk) != q.first) {
		return readset.Answer{Is: readset.Unknown}
	}
	return answer
}

// mayHaveChanged reports whether the command itself may have changed a file. SQLite opens
// each database for writing, but changes none without a journal.
func (r *Recorder) mayHaveChanged(q question) bool {
	journal, log := r.paths[q.onDisk+"-journal"], r.paths[q.onDisk+"-wal"]
	return q.written && (journal == nil || journal.written || log != nil && log.written)
}

// namesAsLeft returns the names that the command saw in a folder, with those that it
// wrote there itself as it left them.
func (r *Recorder) namesAsLeft(q question) []string {
	isWritten := func(name string) bool {
		rec := r.paths[filepath.Join(q.onDisk, name)]
		return rec != nil && rec.written
	}
	left := slices.DeleteFunc(readset.Names(q.onDisk), func(name string) bool { return !isWritten(name) })
	return append(left, slices.DeleteFunc(slices.Clone(q.names), isWritten)...)
}

// anchors are the folders that a task's paths can start from. Of two that are as near to a
// path, the earlier serves.
type anchors struct {
	folders []readset.Anchor
	// system are the prefixes of programs that the system installed.
	system []readset.Anchor
}

func (r *Recorder) anchors(asked []question) (a anchors) {
	for i, dir := range r.task.NamedPaths() {
		if !readset.IsSystem(dir + "/") {
			a.folders = append(a.folders, readset.Anchor{From: readset.Named + strconv.Itoa(i), Dir: dir})
		}
	}
	a.folders = append(a.folders, readset.Anchor{From: readset.Experiment, Dir: r.task.Dir})
	if home, err := os.UserHomeDir(); err == nil && filepath.IsAbs(home) {
		a.folders = append(a.folders, readset.Anchor{From: readset.Home, Dir: filepath.Clean(home)})
	}
	programs := slices.DeleteFunc(slices.Clone(asked), func(q question) bool { return q.program == "" || !q.ran || readset.IsBaseProgram(q.onDisk) })
	slices.SortFunc(programs, func(p, q question) int { return cmp.Compare(p.program, q.program) })
	for _, q := range programs {
		if prefix := (readset.Anchor{From: readset.Prefix + q.program, Dir: readset.PrefixOf(q.onDisk)}); readset.IsSystem(q.onDisk) {
			a.system = append(a.system, prefix)
		} else {
			a.folders = append(a.folders, prefix)
		}
	}
	return a
}

// place gives an item its anchor and its path.
func (a anchors) place(q question, item readset.Item) (placed []readset.Item) {
	if q.program != "" {
		if item.Anchor, item.Path = (readset.Anchor{From: readset.OnPath}), q.program; q.onDisk != "" {
			item.Dir = filepath.Dir(q.onDisk)
		}
		return []readset.Item{item}
	}
	// The system's Python finds out that it is in no virtual environment by missing a file
	// beside itself. The same program in one is another Python.
	for _, prefix := range a.system {
		if item.Is == readset.Missing && filepath.Dir(q.onDisk) == prefix.Dir {
			item.Anchor, item.Path = prefix, filepath.Base(q.onDisk)
			placed = append(placed, item)
		}
	}
	item.Anchor, item.Path = readset.Absolute(q.onDisk)
	for _, anchor := range a.folders {
		if name, ok := cutDir(q.onDisk, anchor.Dir); ok && len(anchor.Dir) > len(item.Dir) {
			item.Anchor, item.Path = anchor, name
		}
	}
	return append(placed, item)
}

type ownedFile struct {
	onDisk string
	readset.Answer
}

// intern names the items' packages, and returns the one copy of their set.
func (w *Watcher) intern(items []readset.Item, about readset.About, modules []string) *readset.Set {
	if slices.ContainsFunc(items, func(i readset.Item) bool { return i.Filter == readset.OnlyModules }) {
		about.Modules = modules
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.findOwners(items)
	s := readset.New(about, items)
	if w.sets[s.Digest()] == nil {
		w.sets[s.Digest()] = s
	}
	return w.sets[s.Digest()]
}

// findOwners looks up all the files if any is new to it, since an upgrade leaves most of a
// package's files as they were.
func (w *Watcher) findOwners(items []readset.Item) {
	if w.owners == nil {
		w.learnOwners()
	}
	var files []ownedFile
	var paths []string
	isNew := false
	for _, item := range items {
		if item.Is == readset.File {
			file := ownedFile{item.OnDisk(), item.Answer}
			_, isKnown := w.owners[file]
			files, paths, isNew = append(files, file), append(paths, file.onDisk), isNew || !isKnown
		}
	}
	if isNew {
		for i, owner := range w.finder.Owners(paths) {
			w.owners[files[i]] = owner
		}
	}
	for i, item := range items {
		if item.Is == readset.File {
			items[i].Package = w.owners[ownedFile{item.OnDisk(), item.Answer}]
		}
	}
}

func (w *Watcher) learnOwners() {
	w.owners, w.sets = map[ownedFile]packages.Package{}, map[artifacts.Digest]*readset.Set{}
	if w.Earlier == nil {
		return
	}
	for sets := range w.Earlier {
		for _, s := range sets {
			if w.sets[s.Digest()] == nil && s.Machine == readset.ThisMachine() {
				w.sets[s.Digest()] = s
				for item := range (readset.Sets{s}).Items {
					w.owners[ownedFile{item.OnDisk(), item.Answer}] = item.Package
				}
			}
		}
	}
}
