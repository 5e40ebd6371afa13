// Package publish keeps copies of chosen results in folders of the user's, such
// as a manuscript's.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/glob"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/target"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/plan"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/internal/results"
	"github.com/wug/wug/pipeline/internal/spec"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// RescuedDir is where, below the experiment, copies go that were edited.
const RescuedDir = layout.RescuedName + "/copies"

// Report is how the copies in one folder stand or, after a run, what became of
// them. Files are named by their paths below the folder.
type Report struct {
	Folder string `json:"folder"`
	// Copy are the copies that are missing or differ, and Remove those whose result is gone.
	Copy   []string `json:"copy,omitempty"`
	Remove []string `json:"remove,omitempty"`
	// Waiting are the stages that are not copied until all their tasks are up to date.
	Waiting []string `json:"waiting,omitempty"`
	// Problem says why nothing is copied.
	Problem string `json:"problem,omitempty"`
	// Refused says that the Problem is a file of the user's in a copy's place.
	Refused bool `json:"refused,omitempty"`
	// Rescued are moved from below the folder to below RescuedDir.
	Rescued []results.Rescue `json:"rescued,omitempty"`
}

// UpToDate reports whether there is nothing to do.
func (r Report) UpToDate() bool {
	return len(r.Copy)+len(r.Remove)+len(r.Waiting) == 0 && r.Problem == ""
}

// Source is the experiment whose results are copied.
type Source struct {
	layout.Folder
	Stamps *stamps.Cache
	// Settled has the tasks that are up to date, by stage, and Waiting the stages that have
	// others. A stage that the run leaves out is in neither.
	Settled map[string][]*ledger.Entry
	Waiting map[string]bool
	Rule    *privacy.Rule
}

// Update is what it takes to bring one folder up to date.
type Update struct {
	Report
	source Source
	copies *results.Folder
	owner  string
	// wanted has an entry for each stage that is listed; nil where its copies are let be.
	wanted ledger.Ledger
	// unlisted says that the folder's manifest is out of date, even if its files are not.
	unlisted bool
}

// Foresee compares a folder with the results that it is to hold. It changes nothing.
func Foresee(ctx context.Context, source Source, destination *plan.Destination) *Update {
	p := &Update{Report: Report{Folder: destination.Shown}, source: source, owner: source.Dir, wanted: ledger.Ledger{}}
	if relative, err := filepath.Rel(destination.Dir, source.Dir); err == nil { // there is none between drives
		p.owner = filepath.ToSlash(relative)
	}
	var lastOwner string
	p.copies, lastOwner = results.ReadCopies(destination.Dir)
	if err := cmp.Or(p.checkOwner(lastOwner), p.choose(destination)); err != nil {
		p.Problem, p.Waiting = err.Error(), nil
		return p
	}
	p.unlisted = lastOwner != "" && lastOwner != p.owner
	if err := p.compare(ctx); err != nil {
		p.Report = Report{Folder: p.Folder, Problem: err.Error(), Refused: true}
	}
	return p
}

// checkOwner refuses a folder that another experiment publishes to, so that a copied
// experiment cannot overwrite its original's paper. An owner that is gone may be replaced.
func (p *Update) checkOwner(owner string) error {
	dir := filepath.FromSlash(owner)
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(p.copies.Dir, dir)
	}
	theirs, errTheirs := os.Stat(dir)
	ours, errOurs := os.Stat(p.source.Dir)
	if owner == "" || cmp.Or(errTheirs, errOurs) != nil || !layout.IsExperiment(dir) || os.SameFile(theirs, ours) {
		return nil
	}
	err := fmt.Errorf("it holds the results of another experiment, %s", filepath.Join(p.Folder, filepath.FromSlash(owner)))
	return problem.WithHint(err, "publish to another folder or, to take this one over, delete its %s", results.CopiesName)
}

// choose finds the files that the destination lists.
func (p *Update) choose(destination *plan.Destination) error {
	for _, result := range destination.Results {
		stage := result.From.Name
		tasks, isNeeded := p.source.Settled[stage]
		if !isNeeded || p.source.Waiting[stage] {
			if p.wanted[stage] = nil; p.source.Waiting[stage] && !slices.Contains(p.Waiting, stage) {
				p.Waiting = append(p.Waiting, stage)
			}
			continue
		}
		if rows, ok := p.source.Rule.Handed(stage); ok {
			return result.Errorf("%s gets the rows of %s, which is private, and so cannot be published", stage, rows.From).
				Hintf("publish a later stage whose results are safe to share")
		}
		files, others := pick(result, tasks)
		// Where a run decides that there is nothing to copy, the earlier copies must go.
		if len(files) == 0 && len(tasks) > 0 && !result.MayBeAbsent() {
			return result.Errorf("no result matches %s", path.Join(stage, result.Pattern)).Suggest(result.Pattern, others)
		}
		for i, f := range files {
			if verdict := p.source.Rule.Result(stage, f.Content); verdict.Withheld() {
				return result.Errorf("%s has the bytes of %s, which is private or hidden, and cannot be published", path.Join(stage, f.Path), verdict.Original).
					Hintf("list the stage's other files, as STAGE/FILE")
			}
			files[i].Content = artifacts.Content{Digest: f.Digest} // all that the folder's manifest records
		}
		entry := cmp.Or(p.wanted[stage], &ledger.Entry{ID: stage})
		entry.Outputs = slices.Compact(ledger.SortFiles(append(entry.Outputs, files...)))
		p.wanted[stage] = entry
	}
	return nil
}

// pick returns the outputs that a pattern covers, with or without their
// AXIS=VALUE folders, by their paths below the stage; and the names of the others.
func pick(result spec.Input, tasks []*ledger.Entry) (files []artifacts.File, others []string) {
	for _, task := range tasks {
		for _, output := range task.Outputs {
			name := strings.TrimPrefix(path.Join(task.ID, output.Path), result.From.Name+"/")
			if glob.Covers(result.Pattern, output.Path) || glob.Covers(result.Pattern, name) {
				files = append(files, artifacts.File{Path: name, Content: output.Content})
			} else {
				others = append(others, output.Path)
			}
		}
	}
	slices.Sort(others)
	return files, slices.Compact(others)
}

func (p *Update) compare(ctx context.Context) error {
	for _, stage := range slices.Sorted(maps.Keys(p.wanted)) {
		if entry := p.wanted[stage]; entry != nil {
			for _, fault := range p.copies.Faults(ctx, p.source.Stamps, entry) {
				if fault.New != fault.Old { // else it only lacks the executable bit
					if err := p.checkWay(stage, fault.Name); err != nil {
						return err
					}
				}
				p.Copy = append(p.Copy, stage+"/"+fault.Name)
			}
			old := p.copies.Manifest[stage]
			p.unlisted = p.unlisted || old == nil || !slices.Equal(old.Outputs, entry.Outputs)
		}
	}
	for _, stage := range slices.Sorted(maps.Keys(p.copies.Manifest)) {
		entry, listed := p.wanted[stage]
		if listed && entry == nil {
			continue
		}
		p.unlisted = p.unlisted || !listed
		for _, old := range p.copies.Manifest[stage].Outputs {
			if listed {
				if _, stays := ledger.Lookup(entry.Outputs, old.Path); stays {
					continue
				}
			}
			if _, err := os.Lstat(p.copies.Path(stage, old.Path)); err == nil {
				p.Remove = append(p.Remove, stage+"/"+old.Path)
			}
		}
	}
	return nil
}

// checkWay refuses to put a copy where the user has a file, or below one. An
// earlier copy that they edited is wug's to replace, and is rescued.
func (p *Update) checkWay(stage, name string) error {
	var earlier []artifacts.File
	if entry := p.copies.Manifest[stage]; entry != nil {
		earlier = entry.Outputs
	}
	for way := path.Join(stage, name); way != "."; way = path.Dir(way) {
		onDisk, isAbove := filepath.Join(p.copies.Dir, filepath.FromSlash(way)), way != path.Join(stage, name)
		if _, err := os.Lstat(onDisk); err != nil {
			continue
		}
		info, err := os.Stat(onDisk)
		isFolder := err == nil && info.IsDir()
		isOurs := func(f artifacts.File) bool { return strings.HasPrefix(stage+"/"+f.Path+"/", way+"/") }
		if isAbove && isFolder || slices.ContainsFunc(earlier, isOurs) {
			return nil
		}
		kind := target.Kind{Name: "a copy that wug made", Earlier: func(string) error { return target.ErrOther }}
		return kind.Check(onDisk)
	}
	return nil
}

// Apply carries the plan out, unless it has a Problem. What stops it becomes one.
func (p *Update) Apply(ctx context.Context, session *artifacts.Session) {
	if p.Problem != "" || len(p.Copy)+len(p.Remove) == 0 && !p.unlisted {
		return
	}
	writer := p.copies.Write(session, p.source.Stamps, nil, p.source.Path(RescuedDir))
	err := p.write(ctx, session, writer)
	var closeErr error
	p.Rescued, closeErr = writer.CloseCopies(p.owner)
	if err = cmp.Or(err, closeErr); err != nil {
		p.Problem, p.Copy, p.Remove = err.Error(), nil, nil
	}
}

func (p *Update) write(ctx context.Context, session *artifacts.Session, writer *results.Writer) error {
	for _, stage := range slices.Sorted(maps.Keys(p.wanted)) {
		if entry := p.wanted[stage]; entry != nil {
			if err := p.place(ctx, session, writer, entry); err != nil {
				return err
			}
		}
	}
	_, err := writer.Prune(ctx, func(stage string) bool { _, listed := p.wanted[stage]; return listed })
	return err
}

// place copies from the store, which checks every byte. In an experiment that
// was moved, the store has yet to be given the results.
func (p *Update) place(ctx context.Context, session *artifacts.Session, writer *results.Writer, entry *ledger.Entry) error {
	if err := writer.Place(ctx, entry); !errors.Is(err, artifacts.ErrMiss) {
		return err
	}
	for _, output := range entry.Outputs {
		if _, err := session.PutFile(ctx, p.source.Path(layout.ResultPath(entry.ID, output.Path))); err != nil {
			return err
		}
	}
	return writer.Place(ctx, entry)
}
