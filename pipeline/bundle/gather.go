package bundle

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/ledger"
	"github.com/wug/wug/pipeline/spec"
	"github.com/wug/wug/pipeline/stamps"
)

func resultPath(id, output string) string { return path.Join(spec.ResultsName, id, output) }

// gather returns the user's files that go in, by their paths in the experiment,
// and notes those that are withheld.
func (b *Bundle) gather(ctx context.Context, status *pipeline.Status, options Options) ([]Member, error) {
	read := filesRead(status)
	unread, err := b.unreadFiles(ctx, read)
	if err != nil {
		return nil, err
	}
	facts := b.experiment.PrivacyFacts(ctx, b.tasks)
	facts.Withheld = append(facts.Withheld, unread...)
	b.rule, b.Withheld = privacy.New(facts), append(b.Withheld, unread...)

	file, err := b.experimentFile(read, options)
	if err != nil {
		return nil, err
	}
	public := b.gatherInputs(read)
	for _, t := range status.Tasks {
		for _, f := range t.Entry.Outputs {
			if f.Path = resultPath(t.ID, f.Path); b.admit(f, b.rule.Result(t.Stage.Name, f.Content)) {
				public = append(public, Member{File: f, origin: b.experiment.Path(f.Path)})
			}
		}
	}
	if len(public) > filename.MostFiles {
		return nil, filename.TooMany()
	}
	ledger.SortFiles(b.Withheld)
	return sorted(append(public, file)), nil
}

// admit reports whether a file goes in. If not, it notes the digest, and tells
// the author unless they listed the file themselves.
func (b *Bundle) admit(f artifacts.File, verdict privacy.Verdict) bool {
	switch verdict.Cause {
	case privacy.Public:
		return true
	case privacy.Hidden:
		b.warnf("%s is hidden, and came in with a folder, so it goes in as a digest only", f.Path)
	case privacy.Copy:
		if verdict.Original != f.Path { // as it is in a bundle of a bundle
			b.warnf("%s has the bytes of %s, which is withheld, so it too goes in as a digest only", f.Path, verdict.Original)
		}
	case privacy.Private:
	}
	b.Withheld = append(b.Withheld, f)
	return false
}

// reading is a file of the user's as one stage saw it.
type reading struct {
	artifacts.File
	stage string
}

// filesRead returns what the stages saw of each file of the user's, by its origin.
func filesRead(status *pipeline.Status) map[string][]reading {
	read := map[string][]reading{}
	note := func(t *pipeline.TaskStatus, source spec.Source) {
		for _, set := range t.Entry.Inputs {
			if f, ok := ledger.Lookup(set.Files, source.Path); ok && set.From == "" {
				if seen := (reading{f, t.Stage.Name}); !slices.Contains(read[source.Origin], seen) {
					read[source.Origin] = append(read[source.Origin], seen)
				}
			}
		}
	}
	for n, t := range status.Tasks {
		if n == 0 || t.Stage != status.Tasks[n-1].Stage {
			for _, source := range t.Stage.Sources {
				note(t, source)
			}
		}
		for i, v := range t.Values {
			if v.Source != nil && slices.Contains(t.Stage.Each, t.Stage.Axes[i]) {
				note(t, *v.Source)
			}
		}
	}
	return read
}

func (b *Bundle) experimentFile(read map[string][]reading, options Options) (file Member, err error) {
	e := b.experiment
	text, origin, place := e.Text(), e.Path(spec.FileName), problem.In(e.Show(spec.FileName))
	if slices.ContainsFunc(e.Spec.Private.Files, func(private string) bool { return realpath.Of(private) == realpath.Of(origin) }) {
		return file, place.Errorf("private covers this file, which every bundle holds").Hintf("list the private files more narrowly")
	}
	if options.Anonymous {
		if text, err = withoutAuthors(place.File, text); err != nil {
			return file, err
		}
	}
	file = made(spec.FileName, text)
	if len(read[origin]) == 0 {
		return file, nil
	}
	seen := read[origin][0]
	if seen.Digest != file.Digest {
		return file, place.Errorf("a stage reads this file, so its results would be stale without the authors").
			Hintf("name that stage's inputs more narrowly, or remove authors yourself and run again")
	}
	file.Executable = seen.Executable
	return file, nil
}

// unreadFiles returns those of an axis that no stage uses. It still needs its
// values, but nobody needs their contents.
func (b *Bundle) unreadFiles(ctx context.Context, read map[string][]reading) (unread []artifacts.File, err error) {
	for name, source := range b.sources {
		file := artifacts.File{Path: name}
		switch {
		case strings.HasPrefix(name, spec.BundledDir+"/") && source.Origin == b.experiment.Path(name) && b.experiment.Spec.Bundled == nil:
			return nil, problem.Errorf("a bundle has a folder %s of its own, so no input can be there", spec.BundledDir).Hintf("rename the folder")
		case name == spec.FileName || len(read[source.Origin]) > 0:
			continue
		case source.Withheld != nil:
			file.Content = *source.Withheld
		default:
			if file.Content, err = stamps.Read(ctx, source.Origin); err != nil {
				return nil, err
			}
		}
		unread = append(unread, file)
	}
	return unread, nil
}

func (b *Bundle) gatherInputs(read map[string][]reading) (public []Member) {
	unverifiable := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(b.sources)) {
		origin := b.sources[name].Origin
		readings := read[origin]
		if name == spec.FileName || len(readings) == 0 {
			continue
		}
		// The verdict is the same for each stage that reads the file.
		file, verdict := artifacts.File{Path: name, Content: readings[0].Content}, b.rule.Input(readings[0].stage, readings[0].File)
		if b.admit(file, verdict) {
			public = append(public, Member{File: file, origin: origin})
		}
		for _, r := range readings {
			if verdict.Cause == privacy.Hidden {
				unverifiable[r.stage] = true
			}
		}
	}
	if len(unverifiable) > 0 {
		// It comes first, since only the first warnings are printed.
		b.Warnings = slices.Insert(b.Warnings, 0, "without some hidden files, verify cannot check "+english.WordSeries(slices.Sorted(maps.Keys(unverifiable)), "or")+
			", or what follows; name such a file under inputs to share it, or move it away if no task needs it")
	}
	return public
}
