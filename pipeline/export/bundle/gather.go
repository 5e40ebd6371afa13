package bundle

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/internal/filename"
	"github.com/wug/wug/internal/problem"
	"github.com/wug/wug/internal/realpath"
	"github.com/wug/wug/pipeline"
	"github.com/wug/wug/pipeline/internal/layout"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/privacy"
	"github.com/wug/wug/pipeline/internal/spec"
	"github.com/wug/wug/pipeline/internal/stamps"
)

// gather returns the user's files that go in, by their paths in the experiment,
// and notes those that are withheld.
func (b *Bundle) gather(ctx context.Context, view *pipeline.View, options Options) ([]Member, error) {
	read := filesRead(view)
	unread, err := b.unreadFiles(ctx, read)
	if err != nil {
		return nil, err
	}
	facts := view.Privacy(ctx)
	facts.Withheld = append(facts.Withheld, unread...)
	b.rule, b.Withheld = privacy.New(facts), append(b.Withheld, unread...)

	if err := b.refuseWithheldRows(); err != nil {
		return nil, err
	}
	file, err := b.experimentFile(read, options)
	if err != nil {
		return nil, err
	}
	public := append(b.gatherInputs(read), b.gatherWatched(ctx)...)
	for _, t := range view.Tasks {
		for _, f := range t.Entry.Outputs {
			if f.Path = layout.ResultPath(t.ID, f.Path); b.admit(f, b.rule.Result(t.Stage.Name, f.Content)) {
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

// refuseWithheldRows refuses an experiment whose lock spells out what is withheld.
func (b *Bundle) refuseWithheldRows() error {
	for _, s := range b.experiment.Stages {
		if rows, ok := b.rule.Handed(s.Name); ok {
			return s.Errorf("%s is private, but a bundle's lock would show its values as the names and parameters of the tasks of %s", rows.From, s.Name).
				Hintf("take axis %s from a table of codes that you may share, and name the private files in a column under paths; wug report needs no change", rows.Axis)
		}
	}
	return nil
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

// filesRead returns what the stages saw of each file of the user's, by its origin.
func filesRead(view *pipeline.View) map[string][]pipeline.Source {
	read := map[string][]pipeline.Source{}
	for source := range view.Sources {
		read[source.Origin] = append(read[source.Origin], source)
	}
	return read
}

func (b *Bundle) experimentFile(read map[string][]pipeline.Source, options Options) (file Member, err error) {
	e := b.experiment
	text, origin, place := e.Text(), e.Path(spec.FileName), problem.In(e.Show(spec.FileName))
	if slices.ContainsFunc(e.Private.Files(), func(private string) bool { return realpath.Of(private) == realpath.Of(origin) }) {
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

// unreadFiles returns the files of an axis that no stage uses. The axis still needs their
// names for its values, but no task needs their contents.
func (b *Bundle) unreadFiles(ctx context.Context, read map[string][]pipeline.Source) (unread []artifacts.File, err error) {
	for name, source := range b.sources {
		file := artifacts.File{Path: name}
		switch {
		case strings.HasPrefix(name, layout.BundledDir+"/") && source.Origin == b.experiment.Path(name) && b.experiment.Bundled == nil:
			return nil, problem.Errorf("a bundle has a folder %s of its own, so no input can be there", layout.BundledDir).Hintf("rename the folder")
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

func (b *Bundle) gatherInputs(read map[string][]pipeline.Source) (public []Member) {
	unverifiable := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(b.sources)) {
		origin := b.sources[name].Origin
		readings := read[origin]
		if name == spec.FileName || len(readings) == 0 {
			continue
		}
		// The verdict is the same for each stage that reads the file.
		file, verdict := artifacts.File{Path: name, Content: readings[0].Content}, b.rule.Input(readings[0].Stage.Name, readings[0].File)
		if b.admit(file, verdict) {
			public = append(public, Member{File: file, origin: origin})
		}
		for _, r := range readings {
			if verdict.Cause == privacy.Hidden {
				unverifiable[r.Stage.Name] = true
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
