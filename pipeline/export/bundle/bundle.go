// Package bundle writes an experiment for a paper's readers: a BagIt bag, as a zip or a
// folder, whose bytes depend on the experiment and on wug alone. docs/formats.md specifies
// it.
package bundle

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/version"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/export/report"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/plan"
	"github.com/wug/wug/pipeline/internal/privacy"
)

// Options say what to leave out.
type Options struct {
	// Anonymous drops the authors, for blind review.
	Anonymous bool
}

// Bundle is all that a bundle will hold, known before any of it is written.
type Bundle struct {
	// Members are sorted by path.
	Members []Member `json:"members"`
	// Withheld are the files that go in as digests only, at the paths that they would have had.
	Withheld []artifacts.File `json:"withheld"`
	// Warnings are what the author should look at before an upload.
	Warnings []string `json:"warnings"`
	// Hints name the keys for which a placeholder stands.
	Hints []string `json:"hints"`

	experiment *pipeline.Experiment
	tasks      ledger.Ledger
	rule       *privacy.Rule
	// sources are the files that the experiment names, by their paths in the payload.
	sources map[string]plan.Source
	// watched are the files that go in because a command was seen to read them.
	watched []artifacts.File
}

// Member is one file of a bundle.
type Member struct {
	artifacts.File
	// origin is where it is on the disk, or "" if its bytes are text.
	origin string
	text   []byte
}

func made(path string, text []byte) Member {
	return Member{File: artifacts.File{Path: path, Content: artifacts.Content{Digest: artifacts.Sum(text), Size: int64(len(text))}}, text: text}
}

func (m Member) open() (io.ReadCloser, error) {
	if m.origin == "" {
		return io.NopCloser(bytes.NewReader(m.text)), nil
	}
	return os.Open(m.origin)
}

func sorted(members []Member) []Member {
	slices.SortFunc(members, func(a, b Member) int { return strings.Compare(a.Path, b.Path) })
	return members
}

// Size returns the bytes of all members, before compression.
func (b *Bundle) Size() int64 { return size(b.Members) }

func size(members []Member) (total int64) {
	for _, m := range members {
		total += m.Size
	}
	return total
}

func (b *Bundle) warnf(format string, args ...any) {
	b.Warnings = append(b.Warnings, fmt.Sprintf(format, args...))
}

// StaleError is the refusal to bundle results that the experiment would not give.
type StaleError struct {
	Cause string
	// Drifted says that a run alone will not mend it.
	Drifted bool
}

func (e *StaleError) Error() string { return "nothing stale enters a bundle: " + e.Cause }

func checkCurrent(view *pipeline.View) error {
	for _, t := range view.Tasks {
		if t.State != pipeline.Current {
			cause := t.Reason
			if len(t.Causes) > 0 {
				cause = t.Causes[0].String()
			}
			return &StaleError{Cause: fmt.Sprintf("%s is not up to date (%s)", t.ID, cause)}
		}
	}
	switch lock := view.Lock; {
	case lock.State == pipeline.LockDrifted:
		return &StaleError{Cause: "the results of " + lock.Drift[0].Task + " have drifted from the lock", Drifted: true}
	case lock.State != pipeline.LockMatches:
		return &StaleError{Cause: "the lock is not up to date (" + lock.Reason + ")"}
	}
	return nil
}

// Plan works out the bundle of an experiment. It changes nothing.
func Plan(ctx context.Context, e *pipeline.Experiment, options Options) (*Bundle, error) {
	view, err := e.View(ctx, pipeline.StatusOptions{})
	if err != nil {
		return nil, err
	}
	if err := checkCurrent(view); err != nil {
		return nil, err
	}
	b := &Bundle{Withheld: []artifacts.File{}, Warnings: []string{}, experiment: e, tasks: ledger.Ledger{}}
	for _, t := range view.Tasks {
		entry := *t.Entry
		entry.Took = 0
		b.tasks[t.ID] = &entry
	}
	if len(view.UncheckedTools) > 0 {
		b.warnf("these tools are taken to be unchanged, since you have not run this folder: %s", strings.Join(view.UncheckedTools, "; "))
	}
	info, sources := e.Pack()
	b.sources = sources
	payload, err := b.gather(ctx, view, options)
	if err != nil {
		return nil, err
	}
	if err := b.inspect(ctx, payload, options); err != nil {
		return nil, err
	}
	if err := b.assemble(ctx, view, info, payload, options); err != nil {
		return nil, err
	}
	return b, b.checkNames()
}

// assemble adds wug's own files to the user's.
func (b *Bundle) assemble(ctx context.Context, view *pipeline.View, info *layout.Bundled, payload []Member, options Options) error {
	info.Wug, info.Go, info.Withheld = version.Wug(), runtime.Version(), b.Withheld
	info.Private = b.experiment.Private.Entries
	info.Watched, info.Kept = b.watched, ledger.KeptStages(b.tasks.Sorted())
	if len(info.Kept) > 0 {
		b.warnf("results of %s were kept and not computed again, as the bundle says; wug verify recomputes them", strings.Join(info.Kept, ", "))
	}
	for _, entry := range b.tasks {
		entry.Reads = b.rule.Export(entry.Reads)
	}
	environment := b.environment()
	payload = append(payload, environment...)
	work := describe(b.experiment.Spec.About, options.Anonymous)
	b.Hints = work.hints

	var page bytes.Buffer
	if err := report.Write(ctx, &page, view, report.Options{Anonymous: work.anonymous, Bundled: true, Version: info.Wug, Rule: b.rule}); err != nil {
		return err
	}
	citation, err := work.citation()
	if err != nil {
		return err
	}
	readme, err := b.readme(work, info, environment)
	if err != nil {
		return err
	}
	payload = sorted(append(payload, made(layout.LockName, b.tasks.Lock()), made(layout.BundledManifest, b.tasks.Manifest()), made(layout.BundledInfo, indented(info))))
	payload = sorted(append(payload, made(layout.CrateName, indented(work.crate(payload, info)))))
	b.Members = bagged(payload, []Member{made("README.md", readme), made("index.html", page.Bytes()), made("CITATION.cff", citation)}, info)
	b.Withheld = slices.Clone(b.Withheld)
	for i := range b.Withheld {
		b.Withheld[i].Path = payloadDir + b.Withheld[i].Path
	}
	return nil
}

// checkNames refuses members that could not all be unpacked, or too many.
func (b *Bundle) checkNames() error {
	tree := make(filename.Tree, len(b.Members))
	for _, m := range b.Members {
		again, err := tree.Add(m.Path)
		if err != nil {
			return err
		}
		if again {
			return problem.Errorf("a bundle has a %s of its own, so no input can have that name", strings.TrimPrefix(m.Path, payloadDir)).
				Hintf("rename the file; NAME: SOURCE lets a stage still see it under the old name")
		}
	}
	return nil
}

func indented(value any) []byte {
	text, _ := json.MarshalIndent(value, "", "  ") // our own types hold nothing that fails
	return append(text, '\n')
}
