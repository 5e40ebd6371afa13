package privacy_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wug/wug/artifacts"
	"github.com/wug/wug/pipeline/internal/ledger"
	"github.com/wug/wug/pipeline/internal/privacy"
)

func content(text string) artifacts.Content {
	return artifacts.Content{Digest: artifacts.Sum([]byte(text)), Size: int64(len(text))}
}

func file(path, text string) artifacts.File {
	return artifacts.File{Path: path, Content: content(text)}
}

// study is an experiment on the disk, which notes the files that the rule reads.
type study struct {
	privacy.Facts
	t        *testing.T
	examined []string
}

func newStudy(t *testing.T, private ...string) *study {
	s := &study{t: t, Facts: privacy.Facts{Dir: t.TempDir()}}
	for _, glob := range private {
		s.Patterns = append(s.Patterns, privacy.Pattern{Dir: s.Dir, Glob: glob})
	}
	s.Examine = func(onDisk string) (artifacts.Content, error) {
		s.examined = append(s.examined, filepath.Base(onDisk))
		data, err := os.ReadFile(onDisk)
		return content(string(data)), err
	}
	return s
}

func (s *study) write(name, text string) (onDisk string) {
	onDisk = filepath.Join(s.Dir, filepath.FromSlash(name))
	if err := errors.Join(os.MkdirAll(filepath.Dir(onDisk), 0o777), os.WriteFile(onDisk, []byte(text), 0o666)); err != nil {
		s.t.Fatal(err)
	}
	return onDisk
}

// read makes a file an input of the stage s, brought in by some patterns.
func (s *study) read(name, onDisk string, by ...string) {
	in := privacy.Input{Stage: "s", Path: name, OnDisk: onDisk}
	for _, glob := range by {
		in.By = append(in.By, privacy.Pattern{Dir: s.Dir, Glob: glob})
	}
	s.Inputs = append(s.Inputs, in)
}

func task(id string, inputs []artifacts.File, outputs ...artifacts.File) ledger.Ledger {
	stage, _, _ := strings.Cut(id, "/")
	return ledger.Ledger{id: {ID: id, Recipe: &ledger.Recipe{Stage: stage}, Inputs: []*ledger.Set{{Files: inputs}}, Outputs: outputs}}
}

func TestInputs(t *testing.T) {
	for _, c := range []struct {
		name, text, by, private string
		want                    privacy.Cause
	}{
		{"data/a.csv", "x", "data", "data", privacy.Private},
		{"data/a.csv", "", "data", "data", privacy.Private},
		{"database/a.csv", "x", "database", "data", privacy.Public},
		{"data/a.txt", "x", "data", "data/*.csv", privacy.Public},
		{"data/.old.csv", "x", "data/.old.csv", "data/*.csv", privacy.Private},
		{"data/.old/a.csv", "x", "data/.old", "data/*", privacy.Private},
		{"data/.old/a.csv", "x", "data/.old", "**/*.csv", privacy.Private},
		{"data [2]/.a", "x", "data [2]/.a", "data [2]", privacy.Private},
		{"src/.env", "x", "src", "other", privacy.Hidden},
		{"src/.env", "x", ".", "other", privacy.Hidden},
		{"src/.env", "x", "src/**", "other", privacy.Hidden},
		{"src/.ssh/key", "x", "src", "other", privacy.Hidden},
		{".config/.token", "x", ".config", "other", privacy.Hidden},
		{"src/.keep", "", "src", "other", privacy.Public},
		{"src/.env", "x", "src,src/.env", "other", privacy.Public},
		{"src/.env", "x", "src/.*", "other", privacy.Public},
		{".config/a", "x", ".config", "other", privacy.Public},
	} {
		s := newStudy(t, c.private)
		s.read("seen", s.write(c.name, c.text), strings.Split(c.by, ",")...)
		rule := privacy.New(s.Facts)
		if got := rule.Input("s", file("seen", c.text)); got.Cause != c.want {
			t.Errorf("%+v: the verdict is %+v", c, got)
		}
		if got, want := rule.Result("s", content(c.text)).Withheld(), c.want != privacy.Public && c.text != ""; got != want {
			t.Errorf("%+v: a copy is withheld: %v", c, got)
		}
	}
}

func TestLinksLeadToWhatIsPrivate(t *testing.T) {
	s := newStudy(t, "data/*")
	hidden, link := s.write("vault/.old.csv", "rows"), filepath.Join(s.Dir, "link.csv")
	if err := errors.Join(os.Symlink(filepath.Dir(hidden), filepath.Join(s.Dir, "data")), os.Symlink(hidden, link)); err != nil {
		t.Skip("this system makes no links:", err)
	}
	if _, err := os.Stat(link); err != nil {
		t.Skip("this system follows no links:", err)
	}
	s.read("link.csv", link, "link.csv")
	if got := privacy.New(s.Facts).Input("s", file("link.csv", "rows")); got.Cause != privacy.Private {
		t.Errorf("the verdict is %+v", got)
	}
}

func TestOnlyFilesOfTheSameSizeAreReadAndOnce(t *testing.T) {
	s := newStudy(t)
	s.Files = []string{s.write("a.csv", "four"), s.write("huge.csv", "much longer")}
	rule := privacy.New(s.Facts)
	if got := rule.Bytes(content("four")); got != (privacy.Verdict{Cause: privacy.Copy, Original: "a.csv"}) {
		t.Errorf("the verdict on a copy is %+v", got)
	}
	if rule.Bytes(content("five")).Withheld() || !slices.Equal(s.examined, []string{"a.csv"}) {
		t.Errorf("other bytes are withheld, or it read %v", s.examined)
	}
}

func TestWhatCannotBeComparedIsWithheld(t *testing.T) {
	s := newStudy(t)
	s.Files = []string{s.write("a.csv", "four")}
	s.Examine = func(string) (artifacts.Content, error) { return artifacts.Content{}, os.ErrPermission }
	if rule := privacy.New(s.Facts); !rule.Bytes(content("five")).Withheld() || rule.Bytes(content("another size")).Withheld() {
		t.Error("want just the files of its size withheld")
	}
}

func TestEarlierVersionsStayPrivate(t *testing.T) {
	s := newStudy(t, "data")
	s.Stages = []string{"clean"}
	s.read("renamed.csv", s.write("data/a.csv", "now"), "data/a.csv")
	s.Tasks = []ledger.Ledger{
		task("s", []artifacts.File{file("renamed.csv", "before"), file("data/gone.csv", "gone"), file("src/.env", "key"), file("fit.py", "code")}),
		task("clean/dose=1", nil, file("rows.csv", "old rows"), file("empty", "")),
	}
	rule := privacy.New(s.Facts)
	for text, want := range map[string]bool{"now": true, "before": true, "gone": true, "key": true, "old rows": true, "code": false, "": false} {
		if got := rule.Result("s", content(text)).Withheld(); got != want {
			t.Errorf("a result %q is withheld: %v", text, got)
		}
	}
	if !rule.Axis("dose") {
		t.Error("an axis that only a private stage has is shown")
	}
}

func TestEitherExperimentMakesPrivate(t *testing.T) {
	open, closed := newStudy(t), newStudy(t, "d.csv")
	open.read("d.csv", open.write("d.csv", "old"), "d.csv")
	open.Tasks = []ledger.Ledger{task("s", []artifacts.File{file("d.csv", "old")}), task("clean", nil, file("c.csv", "old rows"))}
	closed.read("d.csv", closed.write("d.csv", "new"), "d.csv")
	closed.Stages = []string{"clean"}
	if privacy.New(open.Facts).Any() {
		t.Error("something is withheld where nothing is private")
	}
	for _, rule := range []*privacy.Rule{privacy.New(open.Facts, closed.Facts), privacy.New(closed.Facts, open.Facts)} {
		for _, text := range []string{"old", "new", "old rows"} {
			if !rule.Bytes(content(text)).Withheld() {
				t.Errorf("%q is not withheld", text)
			}
		}
	}
}

func TestAnUnreadExperimentShowsOnlyWhatIsInPlace(t *testing.T) {
	s := newStudy(t, "data")
	s.write("fit.py", "code")
	s.Unread, s.Tasks = true, []ledger.Ledger{task("s", []artifacts.File{file("fit.py", "code"), file("renamed.csv", "rows")})}
	if rule := privacy.New(s.Facts); rule.Input("s", file("fit.py", "code")).Withheld() || !rule.Input("s", file("renamed.csv", "rows")).Withheld() {
		t.Error("want just the file of unknown origin withheld")
	}
}
