package watch

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"

	"github.com/wug/wug/pipeline/internal/readset"
)

// question is one that the command asked, with where on the disk.
type question struct {
	readset.Question
	*record
	onDisk string
	// program is set if it is the outcome of a search on PATH.
	program string
}

// questions decides what the command's accesses come to.
func (r *Recorder) questions() (asked []question, modules []string) {
	implied, incidental := r.impliedFolders()
	maps.DeleteFunc(r.paths, func(_ string, rec *record) bool { return rec == nil || rec.first.is == readset.Unknown })
	searched, asked := r.searches()
	folders := r.moduleFolders()
	for onDisk, rec := range r.paths {
		q := question{record: rec, onDisk: onDisk}
		switch isFolder := rec.first.is == readset.Folder; {
		case searched[onDisk], readset.IsBaseProgram(onDisk), (rec.own || rec.written && !rec.read) && !rec.listed, r.isInOwnFolder(onDisk, rec):
		case isFolder && rec.listed:
			for _, filter := range folders.filters(onDisk, rec) {
				q.How, q.Filter = readset.Listing, filter
				asked = append(asked, q)
			}
		case isFolder && implied[onDisk], incidental[onDisk] && rec.first.is != readset.File:
		case rec.read && rec.first.is == readset.File:
			asked = append(asked, q)
		default:
			q.How = readset.Presence
			asked = append(asked, q)
		}
	}
	return r.throughLinks(asked), folders.modules()
}

// searches finds the names that were looked for along all of PATH, up to where they are.
// Such a search is checked by making it again, since PATH may differ by then.
func (r *Recorder) searches() (searched map[string]bool, asked []question) {
	dirs := pathDirs()
	searched = map[string]bool{}
	for onDisk := range r.paths {
		if len(dirs) == 0 || filepath.Dir(onDisk) != dirs[0] {
			continue
		}
		q := question{program: filepath.Base(onDisk), record: &record{first: sight{is: readset.Missing}}}
		var tried []string
		for _, dir := range dirs {
			candidate := filepath.Join(dir, q.program)
			rec := r.paths[candidate]
			if rec == nil || rec.written {
				tried = nil
				break
			}
			if tried = append(tried, candidate); rec.first.is == readset.File && (rec.first.Executable || runtime.GOOS == "windows") {
				q.record, q.onDisk = rec, candidate
				break
			} else if rec.first.is != readset.Missing {
				tried = nil
				break
			}
		}
		for _, candidate := range tried {
			searched[candidate] = true
		}
		if q.How = readset.Presence; q.read {
			q.How = readset.Contents
		}
		if tried != nil {
			asked = append(asked, q)
		}
	}
	return searched, asked
}

// impliedFolders returns those whose presence says nothing more: they lead to the scratch
// folder, or to something else that was found. Those that lead to what is ignored, or that
// any program may make, do not count when they are missing either.
func (r *Recorder) impliedFolders() (implied, incidental map[string]bool) {
	implied, incidental = map[string]bool{}, map[string]bool{}
	add := func(to map[string]bool, dir string) {
		for ; !to[dir]; dir = filepath.Dir(dir) {
			to[dir] = true
		}
	}
	home, _ := os.UserHomeDir() // "" leads to "."
	for _, dir := range append(pathDirs(), r.task.Work, r.task.Dir, os.TempDir(), "/tmp", "/var/tmp", "/dev/shm") {
		add(implied, dir)
	}
	for _, name := range commonFolders {
		add(incidental, filepath.Join(home, name))
	}
	for onDisk, rec := range r.paths {
		if rec == nil {
			add(incidental, filepath.Dir(onDisk))
		} else if rec.first.is != readset.Missing {
			add(implied, filepath.Dir(onDisk))
		}
	}
	return implied, incidental
}

// isInOwnFolder reports whether a path is below a folder that the command made. What it
// missed there still counts if the folder has stayed, as one for settings does.
func (r *Recorder) isInOwnFolder(onDisk string, rec *record) bool {
	if readset.IsSystem(onDisk) {
		return false
	}
	for dir := filepath.Dir(onDisk); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if above := r.paths[dir]; above != nil && above.own && above.first.is == readset.Missing {
			return rec.first.is != readset.Missing || look(dir).is == readset.Missing
		}
	}
	return false
}
